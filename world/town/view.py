"""What a player can see from where they stand, as data and as text."""

from collections.abc import Sequence
from typing import TypedDict

from world.town.store import Place, Store


class RoomView(TypedDict):
    name: str
    description: str
    exits: list[str]
    npcs: list[str]
    items: list[str]


def room_view(town: Store, room: str) -> RoomView:
    scene = town.scene(room)
    return {
        "name": scene.name,
        "description": scene.description,
        "exits": list(scene.exits),
        "npcs": [town.content.people[npc].name for npc in town.npcs_in(room)],
        "items": item_names(town, Place("room", room)),
    }


def item_names(town: Store, place: Place) -> list[str]:
    return [town.content.items[item].name for item in town.items_at(place)]


def describe_room(town: Store, room: str, players: Sequence[str] = ()) -> str:
    view = room_view(town, room)
    lists = {"People": view["npcs"], "Players": players, "Items": view["items"], "Exits": view["exits"]}
    lines = [f"{label}: {', '.join(names)}" for label, names in lists.items() if names]
    return "\n".join([view["name"], view["description"], *lines])


def describe_inventory(town: Store, player: str) -> str:
    names = item_names(town, Place("player", player))
    return f"You carry: {', '.join(names)}." if names else "You carry nothing."
