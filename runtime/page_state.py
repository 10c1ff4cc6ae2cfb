"""What the play page draws besides a reply's state. It is all text that the player could ask for."""

from dataclasses import asdict
from typing import Any

from runtime.episode_options import offers
from runtime.explored_rooms import explored
from runtime.player import Player
from world.open_town.club import CLUB


def page_state(player: Player) -> dict[str, Any]:
    visit = None if player.episode else player.visit
    games = offers(player.server.sources) if visit else {}
    return {
        "map": explored(player).to_json(),
        "offers": {f"{rules.capitalize()} rules": lines for rules, lines in games.items()},
        "band": visit is not None and visit.town.room_of(visit.player) == CLUB,
        "controls": asdict(player.episode.brief.controls) if player.episode else None,
    }
