"""The open town as one player meets it: locks hide things, and locks and hooks have a say in each move."""

from collections.abc import Callable
from typing import Any

from django.db import Error
from evennia.utils import logger

from typeclasses.database_town import DatabaseTown
from world.intrigue.scenario import Scenario
from world.open_town.visit import Blocked
from world.town.store import Place, Scene


class PlayersTown:
    """A store for one player's rules. Each move calls what Evennia's own exit, get, drop or give would."""

    def __init__(self, town: DatabaseTown, player: str) -> None:
        self._town, self._player, self._body = town, player, town.character(player)
        self.room_of, self.standing, self.set_standing = town.room_of, town.standing, town.set_standing
        self.memory, self.set_memory = town.memory, town.set_memory
        self.clear, self.restock, self.home_of = town.clear, town.restock, town.home_of

    @property
    def content(self) -> Scenario:
        return self._town.content

    def scene(self, room: str) -> Scene:
        scene = self._town.scene(room)
        if not self._town.view_locked:
            return scene
        shown = {way.key.lower() for way in self._known_exits(room)}
        return scene._replace(exits={way: to for way, to in scene.exits.items() if way in shown})

    def npcs_in(self, room: str) -> list[str]:
        npcs = self._town.npcs_in(room)
        if not self._town.view_locked:
            return npcs
        return [npc for npc in npcs if self._sees(self._town.holder(Place("npc", npc)))]

    def items_at(self, place: Place) -> list[str]:
        items = self._town.items_at(place)
        if place.kind != "room" or not items:
            return items
        # Whoever has kept a thing doesn't meet it again in its place.
        carried = self._town.items_at(Place("player", self._player))
        return [item for item in items if item not in carried and self._sees(self._town.items[item])]

    def move_player(self, player: str, room: str) -> None:
        body, origin, destination = self._body, self._body.location, self._town.rooms[room]
        way = body.chosen_exit or next(
            way for way in self._known_exits(self.room_of(player)) if way.destination == destination
        )
        command = way.exit_command()
        command.obj, command.caller = way, body
        body.chosen_exit, body.is_walking = None, True
        self._run_hooks(command.func)
        body.is_walking = False
        if body.location == origin and origin != destination:
            raise Blocked("You cannot go there.")

    def move_item(self, item: str, place: Place) -> None:
        if place.kind == "player" and self._town.carries(place.key, item):
            raise Blocked(f"{place.key} has one already.")
        self._town.make_original(self._player, item)
        thing, holder = self._town.items[item], self._town.holder(place)
        origin = thing.location
        verb, move = (
            ("get", self._get)
            if holder == self._body
            else ("drop", self._drop)
            if place.kind == "room"
            else ("give", self._give)
        )
        self._run_hooks(lambda: move(thing, holder))
        if thing.location == origin:
            raise Blocked(f"You can't {verb} that.")

    def _get(self, thing: Any, body: Any) -> None:
        if not thing.access(body, "get"):
            if thing.db.get_err_msg:
                body.msg(thing.db.get_err_msg)
        elif thing.at_pre_get(body) and thing.move_to(body, quiet=True, move_type="get"):
            thing.at_get(body)

    def _drop(self, thing: Any, room: Any) -> None:
        if thing.at_pre_drop(self._body) and thing.move_to(room, quiet=True, move_type="drop"):
            thing.at_drop(self._body)

    def _give(self, thing: Any, getter: Any) -> None:
        if thing.at_pre_give(self._body, getter) and thing.move_to(getter, quiet=True, move_type="give"):
            thing.at_give(self._body, getter)

    def _known_exits(self, room: str) -> list[Any]:
        """A hidden exit can still be taken by its name, as in Evennia."""
        ways = self._town.rooms[room].contents_get(content_type="exit")
        return [way for way in ways if way == self._body.chosen_exit or self._sees(way)]

    def _sees(self, thing: Any) -> bool:
        return thing.id not in self._town.view_locked or bool(thing.access(self._body, "view", default=True))

    def _run_hooks(self, hooks: Callable[[], None]) -> None:
        try:
            hooks()
        except Error:
            raise
        except Exception:
            # Raising it would roll the database back, but not Evennia's cached objects.
            logger.log_trace()
            for session in self._body.sessions.all():
                session.report_error()
