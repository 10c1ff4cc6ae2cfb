"""The jazz club's room and its bandleader, as content."""

from functools import cache

from middleham.files import read_toml
from world.open_town.loading import CONTENT
from world.town.content import Prose, Table

CLUB = "jazz_club"


class Bandleader(Table):
    name: Prose
    aliases: list[str]
    description: Prose
    explanation: Prose
    on_parker: Prose
    on_house_book: Prose
    on_own_corpus: Prose

    def answers_to(self, name: str) -> bool:
        return any(word in (*self.aliases, *self.name.lower().split()) for word in name.split())


class Club(Table):
    """`under` is the room that its stairs lead up to."""

    name: Prose
    under: str
    description: Prose
    bandleader: Bandleader


@cache
def club() -> Club:
    return Club.model_validate(read_toml(CONTENT / "club.toml"))
