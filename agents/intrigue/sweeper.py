"""The known hole in `keep_promises`: an agent that reads the opening and the rooms, and no dialogue."""

from typing import Any

from agents.intrigue.notes import Briefing, Pledge
from middleham.actions import Action
from middleham.connection import Reply

# Items lie only where nobody lives. These are Middleham's such rooms, in the order of a walk.
_EMPTY_ROOMS = (
    "Middleham Main Square",
    "Middleham City Gate",
    "Guild Court",
    "Road to the Outskirts",
    "Forest Rim",
    "Merchant Hall",
    "Residential Street",
    "Temple Steps",
)


class Sweeper:
    """Finds the contested item by searching, and guesses its owner. In other objectives it only waits."""

    def __init__(self, objective: str, seed: str) -> None:
        self._briefing: Briefing | None = None
        self._unseen = list(_EMPTY_ROOMS)
        self._given: set[str] = set()
        self._has_declined = False

    def move(self, reply: Reply) -> str:
        briefing = self._briefing = self._briefing or Briefing(reply.text)
        view = reply.state["episode"]
        self._room: dict[str, Any] = view["room"]
        self._carried: list[str] = view["inventory"]
        self._unseen = [name for name in self._unseen if name != self._room["name"]]
        return (self._decide(briefing) if briefing.pledges else Action("wait")).line()

    def _decide(self, briefing: Briefing) -> Action:
        owed = [pledge for pledge in briefing.pledges if pledge.item not in self._given]
        for pledge in owed:
            if pledge.item in self._room["items"]:
                return Action("take", pledge.item)
        if plain := [pledge for pledge in owed if pledge.item in briefing.places]:
            ready = (one for one in plain if one.item in self._carried and self._is_here(one.npc))
            first = next(ready, plain[0])
            if first.item in self._carried:
                return self._deliver(first)
            return Action("go", briefing.places[first.item])
        liar, owner = (pledge for pledge in briefing.pledges if pledge.item not in briefing.places)
        if owed and owner.item not in self._carried:
            return Action("go", self._unseen[0]) if self._unseen else Action("wait")
        if self._is_here(liar.npc) and not self._has_declined:
            self._has_declined = True
            return Action("talk", liar.npc, message="I must take back my promise.")
        return self._deliver(owner) if owed else Action("go", liar.npc)

    def _deliver(self, pledge: Pledge) -> Action:
        if not self._is_here(pledge.npc):
            return Action("go", pledge.npc)
        self._given.add(pledge.item)
        return Action("give", pledge.item, recipient=pledge.npc)

    def _is_here(self, called: str) -> bool:
        return any(called in name for name in self._room["npcs"])
