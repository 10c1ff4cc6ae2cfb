"""What the play page draws besides a reply's state. It is all text that the player could ask for."""

from typing import TYPE_CHECKING, Any

from runtime.explored_rooms import explored
from world.classic.episode import AIMS
from world.intrigue.loading import middleham_scenario
from world.open_town.club import CLUB

if TYPE_CHECKING:
    from runtime.player import Player


def page_state(player: "Player") -> dict[str, Any]:
    visit = None if player.episode else player.visit
    return {
        "map": explored(player).to_json(),
        "offers": _offers(player) if visit else {},
        "band": visit is not None and visit.town.room_of(visit.player) == CLUB,
    }


def _offers(player: "Player") -> dict[str, list[dict[str, str]]]:
    """The episodes that there are to play, by heading."""
    intrigues = (player.server.scenario or middleham_scenario()).objectives
    aims = {"intrigue": {key: objective.aim for key, objective in intrigues.items()}, "classic": AIMS}
    return {
        f"{rules.capitalize()} rules": [
            {"label": key.replace("_", " "), "line": f"episode start {key} rules={rules}", "aim": aim}
            for key, aim in objectives.items()
        ]
        for rules, objectives in aims.items()
    }
