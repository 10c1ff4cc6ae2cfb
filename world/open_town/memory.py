"""All that the open town stores of one player, besides standing. A new field needs a default."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import TypeAdapter

from world.intrigue.affairs import Affairs

ErrandState = Literal["offered", "declined", "open", "done", "broken"]


@dataclass(slots=True)
class ErrandProgress:
    """`found` has whoever or whatever has had its say, and `outcome` is the journal's line at the end."""

    state: ErrandState = "offered"
    due: int = 0
    extended: bool = False
    found: list[str] = field(default_factory=list)
    outcome: str = ""


@dataclass(slots=True)
class StoryProgress:
    """`day` is when the story last moved on."""

    layers: int = 0
    day: int = 0
    followed_lead: bool = False
    reported: bool = False
    choice: str = ""
    ended: bool = False


@dataclass(slots=True)
class Remark:
    """What somebody will bring up at the next meeting. If it is `of_a_lie`, they then hold it as one."""

    npc: str
    text: str
    of_a_lie: bool = False


@dataclass(slots=True)
class Question:
    """One to answer yes or no: whether to take on somebody's present errand, or to be let off it."""

    npc: str
    kind: Literal["errand", "release"]


@dataclass
class Memory:
    version: int = 1
    affairs: Affairs = field(default_factory=Affairs)
    # The turn on which this player's day began. Each day has a plot of its own.
    dawn: int = 0
    notes: list[str] = field(default_factory=list)
    # The name that today's plot was drawn for, if the player has had another since.
    plot_name: str = ""
    # How many of the player's days have gone by, and the clock's hour when a return last began one.
    day: int = 0
    hour: int = 0
    # How the errands of the day before ended, as the journal's lines.
    yesterday: list[str] = field(default_factory=list)
    met: list[str] = field(default_factory=list)
    # The topics that the player has heard or read of, the latest last.
    known: list[str] = field(default_factory=list)
    errands: dict[str, ErrandProgress] = field(default_factory=dict)
    stories: dict[str, StoryProgress] = field(default_factory=dict)
    remarks: list[Remark] = field(default_factory=list)
    question: Question | None = None
    knows_of_days: bool = False

    def to_json(self) -> str:
        return _ADAPTER.dump_json(self).decode()

    @staticmethod
    def from_json(stored: str | None) -> "Memory":
        return _ADAPTER.validate_json(stored) if stored else Memory()


_ADAPTER = TypeAdapter(Memory)
