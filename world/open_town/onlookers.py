"""Renders an event for the other players who see it happen in the open town."""

from collections.abc import Iterator

from world.intrigue.events import Addressed
from world.open_town.events import WorkedTogether
from world.open_town.lore import scenery_name
from world.town import events
from world.town.store import Store


def witnessed(town: Store, actor: str, room: str, event: events.Event) -> Iterator[tuple[str, str]]:
    """Each room in which something is seen, and what. `actor` is a name, and `room` where they now are."""
    items, people = town.content.items, town.content.people
    match event:
        case events.Moved(origin, direction):
            yield origin, f"{actor} goes {direction}."
            yield room, f"{actor} arrives from {town.scene(origin).name}."
        case events.Took(item):
            yield room, f"{actor} takes the {items[item].name}."
        case events.Dropped(item):
            yield room, f"{actor} puts down the {items[item].name}."
        case events.Gave(item, npc):
            yield room, f"{actor} gives the {items[item].name} to {people[npc].name}."
        case events.HandedOver(item, other):
            yield room, f"{actor} hands the {items[item].name} to {other}."
        case WorkedTogether(helper, npc, spot):
            thanks = f"{people[npc].name} will think the better of them both."
            yield room, f"{actor} gets {helper} to lend a hand with the {scenery_name(spot)}. {thanks}"
        case Addressed(npc):
            yield room, f"{actor} has a quiet word with {people[npc].name}."
