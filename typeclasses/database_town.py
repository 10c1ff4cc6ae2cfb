"""The open town's store: real Evennia objects. A player's key is their character's name."""

from typing import Any

from evennia.objects.models import ObjectDB
from evennia.utils import create

from typeclasses.objects import Character, Exit, Item, Npc, Room
from world.content import Content
from world.town import Place, Scene, Standing


class DatabaseTown:
    """Making one builds whatever the database lacks and refreshes the text, so it is safe at every start."""

    def __init__(self, content: Content) -> None:
        self.content = content
        self._keys: dict[int, str] = {}
        self._characters: dict[str, Any] = {}
        self.rooms = {
            key: self.build(Room, key, room.name, room.description) for key, room in content.rooms.items()
        }
        self._items = {
            key: self.build(Item, key, item.name, item.description, self.rooms[item.room])
            for key, item in content.items.items()
        }
        self._npcs = {
            key: self.build(Npc, key, person.name, person.description, self.rooms[person.room])
            for key, person in content.people.items()
        }
        for key, room in content.rooms.items():
            for direction, destination in room.exits.items():
                self.connect(key, direction, destination)

    def connect(self, origin: str, direction: str, destination: str) -> None:
        here = self.rooms[origin]
        if not any(way.key == direction for way in here.exits):
            create.create_object(
                Exit, direction, location=here, home=here, destination=self.rooms[destination]
            )

    def build(self, typeclass: type, key: str, name: str, description: str, home: Any = None) -> Any:
        category = f"middleham.{typeclass.__name__.lower()}"
        thing = ObjectDB.objects.get_by_tag(key, category).first() or create.create_object(
            typeclass, name, location=home, home=home, nohome=home is None, tags=[(key, category)]
        )
        if (thing.key, thing.db.desc) != (name, description):
            thing.key, thing.db.desc = name, description
        self._keys[thing.id] = key
        return thing

    def character(self, player: str) -> Any:
        if player not in self._characters:
            self._characters[player] = Character.objects.get(db_key=player)
        return self._characters[player]

    def memory(self, player: str) -> str | None:
        stored: str | None = self.character(player).attributes.get("memory")
        return stored

    def set_memory(self, player: str, memory: str) -> None:
        self.character(player).attributes.add("memory", memory)

    def forget(self, player: str) -> None:
        self.character(player).attributes.remove("memory")
        for npc in self._npcs.values():
            npc.forget(self.character(player))

    def scene(self, room: str) -> Scene:
        found = self.rooms[room]
        ways = found.contents_get(content_type="exit")
        return Scene(found.key, found.db.desc, {way.key: self._keys[way.destination.id] for way in ways})

    def room_of(self, player: str) -> str:
        location = self.character(player).location
        return self._keys[location.id] if location else self.content.start

    def move_player(self, player: str, room: str) -> None:
        self.character(player).location = self.rooms[room]

    def npcs_in(self, room: str) -> list[str]:
        return [self._keys[npc.id] for npc in self.rooms[room].contents_get(content_type="npc")]

    def items_at(self, place: Place) -> list[str]:
        return [self._keys[item.id] for item in self._holder(place).contents_get(content_type="item")]

    def move_item(self, item: str, place: Place) -> None:
        self._items[item].location = self._holder(place)

    def standing(self, npc: str, player: str) -> Standing:
        person = self.content.people[npc]
        stored: Standing | None = self._npcs[npc].standing(self.character(player))
        return stored or Standing(person.trust, person.suspicion)

    def set_standing(self, npc: str, player: str, standing: Standing) -> None:
        self._npcs[npc].set_standing(self.character(player), standing)

    def _holder(self, place: Place) -> Any:
        if place.kind == "player":
            return self.character(place.key)
        return (self.rooms if place.kind == "room" else self._npcs)[place.key]
