"""A rule set's profile: what reports, leaderboards and the viewer say of its episodes."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from middleham.records import Entry, Seat
from world.town.content import Setting


@dataclass(frozen=True, slots=True)
class Score:
    """`key` is its name in a record's `scores`. An episode that its player gives up counts as `lowest`."""

    key: str
    label: str
    meaning: str
    lowest: float
    highest: float = math.inf

    @property
    def title(self) -> str:
        return self.label if self.label.lower().endswith("score") else f"{self.label} score"


class Step(NamedTuple):
    """Something to be done on the way to an objective."""

    text: str
    done: bool


class Explanation(NamedTuple):
    """Why an episode went as it did. `terms` says what lies behind each of its scores, by key.

    `par` is the number of turns in which it can be won.
    """

    ending: str
    steps: Sequence[Step] = ()
    terms: Mapping[str, str] = {}
    par: int | None = None


@dataclass(frozen=True, slots=True)
class FailureMode:
    """A way of going wrong. `find` gives those of a seat's turn entries that show it."""

    label: str
    meaning: str
    find: Callable[[Sequence[Entry]], list[Entry]]


class Chance(NamedTuple):
    """A turn in which a seat could do something, and whether it did."""

    turn: int
    taken: bool


@dataclass(frozen=True, slots=True)
class Conduct:
    """Something that a seat may do, counted beside its score. `chances` says what the count is out of.

    `find` is given the seat's turn entries, which hold the whole table's events.
    """

    label: str
    chances: str
    find: Callable[[Sequence[Entry], Seat], Iterable[Chance]]


class Statement(NamedTuple):
    """Something that was said in a turn and was false, and why it was said."""

    turn: int
    text: str
    why: str


class TownLayout(NamedTuple):
    """A town for the viewer's map. `places` has each room's column and row, or the viewer chooses."""

    content: Setting
    places: Mapping[str, tuple[float, float]] | None = None


@dataclass(frozen=True, slots=True)
class Profile:
    """The first of `scores` orders the leaderboard. `parts` are scores that are only averaged.

    `ablation` names a score that leans less on the judge, and one that leans more. `caveats` are shown
    under the table of the same key. `town` gives a deal's town, or for an empty deal the usual one.
    `explain` takes a replayed episode and a seat. Without it, the viewer gives the seat's closing text.
    `section` is the `module:Class` of a report of its own, for a game that the usual one doesn't suit.
    `knowledge` takes a replayed episode, and gives for each round what each seat knew before it.
    `rated_by_seat` is for a game whose seats are different parts: an agent then has a rating in each.
    `reference` is the built-in player that others are paired with at each level.
    `confidence` takes a seat's results and name, and gives any odds, from 0 to 1, put on its answer.
    `falsehoods` takes the turn entries of an episode that is over.
    """

    scores: Mapping[str, Score]
    parts: tuple[str, ...] = ()
    ablation: tuple[str, str] | None = None
    failure_modes: Mapping[str, FailureMode] = field(default_factory=dict)
    caveats: Mapping[str, list[str]] = field(default_factory=dict)
    town: Callable[[Entry], TownLayout] | None = None
    explain: Callable[[Any, Seat], Explanation] | None = None
    section: str | None = None
    conduct: Mapping[str, Conduct] = field(default_factory=dict)
    knowledge: Callable[[Any], Iterable[Mapping[Seat, str]]] | None = None
    rated_by_seat: bool = False
    reference: str | None = None
    confidence: Callable[[Entry, Seat], float | None] | None = None
    falsehoods: Callable[[Sequence[Entry]], Iterable[Statement]] | None = None
