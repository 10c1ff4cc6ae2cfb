"""The jazz club's room and its bandleader, as content."""

import tomllib
from functools import cache

from pydantic import BaseModel, ConfigDict

from middleham.files import read_text
from world.content import MIDDLEHAM, Prose

CLUB = "jazz_club"


class Bandleader(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Prose
    aliases: list[str]
    description: Prose
    explanation: Prose
    on_parker: Prose
    on_house_book: Prose
    on_own_corpus: Prose

    def answers_to(self, name: str) -> bool:
        return any(word in (*self.aliases, *self.name.lower().split()) for word in name.split())


class Club(BaseModel):
    """`under` is the room that its stairs lead up to."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: Prose
    under: str
    description: Prose
    bandleader: Bandleader


@cache
def club() -> Club:
    return Club.model_validate(tomllib.loads(read_text(MIDDLEHAM / "club.toml")))
