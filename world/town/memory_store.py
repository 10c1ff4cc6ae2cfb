"""An episode's store: a town in plain memory."""

from collections.abc import Mapping
from typing import Generic, TypeVar, cast

from world.town.content import Setting
from world.town.store import Place, Scene, Standing

SettingT = TypeVar("SettingT", bound=Setting)


class MemoryTown(Generic[SettingT]):
    def __init__(self, content: SettingT) -> None:
        self.content = content
        self._rooms: dict[str, str] = {}
        self._places = {key: Place("room", item.room) for key, item in content.items.items()}
        self._standings: dict[tuple[str, str], Standing] = {}
        self._memories: dict[str, str] = {}

    def scene(self, room: str) -> Scene:
        found = self.content.rooms[room]
        return Scene(found.name, found.description, cast(Mapping[str, str], found.exits))

    def room_of(self, player: str) -> str:
        return self._rooms.get(player) or self.content.start

    def move_player(self, player: str, room: str) -> None:
        self._rooms[player] = room

    def npcs_in(self, room: str) -> list[str]:
        return [key for key, person in self.content.people.items() if person.room == room]

    def items_at(self, place: Place) -> list[str]:
        return [item for item, where in self._places.items() if where == place]

    def move_item(self, item: str, place: Place) -> None:
        # Taken out and put back, so that the dictionary keeps the order of arrival.
        del self._places[item]
        self._places[item] = place

    def standing(self, npc: str, player: str) -> Standing:
        person = self.content.people[npc]
        return self._standings.get((npc, player)) or Standing(person.trust, person.suspicion)

    def set_standing(self, npc: str, player: str, standing: Standing) -> None:
        self._standings[npc, player] = standing

    def memory(self, player: str) -> str | None:
        return self._memories.get(player)

    def set_memory(self, player: str, memory: str) -> None:
        self._memories[player] = memory
