"""Remembers where a player has been, for their map."""

from runtime.player import Player
from typeclasses.objects import Character
from world.town.room_map import RoomMap


def note_room(player: Player) -> None:
    if player.visit and not player.episode:
        town, name = player.server.town, player.visit.player
        body, room = town.character(name), town.room_of(name)
        if room not in (rooms := _rooms_seen(body)):
            body.keep("explored", " ".join([*rooms, room]))


def _rooms_seen(body: Character) -> list[str]:
    return (body.recall("explored") or "").split()


def explored(player: Player) -> RoomMap:
    if player.episode and not player.episode.on_stage:
        return player.episode.game.room_map(player.seat)
    if player.visit:
        town, name = player.server.town, player.visit.player
        scenes = {key: player.visit.town.scene(key) for key in town.rooms}
        return RoomMap(scenes, _rooms_seen(town.character(name)), town.room_of(name), winding=True)
    return RoomMap({}, set(), None)
