"""What happens in the open town, besides the events of the intrigue rules."""

from dataclasses import dataclass

from middleham.speech import Act
from world.intrigue.events import Said
from world.open_town.memory import ErrandState
from world.town.events import Event


@dataclass(frozen=True, slots=True)
class Spoke(Said):
    """`occasion` is the reply's name, or the part that it plays in a speech, such as "aside"."""

    text: str
    occasion: str = ""


@dataclass(frozen=True, slots=True)
class ToldOfDays(Event):
    """The player has learned, for the first time, that something must wait for another day."""


@dataclass(frozen=True, slots=True)
class Noticed(Event):
    """Something that the player sees or does."""

    text: str


@dataclass(frozen=True, slots=True)
class Prompted(Event):
    """What the player may say next, to be shown as lines to type."""

    npc: str
    acts: tuple[Act, ...]


@dataclass(frozen=True, slots=True)
class ExplainedGame(Said):
    """The bandleader told how to sit in."""


@dataclass(frozen=True, slots=True)
class Chose(Event):
    choice: str


@dataclass(frozen=True, slots=True)
class ErrandChanged(Event):
    errand: str
    state: ErrandState


@dataclass(frozen=True, slots=True)
class LayerOpened(Event):
    npc: str
    layer: int


@dataclass(frozen=True, slots=True)
class WorkedTogether(Event):
    """Another player lent a hand with `npc`'s job."""

    helper: str
    npc: str
    spot: str
