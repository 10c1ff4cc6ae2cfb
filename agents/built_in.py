"""Built-in players, which play in runs and fill a table's empty seats."""

import pkgutil
from typing import Protocol

from middleham.connection import Reply
from world.contract import RuleSet


class BuiltInPlayer(Protocol):
    """Plays one seat of one episode, from what a player in that seat reads and nothing else.

    One that takes over a seat in mid-game gets all that the seat has read in its first reply.
    """

    def move(self, reply: Reply) -> str:
        """The next line to type."""


def built_in_player(rules: RuleSet, name: str, objective: str, seed: str) -> BuiltInPlayer:
    """`seed` is for the player's own choices."""
    player: BuiltInPlayer = pkgutil.resolve_name(rules.players[name])(objective, seed)
    return player
