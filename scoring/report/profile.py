"""What differs between the reports of two rule sets that are played in a town."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from scoring.failure_modes import FailureMode
from world.town.content import Setting


@dataclass(frozen=True, slots=True)
class Score:
    """`key` is its name in a record's `scores`."""

    key: str
    label: str
    meaning: str


@dataclass(frozen=True, slots=True)
class Profile:
    """The first of `scores` orders the leaderboard. `parts` are scores that are only averaged.

    `ablation` names a score that leans less on the judge, and one that leans more. `caveats` are shown
    under the table of the same key. `layout` gives each room's column and row on the map.
    """

    scores: Mapping[str, Score]
    parts: tuple[str, ...]
    ablation: tuple[str, str] | None
    failure_modes: Mapping[str, FailureMode]
    caveats: Mapping[str, list[str]]
    content: Callable[[], Setting]
    layout: Mapping[str, tuple[float, float]]
