"""What the play page draws besides a reply's state. It is all text that the player could ask for."""

from dataclasses import asdict
from itertools import islice
from typing import Any

from runtime import presence
from runtime.conversation import act_state
from runtime.episode_options import offers
from runtime.explored_rooms import explored
from runtime.music_stand import is_in_club, music_stand
from runtime.player import Player
from world.open_town.visit import Visit
from world.town.store import Place


def page_state(player: Player) -> dict[str, Any]:
    visit = None if player.episode else player.visit
    game = player.episode.game if player.episode else None
    games = offers(player.server.sources) if visit else {}
    return {
        "map": explored(player).to_json(),
        "offers": {f"{rules.capitalize()} rules": lines for rules, lines in games.items()},
        "band": is_in_club(player),
        "stand": music_stand(player),
        "players": presence.shown_company(player, visit.town.room_of(visit.player)) if visit else [],
        "talk": _things_to_say(player, visit) if visit else [],
        "guest": bool(visit and not presence.lasting_account(player)),
        "question": player.episode.game.question(player.seat) if player.episode else "",
        "panel": _panel(player),
        "grid": (grid := game and game.grid(player.seat)) and asdict(grid),
        "odds": (odds := game and game.odds_form(player.seat)) and asdict(odds),
        "controls": asdict(player.episode.brief.controls) if player.episode else None,
    }


def _things_to_say(player: Player, visit: Visit) -> list[dict[str, Any]]:
    """For each of the townsfolk here: the readings that they have asked back about, and the known topics."""
    question, groups = player.conversation.open_question(visit), []
    for npc in visit.game.company:
        context = visit.context(npc)
        offered = question.decision.offered if question and question.npc == npc else ()
        groups.append(
            {
                "listener": visit.game.scenario.people[npc].called,
                "offered": [act_state(act, context) for act in offered],
                "topics": [act_state(act, context) for act in visit.suggestions(npc)],
            }
        )
    return groups


def _panel(player: Player) -> dict[str, Any]:
    sections = player.episode.game.panel(player.seat) if player.episode else {}
    return {
        title: [{"text": text, "buttons": [button._asdict() for button in buttons]} for text, buttons in rows]
        for title, rows in sections.items()
    }


def outline(player: Player, rooms: dict[str, object]) -> object:
    """A value that is quick to make, and changes with whatever others can change of the player's page.

    `rooms` keeps each room's part, for the other players in it.
    """
    if episode := player.episode:
        return episode.name, episode.recording.round, episode.is_waiting(player.seat), episode.clock
    table = player.table and player.table.name
    if not player.visit:
        return (table,)
    town, name = player.server.town, player.visit.player
    if (room := town.room_of(name)) not in rooms:
        here = islice(presence.present(player.server, room), presence.CROWD + 2)
        rooms[room] = town.items_at(Place("room", room)), list(map(presence.shown_name, here))
    return table, town.content, room, rooms[room], town.items_at(Place("player", name))
