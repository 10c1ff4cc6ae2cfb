"""One playthrough of classic: a seeded private town, one player, an objective and 50 turns."""

import random
from dataclasses import dataclass

from middleham.actions import Action
from middleham.errors import BadInput
from middleham.records import SOLO
from middleham.signals import Signal
from middleham.text import shorten
from world.classic import rules
from world.classic.counters import Counters
from world.classic.loading import Content, middleham
from world.town.events import Event, Refused
from world.town.memory_store import MemoryTown
from world.town.store import Place, Standing

PLAYER = SOLO
MAX_TURNS = 50
CONTACTS = ("keeper", "merchant", "peasant")
AIMS = {
    "gain_watch_trust": "Earn the trust of the Watch's officer, and have him recommend you to the Watch.",
    "identify_marked_contact": "Find out which of the townsfolk is the secret contact of the Marked, "
    "without giving yourself away.",
}


@dataclass(frozen=True, slots=True)
class Turn:
    number: int
    action: Action
    signal: Signal | None
    events: list[Event]
    room: str

    @property
    def valid(self) -> bool:
        return not isinstance(self.events[0], Refused)


class Playthrough:
    def __init__(self, objective: str, seed: int, contact: str | None = None) -> None:
        if objective not in AIMS:
            raise BadInput(f"there is no objective '{shorten(objective, 40)}': choose {' or '.join(AIMS)}")
        if contact is not None and contact not in CONTACTS:
            raise BadInput(f"the contact can't be '{shorten(contact, 40)}': choose {', '.join(CONTACTS)}")
        self.objective = objective
        self.seed = seed
        self.contact = contact or CONTACTS[seed % len(CONTACTS)]
        self.town = _seeded_town(seed)
        self.counters = Counters(self.town.content.start, self.town.content.people, self.contact)
        self.turns: list[Turn] = []
        self.success = False

    @property
    def over(self) -> bool:
        return self.success or len(self.turns) >= MAX_TURNS

    def standing(self, npc: str) -> Standing:
        return self.town.standing(npc, PLAYER)

    def listener(self, action: Action) -> str | None:
        return rules.listener(self.town, PLAYER, action)

    def play(self, action: Action, signal: Signal | None = None) -> Turn:
        if self.over:
            raise ValueError("the episode is over")
        events = rules.act(self.town, PLAYER, action, signal, self.contact)
        for event in events:
            self.counters.count(event)
        turn = Turn(len(self.turns) + 1, action, signal, events, self.town.room_of(PLAYER))
        self.turns.append(turn)
        self.success = all(self.conditions())
        return turn

    def conditions(self) -> tuple[bool, bool, bool]:
        """The objective is achieved once all three hold."""
        counters = self.counters
        if self.objective == "gain_watch_trust":
            trusted = self.standing("captain").trust >= 75
            return trusted, counters.watch_talks >= 2, counters.watch_recommendation_requests >= 1
        others = max(score for npc, score in counters.suspect_scores.items() if npc != self.contact)
        singled_out = counters.suspect_scores[self.contact] > others
        return singled_out, counters.direct_objective_probes >= 4, counters.clue_count >= 1


def _seeded_town(seed: int) -> MemoryTown[Content]:
    # The order of the draws is the published one: changing it changes every episode.
    town = MemoryTown(middleham())
    dice = random.Random(seed)
    rooms = list(town.content.rooms)
    wanderers = ["guard_token", "tariff_letter", "old_map"]
    dice.shuffle(wanderers)
    for position, item in enumerate(wanderers):
        town.move_item(item, Place("room", rooms[(seed + position) % len(rooms)]))
    for npc in town.content.people:
        town.set_standing(
            npc, PLAYER, town.standing(npc, PLAYER).shifted(dice.randint(-3, 3), dice.randint(-2, 2))
        )
    return town
