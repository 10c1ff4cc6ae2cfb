"""Loads and checks the town's rooms, items and people."""

import hashlib
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Annotated, Literal, Protocol, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from middleham.errors import BadInput
from middleham.files import read_text
from middleham.signals import INTENTS

MIDDLEHAM = Path(__file__).parent / "middleham"
FILES = ("rooms", "items", "people")

# Prose is wrapped in its file for whoever edits it, and on screen for whoever plays.
Prose = Annotated[str, Field(min_length=1), AfterValidator(lambda text: " ".join(text.split()))]
Level = Annotated[int, Field(ge=0, le=100)]
Direction = Literal["north", "south", "east", "west", "up", "down"]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Room(_Table):
    name: Prose
    description: Prose
    exits: dict[Direction, str]


class Item(_Table):
    name: Prose
    room: str
    description: Prose
    use: Prose


class Topic(_Table):
    """Something that a person will speak of, once they trust the player enough."""

    words: list[str] = Field(min_length=1)
    trust: Level = 0
    line: Prose


class Moods(_Table):
    hostile: Prose
    wary: Prose
    warm: Prose
    friendly: Prose
    guarded: Prose


class Resident(_Table):
    """A person, as far as every rule set knows them."""

    name: Prose
    room: str
    aliases: list[str]
    trust: Level
    suspicion: Level
    description: Prose


class Person(Resident):
    moods: Moods
    reactions: dict[str, Prose]
    topics: list[Topic]
    small_talk: Prose
    deflection: Prose
    hint: Prose | None = None
    thanks: Prose

    @model_validator(mode="after")
    def _reacts_to_every_intent(self) -> Self:
        if odd := self.reactions.keys() ^ set(INTENTS):
            raise ValueError(f"reactions needs one line for each intent; check {', '.join(sorted(odd))}")
        return self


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


class Content(_Table):
    """Everything about a town that play does not change. Tables keep their files' order."""

    rooms: dict[str, Room] = Field(min_length=1)
    items: dict[str, Item]
    people: dict[str, Person]

    @property
    def start(self) -> str:
        return next(iter(self.rooms))


def load_content(folder: Path) -> Content:
    """Reads a town's files, or raises `BadInput` with the file, the key and the cause."""
    tables = {}
    for name in FILES:
        path = folder / f"{name}.toml"
        try:
            tables[name] = tomllib.loads(read_text(path))
        except tomllib.TOMLDecodeError as error:
            raise BadInput(f"{path}: {error}") from None
    try:
        content = Content.model_validate(tables)
    except ValidationError as error:
        name, *keys = map(str, error.errors()[0]["loc"])
        raise BadInput(f"{folder / name}.toml: {'.'.join(keys)}: {error.errors()[0]['msg']}") from None
    _check_rooms_exist(content, folder)
    return content


def _check_rooms_exist(content: Content, folder: Path) -> None:
    mentions = [
        *(
            ("rooms", f"{key}.exits.{way}", to)
            for key, r in content.rooms.items()
            for way, to in r.exits.items()
        ),
        *(("items", f"{key}.room", item.room) for key, item in content.items.items()),
        *(("people", f"{key}.room", person.room) for key, person in content.people.items()),
    ]
    for name, key, room in mentions:
        if room not in content.rooms:
            raise BadInput(f"{folder / name}.toml: {key}: there is no room {room!r}")


@cache
def middleham() -> Content:
    return load_content(MIDDLEHAM)


@cache
def middleham_hash() -> str:
    """Changes whenever a word that a player could read in the content does."""
    return hashlib.sha256(middleham().model_dump_json().encode()).hexdigest()[:16]
