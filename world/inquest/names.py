"""How people and places are named in the game's text."""

from collections.abc import Iterable


def place_name(place: str) -> str:
    return f"the {place.title()}"


def listed(keys: Iterable[str]) -> str:
    *others, final = (key.title() for key in keys)
    return f"{', '.join(others)} and {final}" if others else final
