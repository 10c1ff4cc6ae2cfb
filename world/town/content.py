"""What every town is made of: rooms, items and residents."""

from collections.abc import Mapping
from typing import Annotated, Literal, Protocol

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

# Prose is wrapped in its file for whoever edits it, and on screen for whoever plays.
Prose = Annotated[str, Field(min_length=1), AfterValidator(lambda text: " ".join(text.split()))]
Level = Annotated[int, Field(ge=0, le=100)]
Direction = Literal["north", "south", "east", "west", "up", "down"]


class Table(BaseModel):
    """A table in a content file. It refuses keys that it doesn't know."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class Room(Table):
    name: Prose
    description: Prose
    exits: dict[Direction, str]


class Item(Table):
    name: Prose
    room: str
    description: Prose
    use: Prose


class Resident(Table):
    """A person, as far as every rule set knows them."""

    name: Prose
    room: str
    aliases: list[str]
    trust: Level
    suspicion: Level
    description: Prose


class Setting(Protocol):
    """What a store needs of a town's content, or of a scenario."""

    @property
    def rooms(self) -> Mapping[str, Room]: ...

    @property
    def items(self) -> Mapping[str, Item]: ...

    @property
    def people(self) -> Mapping[str, Resident]: ...

    @property
    def start(self) -> str: ...
