"""The jazz club's room and its bandleader, as content."""

from functools import cache
from pathlib import Path

from world.intrigue.scenario import Person, Room, Scenario
from world.open_town.content_files import read_content
from world.town.content import Prose, Table

CLUB = "jazz_club"
BANDLEADER = "bandleader"
THE_BANDS_PLACE = "The band plays in the club, down the stairs from the tavern."
_NEAR_OVERLAP = 0.4


class Tonight(Table):
    """A line for each kind of corpus."""

    omnibook: Prose
    house: Prose
    own: Prose
    weimar: Prose


class Verdicts(Table):
    """The bandleader's word on a finished chart."""

    held_own: Prose
    near: Prose
    far: Prose


class Club(Table):
    """`under` is the room that its stairs lead up to."""

    name: Prose
    under: str
    description: Prose
    explanation: Prose
    commands: str
    tonight: Tonight
    verdicts: Verdicts
    bandleader: Person

    def explanation_with(self, corpus_kind: str) -> str:
        return f"{self.explanation} {getattr(self.tonight, corpus_kind)}"

    def verdict(self, held_own: bool, overlap: float) -> str:
        words = self.verdicts
        said = words.held_own if held_own else words.near if overlap >= _NEAR_OVERLAP else words.far
        return f'{self.bandleader.called} says, "{said}"'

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
