"""What the play page draws besides a reply's state. It is all text that the player could ask for."""

from typing import TYPE_CHECKING, Any

from commands.exploring import explored
from world.classic.episode import AIMS
from world.club import CLUB
from world.intrigue.loading import middleham_scenario

if TYPE_CHECKING:
    from commands.player import Player


def page_state(player: "Player") -> dict[str, Any]:
    return {"map": explored(player).to_json(), "offers": _offers(player)}


def _offers(player: "Player") -> dict[str, list[dict[str, str]]]:
    """What there is to play from here, by heading."""
    if player.episode or not player.visit:
        return {}
    if player.visit.town.room_of(player.visit.player) == CLUB:
        return {"The band": [{"label": line, "line": line, "aim": ""} for line in ("sit in", "leaderboard")]}
    intrigues = (player.venue.scenario or middleham_scenario()).objectives
    aims = {"intrigue": {key: objective.aim for key, objective in intrigues.items()}, "classic": AIMS}
    return {
        f"Play {rules}": [
            {"label": key.replace("_", " "), "line": f"episode start {key} rules={rules}", "aim": aim}
            for key, aim in objectives.items()
        ]
        for rules, objectives in aims.items()
    }
