"""The things that the open town is made of. Rules move them, so they have no behaviour of their own."""

from typing import Any

from django.db import connection
from evennia.objects.objects import DefaultCharacter, DefaultExit, DefaultObject, DefaultRoom

from typeclasses.one_merge import OneMerge
from world.town.store import Standing

SHIPPED = "middleham."
# The town knows a player by name, so not even an admin may rename or destroy one.
OFF_LIMITS = ("control", "edit", "delete")


class Lasting:
    tags: Any

    def at_object_delete(self) -> bool:
        """The rules can't do without what the town comes with, so an admin can't destroy that."""
        return not self.shipped_tags()

    def shipped_tags(self) -> list[tuple[str, str]]:
        tags = self.tags.all(return_key_and_category=True)
        return [(key, category) for key, category in tags if (category or "").startswith(SHIPPED)]


class Room(Lasting, DefaultRoom):
    pass


class Exit(DefaultExit):
    pass


class Item(Lasting, DefaultObject):
    _content_types = ("item",)


class Npc(Lasting, DefaultObject):
    """Keeps an Attribute for each player whom it has an opinion of."""

    _content_types = ("npc",)

    def standing(self, character: "Character") -> Standing | None:
        stored = self.attributes.get(str(character.id), category="standing")
        return Standing(*stored) if stored else None

    def set_standing(self, character: "Character", standing: Standing) -> None:
        self.attributes.add(str(character.id), (standing.trust, standing.suspicion), category="standing")

    def forget(self, character: "Character") -> None:
        self.attributes.remove(str(character.id), category="standing")


class Character(OneMerge, DefaultCharacter):
    """A player's body. Commands announce comings and goings, so the stock hooks that do are silenced."""

    def access(self, accessing_obj: Any, access_type: str = "read", *args: Any, **kwargs: Any) -> bool:
        return access_type not in OFF_LIMITS and super().access(accessing_obj, access_type, *args, **kwargs)

    def at_post_move(self, source_location: Any, **kwargs: Any) -> None:
        pass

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

    def step_out(self) -> None:
        """Leaves the map. Evennia's `at_pre_puppet` puts the character back."""
        if self.location:  # type: ignore[has-type]
            self.db.prelogout_location = self.location  # type: ignore[has-type]
            self.location = None
