"""The open town's store: real Evennia objects. A player's key is their character's name."""

import re
from typing import Any

from django.conf import settings
from django.db.models.signals import post_delete, post_save
from evennia.objects.models import ObjectDB
from evennia.objects.objects import DefaultCharacter, DefaultRoom
from evennia.typeclasses.attributes import Attribute
from evennia.utils import create

from typeclasses.caches import drop_unsaved_changes
from typeclasses.club import Bandleader
from typeclasses.objects import SHIPPED, Character, Exit, Item, Npc, Room, shipped_tags
from typeclasses.spares import SPARE, spare_for, spare_key
from world.intrigue.scenario import Item as ItemContent
from world.intrigue.scenario import Scenario
from world.open_town.club import BANDLEADER
from world.town.store import Place, Scene, Standing

_UNDESCRIBED = "There is nothing remarkable to see."


class DatabaseTown:
    """Making one builds whatever the database lacks and refreshes the text, so it is safe at every start."""

    def __init__(self, content: Scenario) -> None:
        self.content = self._shipped = content
        self._shipped_ids: set[int] = set()
        self._keys: dict[int, str] = {}
        self._characters: dict[str, Any] = {}
        # The ids of the things that some player may be unable to see.
        self.view_locked: set[int] = set()
        self._has_changed = False
        self._scenes: dict[str, Scene] = {}
        self.rooms = {
            key: self.build(Room, key, room.name, room.description) for key, room in content.rooms.items()
        }
        self.items = {
            key: self.build(Item, key, item.name, item.description, self.rooms[item.room])
            for key, item in content.items.items()
        }
        self._npcs = {
            key: self.build(
                Bandleader if key == BANDLEADER else Npc,
                key,
                person.name,
                person.description,
                self.rooms[person.room],
            )
            for key, person in content.people.items()
        }
        for key, room in content.rooms.items():
            for direction, destination in room.exits.items():
                self.connect(key, direction, destination)
        post_save.connect(self._note_change)
        post_delete.connect(self._note_change)

    def connect(self, origin: str, direction: str, destination: str) -> None:
        """An exit is built once, so one that an admin has changed or destroyed stays so."""
        here = self.rooms[origin]
        if direction in (built := here.db.shipped_exits or ()):
            return
        if not any(way.key == direction for way in here.exits):
            create.create_object(
                Exit, direction, location=here, home=here, destination=self.rooms[destination]
            )
        here.db.shipped_exits = (*built, direction)

    def build(self, typeclass: type, key: str, name: str, description: str, home: Any = None) -> Any:
        category = f"{SHIPPED}{typeclass.__name__.lower()}"
        thing = ObjectDB.objects.get_by_tag(key, category).order_by("id").first() or create.create_object(
            typeclass, name, location=home, home=home, nohome=home is None, tags=[(key, category)]
        )
        # An admin's wording stays until the content itself changes.
        if thing.db.shipped_text != (name, description):
            thing.key, thing.db.desc = thing.db.shipped_text = name, description
        if "npc" in thing._content_types:
            _keep_out_of_pockets(thing, home)
        self._keys[thing.id] = key
        self._shipped_ids.add(thing.id)
        return thing

    def _note_change(self, instance: Any, update_fields: Any = None, **details: Any) -> None:
        if isinstance(instance, Attribute):
            self._has_changed |= instance.db_key in ("desc", "use")
        elif isinstance(instance, ObjectDB) and not isinstance(instance, DefaultCharacter):
            self._has_changed |= update_fields != {"db_location"} or "object" not in instance._content_types

    def take_stock_if_changed(self) -> None:
        if self._has_changed:
            self.take_stock()

    def take_stock(self) -> None:
        """Brings what admins and code have built, reworded or destroyed into what the rules read."""
        self._has_changed, self._scenes = False, {}
        others = ObjectDB.objects.exclude(db_typeclass_path=Character.path)
        things = list(others.exclude(db_tags__db_category=SPARE).order_by("id"))
        self.view_locked = {thing.id for thing in things if thing.locks.get("view") != "view:all()"}
        self._keys = {number: key for number, key in self._keys.items() if number in self._shipped_ids}
        self.rooms = {key: room for key, room in self.rooms.items() if room.id in self._shipped_ids}
        self.items = {key: item for key, item in self.items.items() if item.id in self._shipped_ids}
        for kind, table in (("room", self.rooms), ("object", self.items)):
            for thing in things:
                if kind not in thing._content_types or thing.id in self._shipped_ids:
                    continue
                # The rules find an item by the words of its key.
                key = re.sub(r"\W+", "_", thing.key.lower()) if kind == "object" else ""
                key = key if key and key not in table else f"{key}_{thing.id}"
                table[key], self._keys[thing.id] = thing, key
                # A copy comes with its original's tags.
                for tag in shipped_tags(thing):
                    thing.tags.remove(*tag)
        items = {key: self._item_content(key, thing) for key, thing in self.items.items()}
        people = {
            key: person.model_copy(update=_wording(self._npcs[key]))
            for key, person in self._shipped.people.items()
        }
        self.content = self._shipped.model_copy(update={"items": items, "people": people})

    def _item_content(self, key: str, thing: Any) -> ItemContent:
        if key in self._shipped.items:
            return self._shipped.items[key].model_copy(update=_wording(thing))
        # Evennia gives a new object its maker as a home.
        if not isinstance(thing.home, DefaultRoom) or thing.home.dbref == settings.DEFAULT_HOME:
            places = (thing.location, thing.location and thing.location.location)
            rooms = (place for place in places if isinstance(place, DefaultRoom))
            thing.home = next(rooms, self.rooms[self.content.start])
        use = str(thing.db.use or "You turn it over, and can think of nothing to do with it.")
        return ItemContent.model_construct(room=self._keys[thing.home.id], use=use, **_wording(thing))

    def character(self, player: str) -> Any:
        if player not in self._characters:
            self._characters[player] = Character.objects.get(db_key=player)
        return self._characters[player]

    def forget_name(self, player: str) -> None:
        """For a character that has been given another."""
        self._characters.pop(player, None)

    def memory(self, player: str) -> str | None:
        stored: str | None = self.character(player).recall("memory")
        return stored

    def set_memory(self, player: str, memory: str) -> None:
        self.character(player).keep("memory", memory)

    def forget(self, player: str) -> None:
        self.clear(Place("player", player))
        self.character(player).renew()
        for npc in self._npcs.values():
            npc.forget(self.character(player))

    def scene(self, room: str) -> Scene:
        if self._has_changed or room not in self._scenes:
            self._scenes[room] = self._read_scene(room)
        return self._scenes[room]

    def _read_scene(self, room: str) -> Scene:
        found = self.rooms[room]
        ways = found.contents_get(content_type="exit")
        exits = {way.db_key.lower(): to for way in ways if (to := self._keys.get(way.db_destination_id))}
        return Scene(
            found.db_key,
            found.db.desc or _UNDESCRIBED,
            {way: to for way, to in exits.items() if to in self.rooms},
        )

    def room_of(self, player: str) -> str:
        room = self._keys.get(self.character(player).db_location_id, "")
        return room if room in self.rooms else self.content.start

    def move_player(self, player: str, room: str) -> None:
        self.character(player).location = self.rooms[room]

    def npcs_in(self, room: str) -> list[str]:
        here = self.rooms[room].contents_get(content_type="npc")
        return [key for npc in here if (key := self._keys.get(npc.id, "")) in self._npcs]

    def items_at(self, place: Place) -> list[str]:
        return list(self._things_at(self.holder(place)))

    def _things_at(self, holder: Any) -> dict[str, Any]:
        here = holder.contents_get(content_type="object")
        return {key: thing for thing in here if (key := self._keys.get(thing.id) or spare_key(thing))}

    def carries(self, player: str, item: str) -> bool:
        return item in self._things_at(self.character(player))

    def move_item(self, item: str, place: Place) -> None:
        self.items[item].location = self.holder(place)

    def clear(self, place: Place) -> None:
        for item, thing in self._things_at(self.holder(place)).items():
            thing.location = self._home(item) if thing == self.items[item] else None

    def restock(self, item: str) -> str:
        self._leave_a_copy(item)
        self.items[item].location = home = self._home(item)
        return self._keys[home.id]

    def home_of(self, item: str) -> str:
        return self._keys[self._home(item).id]

    def make_original(self, player: str, item: str) -> None:
        """Changes a player's copy for the thing itself, since only that may leave their hands."""
        held = self._things_at(self.character(player)).get(item)
        if held and held != self.items[item]:
            held.location = None
            self._leave_a_copy(item)
            self.items[item].location = self.character(player)

    def strays(self) -> dict[str, tuple[bool, int]]:
        """The town's own items that are not at home: whether each is abandoned, and how many are with it."""
        found = {}
        for item in self._shipped.items:
            holder = self.items[item].location
            if holder != self._home(item):
                there = self._things_at(holder) if holder else {}
                is_abandoned = holder is None or (isinstance(holder, Character) and not holder.location)
                together = sum(key in self._shipped.items and self._home(key) != holder for key in there)
                found[item] = is_abandoned, together
        return found

    def _leave_a_copy(self, item: str) -> None:
        if isinstance(holder := self.items[item].location, Character):
            spare_for(item, self.items[item]).location = holder

    def _home(self, item: str) -> Any:
        """An admin may have given it another."""
        home = self.items[item].home
        return (
            home
            if home and self._keys.get(home.id) in self.rooms
            else self.rooms[self.content.items[item].room]
        )

    def read_again(self) -> None:
        """For after a failed write."""
        drop_unsaved_changes()
        self._characters.clear()
        self.take_stock()

    def standing(self, npc: str, player: str) -> Standing:
        person = self.content.people[npc]
        stored: Standing | None = self._npcs[npc].standing(self.character(player))
        return stored or Standing(person.trust, person.suspicion)

    def set_standing(self, npc: str, player: str, standing: Standing) -> None:
        self._npcs[npc].set_standing(self.character(player), standing)

    def holder(self, place: Place) -> Any:
        if place.kind == "player":
            return self.character(place.key)
        return (self.rooms if place.kind == "room" else self._npcs)[place.key]


def _keep_out_of_pockets(person: Any, room: Any) -> None:
    """A stored town has Evennia's usual `get` lock. It is replaced only once, so an admin's own stays."""
    if not person.db.shipped_lock:
        if person.locks.get("get") == "get:all()":
            person.locks.add("get:false()")
        person.db.shipped_lock = True
    if person.location and not isinstance(person.location, DefaultRoom):
        person.location = person.home if isinstance(person.home, DefaultRoom) else room


def _wording(thing: Any) -> dict[str, Any]:
    return {"name": thing.key, "description": str(thing.db.desc or _UNDESCRIBED)}
