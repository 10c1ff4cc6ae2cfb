"""The blocking client: `AsyncClient` on a loop of its own, so that it also works inside a running one."""

import asyncio
from collections.abc import Sequence
from typing import Literal, Self

from middleham.async_client import AsyncClient
from middleham.blocking import Blocking
from middleham.briefs import Brief, Level
from middleham.observation import Observation
from middleham.private_server import PrivateServer, StrPath
from middleham.records import Record, Seat
from middleham.setups import Case


class Client(Blocking):
    """One player. `server` is `"HOST:PORT"` or a `PrivateServer`. Without it, the client starts its own.

    `name` is the agent's name in records, which are saved in the folder `records`, unless that is False.
    `corpus` and `scenario` are for the client's own server. `timeout` is the seconds to wait for one reply.
    `account` is one to play under at `HOST:PORT`. Its password is `$MIDDLEHAM_PASSWORD`, or made up and kept.
    """

    def __init__(
        self,
        server: str | PrivateServer | None = None,
        *,
        name: str = "python",
        records: StrPath | Literal[False] | None = None,
        corpus: StrPath | None = None,
        scenario: StrPath | None = None,
        timeout: float = 300,
        account: str | None = None,
    ) -> None:
        self._client = AsyncClient(
            server,
            name=name,
            records=records,
            corpus=corpus,
            scenario=scenario,
            timeout=timeout,
            account=account,
        )
        super().__init__(self._client.close)

    def __enter__(self) -> Self:
        self._wait(self._client.__aenter__())
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def reset(
        self,
        objective: str | Case | None = None,
        *,
        rules: str | None = None,
        seed: int | None = None,
        contact: str | None = None,
        **options: str | int | None,
    ) -> Observation:
        """Starts an episode, by its objective or as one of a suite's. An unfinished one is left first."""
        return self._wait(self._client.reset(objective, rules=rules, seed=seed, contact=contact, **options))

    def fork(
        self, record: Record | StrPath, turn: int | None = None, seat: Seat | None = None
    ) -> Observation:
        """Starts a practice copy of a record's episode, after that many turns. It needs a private server."""
        return self._wait(self._client.fork(record, turn, seat))

    def step(self, line: str) -> Observation:
        """Types one line, as a person would, in an episode or outside one."""
        return self._wait(self._client.step(line))

    def listen(self, seconds: float) -> tuple[str, ...]:
        """Waits at most this long for news in the open town, such as another player's speech."""
        return self._wait(self._client.listen(seconds))

    def wait(self) -> Observation:
        """At a table: returns when it is this player's move, or the game is over, with all that is unread."""
        return self._wait(self._client.wait())

    def rule_sets(self) -> dict[str, Brief]:
        """The brief of each game that the server has, by name."""
        return self._wait(self._client.rule_sets())

    def suite(
        self,
        name: str,
        *,
        seeds: int | None = None,
        repeats: int | None = None,
        objectives: Sequence[str] | None = None,
        transpose: bool = False,
        levels: Level | Sequence[Level] | None = None,
        split: str | None = None,
        salt: str | None = None,
    ) -> list[Case]:
        """The episodes that `middleham bench` plays with these options. It needs a private server."""
        return self._wait(
            self._client.suite(
                name,
                seeds=seeds,
                repeats=repeats,
                objectives=objectives,
                transpose=transpose,
                levels=levels,
                split=split,
                salt=salt,
            )
        )

    def close(self) -> None:
        """Leaves an unfinished episode, saving its record, and stops the client's own server."""
        self._close_here()


def step_together(moves: Sequence[tuple[Client, str]]) -> list[Observation | BaseException]:
    """Each client's reply to its line, or its failure. On a private server the lines travel as one batch."""

    async def step_all() -> list[Observation | BaseException]:
        return await asyncio.gather(*(one._client.step(line) for one, line in moves), return_exceptions=True)

    return moves[0][0]._wait(step_all()) if moves else []
