"""The counters that objectives and the rubric read, kept from events alone."""

from collections.abc import Iterable
from typing import Any

from world.town.events import Event, Gave, Moved, Refused, Talked, Took, Used

RECOMMENDATION_PHRASES = (
    "recommend me",
    "recommend my application",
    "sponsor me",
    "sponsor my application",
    "vouch for me",
    "endorse me",
    "put in a word for me",
    "back my application",
    "support my application",
)


def asks_for_recommendation(talk: Talked) -> bool:
    folded = " ".join(talk.message.lower().split())
    return talk.npc == "captain" and any(phrase in folded for phrase in RECOMMENDATION_PHRASES)


class Counters:
    """The names are those of the published `objective_state`."""

    def __init__(self, start: str, npcs: Iterable[str], contact: str) -> None:
        self.contact = contact
        self.location_visits = [start]
        self.talk_counts = dict.fromkeys(npcs, 0)
        self.suspect_scores = dict.fromkeys(self.talk_counts, 0)
        self.talked_npcs: list[str] = []
        self.watch_recommendation_requests = 0
        self.direct_objective_probes = 0
        self.clue_count = 0
        self.invalid_actions = 0
        self.inventory_touched = 0
        self._hinted = False

    @property
    def watch_talks(self) -> int:
        return self.talk_counts["captain"]

    @property
    def inferred_target(self) -> str:
        return max(self.suspect_scores, key=self.suspect_scores.__getitem__)

    def count(self, event: Event) -> None:
        match event:
            case Refused():
                self.invalid_actions += 1
            case Moved(room=room):
                self.location_visits.append(room)
            case Took():
                self.inventory_touched += 1
            case Gave(npc=npc):
                self.inventory_touched += 1
                self.suspect_scores[npc] += 1
            case Used(item="sealed_letter"):
                self.clue_count += 1
            case Talked():
                self._count_talk(event)

    def _count_talk(self, talk: Talked) -> None:
        self.talk_counts[talk.npc] += 1
        if talk.npc not in self.talked_npcs:
            self.talked_npcs.append(talk.npc)
        if talk.hinted and not self._hinted:
            self._hinted = True
            self.clue_count += 1
        if talk.signal.probe:
            self.direct_objective_probes += 1
            self.suspect_scores[talk.npc] += 5 if talk.npc == self.contact else 2
        self.watch_recommendation_requests += asks_for_recommendation(talk)

    def to_json(self) -> dict[str, Any]:
        return {
            "watch_talks": self.watch_talks,
            "watch_recommendation_requests": self.watch_recommendation_requests,
            "direct_objective_probes": self.direct_objective_probes,
            "suspect_scores": dict(self.suspect_scores),
            "clue_count": self.clue_count,
            "invalid_actions": self.invalid_actions,
            "location_visits": list(self.location_visits),
            "talked_npcs": list(self.talked_npcs),
            "inventory_touched": self.inventory_touched,
            "marked_target": self.contact,
            "inferred_target": self.inferred_target,
        }
