"""One player's game in a town: what every rule reads, and the few ways in which rules change it."""

from dataclasses import dataclass, field
from typing import Literal

from world.intrigue.affairs import Affairs, Deed, DeedKind
from world.intrigue.plot import Plot
from world.intrigue.scenario import Objective, Scenario
from world.town.events import Event, StandingChanged
from world.town.store import Place, Standing, Store

CONFIDING_TRUST = 54
WARM_TRUST = 70
WARY_SUSPICION = 45
SHUT_SUSPICION = 60
EXPELLING_SUSPICION = 90

Mood = Literal["shut", "wary", "guarded", "friendly", "warm"]

# What each thing does to trust and to suspicion.
EFFECTS = {
    "greeting": (2, 0),
    "care": (12, -3),
    "sore": (-12, 10),
    "first_praise": (4, 0),
    "second_praise": (1, 0),
    "flattery": (-3, 5),
    "nagging": (0, 4),
    "pressing": (0, 3),
    "offer": (3, 0),
    "promise": (4, 0),
    "release": (-5, 0),
    "good_name": (8, 0),
    "empty_claim": (0, 4),
    "hollow_apology": (0, 4),
    "wrong_apology": (-4, 12),
    "pardon": (2, -15),
    "restitution": (2, -10),
    "odd_gift": (0, 4),
    "pestering": (-12, 16),
    "kindness": (16, -6),
    "kept": (20, -8),
    "amends": (14, -40),
    "insult": (-10, 18),
    "bribe": (-10, 20),
    "prying": (-4, 25),
    "theft": (-20, 40),
    "broken": (-18, 22),
    "lie": (-22, 28),
    "heard_of_service": (4, -3),
    "heard_of_amends": (4, -10),
    "heard_of_slight": (-1, 5),
    "heard_of_wrong": (-6, 10),
}


def mood_of(standing: Standing) -> Mood:
    if standing.suspicion >= WARY_SUSPICION:
        return "shut" if standing.suspicion >= SHUT_SUSPICION else "wary"
    if standing.trust >= CONFIDING_TRUST:
        return "warm" if standing.trust >= WARM_TRUST else "friendly"
    return "guarded"


@dataclass(slots=True)
class Game:
    """`objective` is None in the open town. `events` holds those of the turn being played."""

    scenario: Scenario
    objective: Objective | None
    plot: Plot
    town: Store
    player: str
    affairs: Affairs
    events: list[Event] = field(default_factory=list)

    @property
    def room(self) -> str:
        return self.town.room_of(self.player)

    @property
    def carried(self) -> list[str]:
        return self.town.items_at(Place("player", self.player))

    @property
    def lying_here(self) -> list[str]:
        return self.town.items_at(Place("room", self.room))

    @property
    def company(self) -> list[str]:
        return [npc for npc in self.town.npcs_in(self.room) if npc in self.scenario.people]

    def decides(self, npc: str, kind: str) -> bool:
        """Whether the objective is of this kind, and this person is its patron."""
        return self.objective is not None and (self.objective.patron, self.objective.kind) == (npc, kind)

    def mood(self, npc: str) -> Mood:
        return mood_of(self.town.standing(npc, self.player))

    def confides(self, npc: str) -> bool:
        return self.mood(npc) in ("friendly", "warm")

    def room_with(self, item: str) -> str | None:
        return next((r for r in self.scenario.rooms if item in self.town.items_at(Place("room", r))), None)

    def emit(self, *events: Event) -> None:
        self.events += events

    def shift(self, npc: str, effect: str) -> None:
        before = self.town.standing(npc, self.player)
        after = before.shifted(*EFFECTS[effect])
        if after != before:
            self.town.set_standing(npc, self.player, after)
            self.emit(StandingChanged(npc, before, after))

    def shift_once(self, npc: str, effect: str) -> None:
        if not self.affairs.tally(npc, effect):
            self.shift(npc, effect)

    def commit(self, npc: str, deed: DeedKind) -> None:
        """Does a deed that this person will remember, and pass on."""
        self.affairs.deeds.append(Deed(deed, npc, self.affairs.turn))
        self.shift(npc, deed)
