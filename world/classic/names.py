"""What counts as naming a verb, a direction, an NPC or an item."""

from collections.abc import Iterable

from world.classic.loading import Content

VERB_ALIASES = {
    "look": ("l",),
    "go": ("move",),
    "examine": ("inspect", "x"),
    "take": ("get", "pick"),
    "give": ("offer",),
    "use": ("apply",),
    "talk": ("say", "ask"),
}
DIRECTIONS = {"n": "north", "s": "south", "e": "east", "w": "west"}
# The published game lacks the run-together spelling for these three.
_NEVER_JOINED = frozenset({"street_crystal", "signet_ring", "guild_coin"})


def find_npc(content: Content, name: str, among: Iterable[str]) -> str | None:
    """The NPC that `name` (lower case) is the key, an alias, or any part of the name of."""
    for key in among:
        person = content.people[key]
        if name and (name == key or name in person.aliases or name in person.name.lower()):
            return key
    return None


def find_item(name: str, among: Iterable[str]) -> str | None:
    """The item that `name` (lower case) is the whole key of."""
    for key in among:
        if name in (key, key.replace("_", " ")) or (
            name == key.replace("_", "") and key not in _NEVER_JOINED
        ):
            return key
    return None
