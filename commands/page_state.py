"""What the play page draws besides a reply's state. It is all text that the player could ask for."""

from typing import TYPE_CHECKING, Any

from commands.exploring import explored
from world.classic.episode import AIMS
from world.club import CLUB

if TYPE_CHECKING:
    from commands.player import Player


def page_state(player: "Player") -> dict[str, Any]:
    offers = {}
    if player.visit and not player.episode:
        if player.visit.town.room_of(player.visit.player) == CLUB:
            offers = {"sit in": "sit in", "leaderboard": "leaderboard"}
        else:
            offers = {objective: f"episode start {objective}" for objective in AIMS}
    return {
        "map": explored(player).to_json(),
        "offers": [{"label": label, "line": line} for label, line in offers.items()],
    }
