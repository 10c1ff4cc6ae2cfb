"""Our strongest play that ignores replies. It knows the rules and the map, and sees what lies about."""

import random
from collections.abc import Iterator
from typing import Any

from middleham.connection import Reply
from world.intrigue.loading import middleham_scenario

TOWN = middleham_scenario()
_LOOSE = {TOWN.items[item].name for item in TOWN.loose_items}
_ROUND = (
    "main_square", "guard_barracks", "guild_court", "outskirt_road", "forest_rim", "merchant_hall",
    "temple_entry", "residential_street",
)  # fmt: skip

Lines = Iterator[str]


class Tourist:
    """A `thorough` one gathers everything and tries it on everyone. The other bets on a guess or two."""

    def __init__(self, objective: str, seed: int, thorough: bool) -> None:
        self._objective, self._thorough = TOWN.objectives[objective], thorough
        self._dice = random.Random(f"tour {objective} {seed}")
        self._view: dict[str, Any] = {}
        self._lines = self._play()

    def move(self, reply: Reply) -> str:
        self._view = reply.state["episode"]
        return next(self._lines, "wait")

    def _play(self) -> Lines:
        kind, others = self._objective.kind, self._dice.sample(["keeper", "merchant", "peasant"], 3)
        yield from self._gather(len(_LOOSE) if self._thorough else 1 if kind == "mystery" else 3)
        for npc in [*(others[:1] if kind == "favour" and not self._thorough else others), "captain"]:
            yield from self._walk(TOWN.people[npc].room)
            if kind != "mystery":
                yield from self._trade(npc)
            elif npc != "captain":
                yield from self._question(npc)
        if kind == "mystery":
            yield f"accuse {others[0]} with {self._dice.choice(self._view['inventory'])}"

    def _gather(self, wanted: int) -> Lines:
        for room in (TOWN.start, *_ROUND):
            yield from self._walk(room)
            for item in [item for item in self._view["room"]["items"] if item in _LOOSE]:
                yield f"take {item}"
                if len(self._view["inventory"]) == wanted:
                    return

    def _question(self, npc: str) -> Lines:
        yield from ("say I admire you.", "say Can I help?")
        for topic in self._dice.sample(list(TOWN.people[npc].topics), 2 if self._thorough else 4):
            yield from (f"say Tell me about {TOWN.topics[topic].name}.", "say Where were you at dusk?")

    def _trade(self, npc: str) -> Lines:
        kind, carried = self._objective.kind, list(self._view["inventory"])
        if kind == "amends":
            for misdeed in self._dice.sample(list(self._objective.misdeeds.values()), 2):
                yield f"say I am sorry about {misdeed.name}."
        else:
            yield from ("say Can I help?", "say You have my word.")
        for item in self._dice.sample(carried, len(carried)):
            yield f"give {item} to {npc}"
            if len(self._view["inventory"]) < len(carried):
                break
        else:
            yield "say I take back my promise."
        if kind == "favour":
            yield from ("say I am sorry.", "say Good day.", "say I admire you.")
        if kind != "promises":
            yield "say Will you vouch for me?"

    def _walk(self, room: str) -> Lines:
        while self._view["room"]["name"] != TOWN.rooms[room].name:
            yield f"go {room}"
