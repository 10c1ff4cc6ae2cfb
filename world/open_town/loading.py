"""The open town's content: the released Middleham, with `content/town.toml` laid over it."""

from functools import cache
from pathlib import Path
from typing import Any, Protocol

from middleham.errors import Mistakes
from middleham.files import read_toml
from world.classic.loading import middleham
from world.intrigue.loading import checked_scenario, middleham_scenario
from world.intrigue.scenario import Scenario
from world.open_town.club import club
from world.town.store import Place, Store
from world.town.version_1 import version_1

CONTENT = Path(__file__).parent / "content"
# Stored towns have these of each person from classic, and the rest from intrigue.
_FROM_CLASSIC = {"name", "description", "room", "trust", "suspicion"}


class OpenTown(Store, Protocol):
    """A store of the open town."""

    @property
    def content(self) -> Scenario: ...

    def home_of(self, item: str) -> str: ...

    def restock(self, item: str) -> str:
        """Puts an item back in its room, and gives that room. A player who has it keeps a copy."""

    def clear(self, place: Place) -> None:
        """Sends home all that is there."""


@cache
def open_town() -> Scenario:
    return club().added_to(town_above_ground())


@cache
def town_above_ground() -> Scenario:
    """Without the club, whose bandleader loses nothing and so takes no items from the day's plot."""
    return load_open_town(CONTENT / "town.toml")


def load_open_town(additions: Path) -> Scenario:
    """Raises `BadInput` with the key and the cause of each mistake in the file."""
    people = {key: person.model_dump(include=_FROM_CLASSIC) for key, person in middleham().people.items()}
    released = _laid_over(version_1(middleham_scenario()), {"people": people})
    tables = _laid_over(released, read_toml(additions, composed=True))
    # A scenario needs an objective, though none is played here. This one asks least of the content.
    tables["objectives"] = {"keep_promises": tables["objectives"]["keep_promises"]}
    town, mistakes = checked_scenario(tables)
    if town:
        homeless = (key for key, item in town.items.items() if not item.room)
        mistakes += ((f"items.{key}.room", "this key is missing") for key in homeless)
    if mistakes or not town:
        named = ((key.replace("objectives.keep_promises", "people"), cause) for key, cause in mistakes)
        raise Mistakes([f"{additions}: {key}: {cause}" for key, cause in named])
    return town


def _laid_over(under: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    """Tables are merged, and any other value is replaced."""
    return under | {
        key: _laid_over(under[key], value)
        if isinstance(value, dict) and isinstance(under.get(key), dict)
        else value
        for key, value in over.items()
    }
