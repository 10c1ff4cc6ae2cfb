"""The blocking client: `AsyncClient` on a loop of its own, so that it also works inside a running one."""

import asyncio
import os
import threading
import weakref
from collections.abc import Coroutine, Sequence
from functools import cache
from typing import Any, Literal, Self

from middleham.async_client import AsyncClient, Result
from middleham.briefs import Brief
from middleham.errors import MiddlehamError
from middleham.observation import Observation
from middleham.private_server import PrivateServer, StrPath
from middleham.setups import Case


class Client:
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
        self._process: int | None = None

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
    ) -> list[Case]:
        """The episodes that `middleham bench` plays with these options. It needs a private server."""
        return self._wait(
            self._client.suite(name, seeds=seeds, repeats=repeats, objectives=objectives, transpose=transpose)
        )

    def close(self) -> None:
        """Leaves an unfinished episode, saving its record, and stops the client's own server."""
        if self._process == os.getpid():
            self._wait(self._client.close())

    def _wait(self, work: Coroutine[Any, Any, Result]) -> Result:
        if self._process is None:
            self._process = os.getpid()
            # As when a notebook's cell is run again. At exit it is too late, and servers stop anyway.
            weakref.finalize(self, _close_soon, self._client, self._process).atexit = False
        if self._process != os.getpid():
            work.close()
            raise MiddlehamError("a client can't be used after a fork: make one in each process")
        future = asyncio.run_coroutine_threadsafe(work, _loop(self._process))
        try:
            return future.result()
        finally:
            future.cancel()


def _close_soon(client: AsyncClient, process: int) -> None:
    if process == os.getpid():
        asyncio.run_coroutine_threadsafe(client.close(), _loop(process))


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a fork takes no thread with it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="middleham", daemon=True).start()
    return loop
