"""The jazz club's room and its bandleader, as content."""

from functools import cache
from pathlib import Path

from world.intrigue.scenario import Person, Room, Scenario
from world.open_town.content_files import read_content
from world.town.content import Prose, Table

CLUB = "jazz_club"
BANDLEADER = "bandleader"


class Tonight(Table):
    """A line for each kind of corpus."""

    omnibook: Prose
    house: Prose
    own: Prose


class Club(Table):
    """`under` is the room that its stairs lead up to."""

    name: Prose
    under: str
    description: Prose
    explanation: Prose
    commands: str
    tonight: Tonight
    bandleader: Person

    def explanation_with(self, corpus_kind: str) -> str:
        return f"{self.explanation} {getattr(self.tonight, corpus_kind)}"

    def added_to(self, town: Scenario) -> Scenario:
        above = town.rooms[self.under]
        rooms = town.rooms | {
            self.under: above.model_copy(update={"exits": above.exits | {"down": CLUB}}),
            CLUB: Room(name=self.name, description=self.description, exits={"up": self.under}),
        }
        return Scenario.model_validate(
            {name: getattr(town, name) for name in Scenario.model_fields}
            | {"rooms": rooms, "people": town.people | {BANDLEADER: self.bandleader}}
            | {"whereabouts": town.whereabouts | {CLUB: f"in {self.name}"}}
        )


@cache
def club() -> Club:
    return read_content(Path(__file__).parent / "content" / "club.toml", Club)
