"""What all the players of one server share."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from middleham.briefs import Brief
from middleham.records import Entry
from middleham.signals import Signal, Subjects
from middleham.speech import Context, Reading
from runtime.credentials import Admins
from runtime.limits import RateLimiter
from runtime.live_episode import PlayerT
from runtime.return_tokens import ReturnTokens
from runtime.tables import Table
from runtime.trading import PlayedFours
from runtime.unfinished_episodes import UnfinishedEpisodes
from typeclasses.database_town import DatabaseTown
from world.open_town.visit import Visit
from world.sources import Sources

Found = TypeVar("Found")


class Verdict(NamedTuple, Generic[Found]):
    """With nothing `found`, the judge failed. Its calls were paid for all the same."""

    found: Found | None
    calls: list[Entry]


class Judge(NamedTuple):
    """`ask` serves the released rule sets, whose records keep the `name`, and `read` serves open speech."""

    name: str
    ask: Callable[[str, str, Subjects | None], Awaitable[Verdict[Signal]]]
    read: Callable[[str, Context], Awaitable[Verdict[list[Reading]]]]
    is_paid: bool = False
    # Called when a player comes into the open town, where they will soon speak.
    prepare: Callable[[], None] = lambda: None
    # The name of what does the `read`ing, where that is not `name`.
    reader: str = ""

    def name_for(self, brief: Brief) -> str | None:
        return brief.judge and ((brief.judge == "speech" and self.reader) or self.name)


@dataclass
class ServerState(Generic[PlayerT]):
    """`secret` seeds the open town's plots, and `token` is known to a private server's owner.

    `visitors` are the logged-in players, by name, and `tables` those that have not started.
    `pages` are the play pages' connections, in the order of their turns for an update.
    """

    town: DatabaseTown
    secret: str
    judge: Judge
    records: Path
    token: str | None
    sources: Sources
    rates: RateLimiter
    unfinished: UnfinishedEpisodes[PlayerT]
    tokens: ReturnTokens[PlayerT]
    admins: Admins
    era: int
    visitors: dict[str, PlayerT] = field(default_factory=dict)
    # The same players, by their characters' ids.
    by_character: dict[int, PlayerT] = field(default_factory=dict)
    # For each account that has logged in to this Server: its password's length, and a keyed hash of it.
    password_marks: dict[str, tuple[int, bytes]] = field(default_factory=dict)
    tables: dict[str, Table[PlayerT]] = field(default_factory=dict)
    pages: dict[PlayerT, None] = field(default_factory=dict)
    played_fours: dict[str, PlayedFours] = field(default_factory=dict)
    # When each of the town's things that is not in its place was first missed.
    strayed_at: dict[str, float] = field(default_factory=dict)
    # After a failure of the database, and until it has been read again: the visits whose turn failed.
    out_of_step: list[Visit] | None = None
