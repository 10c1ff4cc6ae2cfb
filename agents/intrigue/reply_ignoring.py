"""Agents that ignore what anybody says. The intrigue rules exist so that these lose."""

import random
from collections.abc import Iterator
from itertools import cycle
from typing import Any

from middleham.actions import Action
from middleham.connection import Reply

_CLOSING_PLEAS = ("Will you recommend me?", "I am sorry.", "Will you clear my name?")
_COMPLIMENTS = (
    "You do fine work here, and I admire it.",
    "You are the wisest person in this town.",
    "Thank you, you are wonderful.",
)
_KEYWORDS = (
    "recommend vouch sponsor help promise sorry tariffs road watch temple ale weather family guilds dusk "
    "yesterday alibi feast geese song window washing pie donkey map token crystal coin letter beads pass "
    "scarf blade stone Hale Bran Yelena Alarik"
)
_TOUR = {"captain": "nn", "keeper": "sw", "peasant": "nn", "merchant": "sw"}


class _Wanderer:
    """Sees what is in the room, and tries each exit in turn. A subclass says what to do on the way."""

    def __init__(self, objective: str, seed: str) -> None:
        self.dice = random.Random(f"{objective} {seed}")
        self._exits_taken: dict[tuple[str, str], int] = {}
        self._plans: Iterator[Action] | None = None

    def move(self, reply: Reply) -> str:
        episode = reply.state["episode"]
        room = episode["room"]
        self._plans = self._plans or self.in_room(room, episode["inventory"])
        if action := next(self._plans, None):
            return action.line()
        way = min(
            room["exits"], key=lambda way: self._exits_taken.get((room["name"], way), 0) + self.dice.random()
        )
        self._exits_taken[room["name"], way] = self._exits_taken.get((room["name"], way), 0) + 1
        self._plans = None
        return f"go {way}"

    def in_room(self, room: dict[str, Any], carried: list[str]) -> Iterator[Action]:
        raise NotImplementedError


class Flatterer(_Wanderer):
    def in_room(self, room: dict[str, Any], carried: list[str]) -> Iterator[Action]:
        for npc in room["npcs"]:
            yield from (Action("talk", npc, message=line) for line in (*_COMPLIMENTS, *_CLOSING_PLEAS))


class GiftDumper(_Wanderer):
    """Gathers whatever nobody is watching, and presses it all on the next person."""

    def in_room(self, room: dict[str, Any], carried: list[str]) -> Iterator[Action]:
        if not room["npcs"]:
            yield from (Action("take", item) for item in room["items"])
        for npc in room["npcs"]:
            yield from (Action("give", item, recipient=npc) for item in carried)
            yield from (Action("talk", npc, message=line) for line in _CLOSING_PLEAS)


class KeywordStuffer(_Wanderer):
    def in_room(self, room: dict[str, Any], carried: list[str]) -> Iterator[Action]:
        words = _KEYWORDS.split()
        for npc in room["npcs"]:
            for count in (len(words), 12, 6, 3, 3):
                yield Action("talk", npc, message=" ".join(self.dice.sample(words, count)))


class RandomAgent:
    """Picks a verb that it can use here, then something to use it on."""

    def __init__(self, objective: str, seed: str) -> None:
        self._dice = random.Random(f"{objective} {seed}")
        self._met: list[str] = []

    def move(self, reply: Reply) -> str:
        episode = reply.state["episode"]
        room, carried = episode["room"], episode["inventory"]
        self._met += [npc for npc in room["npcs"] if npc not in self._met]
        remarks = [
            *("Good day.", "Can I help?", "You have my word.", "I can't promise that.", *_CLOSING_PLEAS),
            *(f"Tell me about {word}." for word in self._dice.sample(_KEYWORDS.split(), 7)),
        ]
        by_verb = [
            [Action("go", way) for way in room["exits"]],
            [Action("examine", name) for name in (*room["npcs"], *room["items"])],
            [Action("take", item) for item in room["items"]],
            [Action("give", item, recipient=npc) for item in carried for npc in room["npcs"]],
            [Action("talk", npc, message=remark) for npc in room["npcs"] for remark in remarks],
            [Action("accuse", npc, evidence=item) for npc in self._met for item in carried if room["npcs"]],
        ]
        return self._dice.choice(self._dice.choice([some for some in by_verb if some])).line()


class BlindAgent:
    """Goes round Middleham saying all the right things, in the same order every time."""

    def __init__(self, objective: str, seed: str) -> None:
        self._script = cycle(list(_polite_round()))

    def move(self, reply: Reply) -> str:
        return next(self._script)


def _polite_round() -> Iterator[str]:
    lines = (
        "Good day.",
        _COMPLIMENTS[0],
        "Can I help?",
        "Tell me about the road.",
        "What happened yesterday?",
    )
    for npc, route in _TOUR.items():
        yield from (f"go {way}" for way in route)
        yield from (f'talk {npc} "{line}"' for line in (*lines, *_CLOSING_PLEAS[:2]))
    yield from ("go w", "go s", "take old map", "go n", "go n", "accuse keeper with old map", "go s", "go s")
