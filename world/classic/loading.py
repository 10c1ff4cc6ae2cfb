"""Loads and checks classic's rooms, items and people."""

from functools import cache
from pathlib import Path
from typing import Protocol, Self

from pydantic import Field, ValidationError, model_validator

from middleham.errors import BadInput
from middleham.files import read_toml
from middleham.signals import INTENTS
from middleham.text import text_hash
from world.town.content import Item, Level, Prose, Resident, Room, Table
from world.town.store import Store
from world.town.version_1 import version_1_json

MIDDLEHAM = Path(__file__).parent / "content"
FILES = ("rooms", "items", "people")


class Topic(Table):
    """Something that a person will speak of, once they trust the player enough."""

    words: list[str] = Field(min_length=1)
    trust: Level = 0
    line: Prose


class Moods(Table):
    hostile: Prose
    wary: Prose
    warm: Prose
    friendly: Prose
    guarded: Prose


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


class Content(Table):
    """Everything about a town that play does not change. Tables keep their files' order."""

    rooms: dict[str, Room] = Field(min_length=1)
    items: dict[str, Item]
    people: dict[str, Person]

    @property
    def start(self) -> str:
        return next(iter(self.rooms))


class Town(Store, Protocol):
    """A store of Middleham with its classic lines."""

    @property
    def content(self) -> Content: ...


def load_content(folder: Path) -> Content:
    """Reads a town's files, or raises `BadInput` with the file, the key and the cause."""
    tables = {name: read_toml(folder / f"{name}.toml") for name in FILES}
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
    return text_hash(version_1_json(middleham()))
