"""Puts together the one reply that a line gets: its text, its prompt, and the same state as JSON."""

import math
from typing import Any

from django.db import Error
from twisted.internet import reactor

from middleham import wire
from middleham.records import Entry, Seat
from middleham.text import printable
from runtime.database_failures import take_back
from runtime.explored_rooms import note_room
from runtime.kept_places import keep_place
from runtime.page_state import outline, page_state
from runtime.player import Episode, Player, notify
from runtime.portal_note import send_portal_note
from world.town.store import Place
from world.town.view import item_names, room_view


def reply(player: Player) -> None:
    text, state = take_text_and_state(player)
    player.has_line = False
    player.session.send_reply(text, state)


def take_text_and_state(player: Player) -> tuple[str, dict[str, Any]]:
    """What the player has been told, and how things stand for them."""
    server = player.server
    keep_place(player)
    text, extra = player.take_reply()
    # While the database is down, the town's cached objects may show what was never stored.
    if player.episode or not player.visit or server.out_of_step is None:
        # Not `if_it_can_be_saved`, which is too slow for every line.
        for update in (note_room, _note_state):
            try:
                update(player)
            except Error as error:
                take_back(server, error)
    prompt = _prompt(player.last_state["episode"]) if player.episode else "> "
    if player.asked_password:
        prompt, extra["hide_input"] = "password> ", True
    return printable(text), {"protocol": wire.PROTOCOL, "prompt": prompt, **player.last_state, **extra}


def pass_on(player: Player) -> None:
    """Sends what someone was told through another's doing: as a reply that they wait for, or as news."""
    if player.reads_news:
        notify([player], player.take_told().strip("\n"))
        send_portal_note(player)
    player.wake()


def seat_view(episode: Episode, seat: Seat) -> Entry:
    view = episode.game.view(seat)
    if day := episode.header.get("daily"):
        view = view | {"daily": day}
    if episode.is_table:
        left = seconds_left(episode)
        view = view | {"seat": seat, "waiting": episode.is_waiting(seat), "seconds_left": left}
    return view


def seconds_left(episode: Episode) -> int | None:
    return math.ceil(episode.clock.getTime() - reactor.seconds()) if episode.clock else None


def _note_state(player: Player) -> None:
    player.last_state = _state(player)
    if player.session.protocol_key == "websocket":
        player.last_state |= page_state(player)
        player.shown = outline(player, {})


def _state(player: Player) -> dict[str, Any]:
    if player.episode:
        return {"place": "episode", "episode": seat_view(player.episode, player.seat)}
    table = {"table": player.table.name} if player.table else {}
    if player.visit:
        town, name = player.visit.town, player.visit.player
        room, carried = room_view(town, town.room_of(name)), item_names(town, Place("player", name))
        return {"place": "town", "name": name, "room": room, "inventory": carried, **table}
    return {"place": "greeting", **table}


def _prompt(view: dict[str, Any]) -> str:
    if "questions_left" in view:
        # Some of an inquest's turns cost no question, so a count of them would disagree with this one.
        return f"{view['questions_left']} left> "
    # At a table, the others may still play after a seat's last move.
    turn = min(view["turns"] + 1, view["max_turns"])
    return f"{view.get('unit', 'turn')} {turn}/{view['max_turns']}> "
