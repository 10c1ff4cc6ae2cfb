"""What all the players of one server share."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from jazz import Corpus
from middleham.records import Entry
from middleham.signals import Signal, Subjects
from runtime.credentials import Admins
from runtime.limits import RateLimiter
from runtime.unfinished_episodes import UnfinishedEpisodes
from typeclasses.database_town import DatabaseTown
from world.intrigue.scenario import Scenario

if TYPE_CHECKING:
    from runtime.player import Player


class Verdict(NamedTuple):
    """No signal means that the judge failed. Its calls were paid for all the same."""

    signal: Signal | None
    calls: list[Entry]


class Judge(NamedTuple):
    name: str
    ask: Callable[[str, str, Subjects | None], Awaitable[Verdict]]
    is_paid: bool = False


@dataclass
class ServerState:
    """`secret` seeds the open town's plots, and `token` is known to a private server's owner.

    A `scenario` stands in for Middleham in intrigue episodes. `visitors` are the logged-in players, by name.
    """

    town: DatabaseTown
    secret: str
    judge: Judge
    records: Path
    token: str | None
    corpus: Callable[[], Corpus]
    rates: RateLimiter
    unfinished: UnfinishedEpisodes
    admins: Admins
    era: int
    scenario: Scenario | None
    visitors: dict[str, "Player"] = field(default_factory=dict)

    def present(self, room: str) -> Iterator["Player"]:
        """The players who can see and be seen in a room. Those in an episode are elsewhere."""
        bodies = self.town.rooms[room].contents_get(content_type="character")
        players = (self.visitors.get(body.db_key) for body in bodies)
        return (player for player in players if player and (not player.episode or player.episode.on_stage))
