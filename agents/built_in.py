"""Built-in players, which play in runs and fill a table's empty seats."""

import pkgutil
from collections.abc import Sequence
from typing import Protocol, runtime_checkable

from middleham.connection import Reply
from middleham.records import Seat
from world.contract import Deal, RuleSet


class BuiltInPlayer(Protocol):
    """Plays one seat of one episode, from what a player in that seat reads and nothing else.

    One that takes over a seat in mid-game gets all that the seat has read in its first reply.
    """

    def move(self, reply: Reply) -> str:
        """The next line to type."""


@runtime_checkable
class CatchesUp(Protocol):
    """A house player that a fork can bring to its place sooner than by asking for each move again."""

    def catch_up(self, texts: Sequence[str]) -> None:
        """Becomes as if it had moved on each of these texts in turn."""


def built_in_player(rules: RuleSet, name: str, objective: str, seed: str) -> BuiltInPlayer:
    """`seed` is for the player's own choices."""
    player: BuiltInPlayer = pkgutil.resolve_name(rules.players[name])(objective, seed)
    return player


def house_player(rules: RuleSet, deal: Deal, seat: Seat, spare_seed: str) -> BuiltInPlayer:
    """`spare_seed` is for a deal that has none."""
    seed = f"{deal.get('seed', spare_seed)} {seat}"
    return built_in_player(rules, rules.default_players[0], deal["objective"], seed)
