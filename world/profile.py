"""A rule set's profile: what reports, leaderboards and the viewer say of its episodes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from middleham.records import Entry
from world.town.content import Setting


@dataclass(frozen=True, slots=True)
class Score:
    """`key` is its name in a record's `scores`. An episode that its player gives up counts as `lowest`."""

    key: str
    label: str
    meaning: str
    lowest: float


@dataclass(frozen=True, slots=True)
class FailureMode:
    """A way of going wrong. `find` gives those of a seat's turn entries that show it."""

    label: str
    meaning: str
    find: Callable[[Sequence[Entry]], list[Entry]]


class TownLayout(NamedTuple):
    """A town for the viewer's map. `places` has each room's column and row, or the viewer chooses."""

    content: Setting
    places: Mapping[str, tuple[float, float]] | None = None


@dataclass(frozen=True, slots=True)
class Profile:
    """The first of `scores` orders the leaderboard. `parts` are scores that are only averaged.

    `ablation` names a score that leans less on the judge, and one that leans more. `caveats` are shown
    under the table of the same key. `town` gives a deal's town, or for an empty deal the usual one.
    `section` is the `module:Class` of a report of its own, for a game that the usual one doesn't suit.
    """

    scores: Mapping[str, Score]
    parts: tuple[str, ...] = ()
    ablation: tuple[str, str] | None = None
    failure_modes: Mapping[str, FailureMode] = field(default_factory=dict)
    caveats: Mapping[str, list[str]] = field(default_factory=dict)
    town: Callable[[Entry], TownLayout] | None = None
    section: str | None = None
