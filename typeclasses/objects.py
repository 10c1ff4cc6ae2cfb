"""The things that the open town is made of. Evennia's hooks and locks on them work as usual."""

from typing import Any

from django.db import connection
from evennia.objects.objects import DefaultCharacter, DefaultExit, DefaultObject, DefaultRoom

from typeclasses.command_sets import CommandGiver, any_commands_near
from world.town.store import Standing

SHIPPED = "middleham."
# The town knows a player by name, so not even an admin may rename or destroy one.
OFF_LIMITS = ("control", "edit", "delete")


def shipped_tags(thing: Any) -> list[tuple[str, str]]:
    tags = thing.tags.all(return_key_and_category=True)
    return [(key, category) for key, category in tags if (category or "").startswith(SHIPPED)]


def character_ids_in(room: Any) -> tuple[int, ...]:
    """`contents_get` fetches a whole crowd, though most lines need only its first few."""
    return tuple(room.contents_cache._typecache["character"])


class Lasting:
    def at_object_delete(self) -> bool:
        """The rules can't do without what the town comes with, so an admin can't destroy that."""
        return not shipped_tags(self)


class Room(Lasting, DefaultRoom):
    pass


class Exit(DefaultExit):
    pass


class Item(Lasting, DefaultObject):
    pass


class Npc(Lasting, DefaultObject):
    """Keeps an Attribute for each player whom it has an opinion of."""

    _content_types = ("npc",)

    def basetype_setup(self) -> None:
        super().basetype_setup()
        self.locks.add("get:false()")

    def standing(self, character: "Character") -> Standing | None:
        stored = self.attributes.get(str(character.id), category="standing")
        return Standing(*stored) if stored else None

    def set_standing(self, character: "Character", standing: Standing) -> None:
        self.attributes.add(str(character.id), (standing.trust, standing.suspicion), category="standing")

    def forget(self, character: "Character") -> None:
        self.attributes.remove(str(character.id), category="standing")


class Character(CommandGiver, DefaultCharacter):
    """A player's body. The town's commands tell of its comings and goings, in place of the stock hooks."""

    # The exit that the line in hand has named, and whether the town's `go` is taking one.
    chosen_exit: Any = None
    is_walking = False

    is_near_commands = any_commands_near

    def access(self, accessing_obj: Any, access_type: str = "read", *args: Any, **kwargs: Any) -> bool:
        return access_type not in OFF_LIMITS and super().access(accessing_obj, access_type, *args, **kwargs)

    def choose_exit(self, name: str, full_name: str | None = None) -> str | None:
        """The key of the exit here with this name or alias, or else with this `full_name`."""
        room: Any = self.db_location
        here = room.contents_get(content_type="exit") if room else ()
        ways: dict[Any, Any] = {way.db_key.lower(): way for way in here}
        found = next(
            (key for key, way in ways.items() if name == key or name in way.aliases.all()), full_name
        )
        self.chosen_exit = ways.get(found)
        return found if self.chosen_exit else None

    def announce_move_from(self, *args: Any, **kwargs: Any) -> None:
        if not self.is_walking:
            super().announce_move_from(*args, **kwargs)

    def announce_move_to(self, *args: Any, **kwargs: Any) -> None:
        if not self.is_walking:
            super().announce_move_to(*args, **kwargs)

    def at_post_move(self, source_location: Any, **kwargs: Any) -> None:
        if not self.is_walking:
            for session in self.sessions.all():
                session.show_room()

    def at_post_puppet(self, **kwargs: Any) -> None:
        pass

    def at_post_unpuppet(self, account: Any = None, session: Any = None, **kwargs: Any) -> None:
        self.step_out()

    def recall(self, name: str) -> str | None:
        attribute = self.attributes.get(name, return_obj=True)
        return (attribute and attribute.db_strvalue) or None

    def keep(self, name: str, text: str) -> None:
        """Sets a text Attribute that changes with most lines. Django's `save` would double their cost."""
        if attribute := self.attributes.get(name, return_obj=True):
            with connection.cursor() as cursor:
                cursor.execute(
                    "UPDATE typeclasses_attribute SET db_strvalue = %s WHERE id = %s", (text, attribute.id)
                )
            attribute.db_strvalue = text
        else:
            self.attributes.add(name, text, strattr=True)

    def _save_table(self, *arguments: Any, **named: Any) -> bool:
        """Django's step that writes the row. Its query for a change of room would be a third of a walk."""
        if named or arguments[-1] != {"db_location"}:
            return bool(super()._save_table(*arguments, **named))
        with connection.cursor() as cursor:
            cursor.execute(
                "UPDATE objects_objectdb SET db_location_id = %s WHERE id = %s",
                (self.db_location_id, self.id),
            )
        return True

    def renew(self) -> None:
        """For a guest's next visitor: drops the Attributes and command sets that the last one was given."""
        for name in ("memory", "explored"):
            self.keep(name, "")
        for attribute in self.attributes.all():
            if attribute.key not in ("memory", "explored", "prelogout_location"):
                self.attributes.remove(attribute.key, category=attribute.category)
        self.nattributes.clear()
        if len(self.cmdset.cmdset_stack) > 1:
            self.cmdset.clear()
        self.at_object_creation()

    def step_out(self) -> None:
        """Leaves the map. Evennia's `at_pre_puppet` puts the character back."""
        if self.location:  # type: ignore[has-type]
            self.db.prelogout_location = self.location  # type: ignore[has-type]
            self.location = None
