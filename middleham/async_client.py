"""The client for asyncio."""

import asyncio
from collections import deque
from collections.abc import Coroutine, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, Self, TypeVar

from middleham.accounts import check_account_name, log_in
from middleham.briefs import Brief, Level
from middleham.connection import Connection, Disconnected, Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.forks import ask_for_fork, record_to_fork
from middleham.observation import Observation, is_waiting, seat_of
from middleham.places import new_record_name, records_folder
from middleham.private_server import PrivateServer, StrPath
from middleham.records import Record, Seat, parse_record
from middleham.setups import Case, start_line
from middleham.suite_requests import ask_for_suite
from middleham.wire import WAIT_LINE, Address

Result = TypeVar("Result")

_LEAVE_SECONDS = 10
_KEPT_NOTICES = 200


class AsyncClient:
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
        if server is not None and not isinstance(server, str | PrivateServer):
            raise BadInput(f"server is 'HOST:PORT' or a PrivateServer, not {server!r:.60}")
        if server is not None and (corpus or scenario):
            raise BadInput("a corpus or a scenario is chosen by whoever starts the server")
        if account is not None:
            check_account_name(account)
            if not isinstance(server, str):
                raise BadInput("an account is on a hosted server: give its 'HOST:PORT'")
        self._address = Address.parse(server) if isinstance(server, str) else None
        self._private = server if isinstance(server, PrivateServer) else None
        self._starts_own = server is None
        self._content = {"corpus": corpus, "scenario": scenario}
        self._name, self._account = name, account
        self._records = None if records is False else records_folder(records)
        self._timeout = timeout
        self._connection: Connection | None = None
        self._in_episode = False
        self._briefs: list[dict[str, Any]] = []
        self._notices: deque[str] = deque(maxlen=_KEPT_NOTICES)
        self._news = asyncio.Event()
        self._one_at_a_time = asyncio.Lock()
        self._under_way: set[asyncio.Task[Any]] = set()

    async def __aenter__(self) -> Self:
        try:
            await self._whole(self._connected())
        except BaseException:
            await self.close()
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def reset(
        self,
        objective: str | Case | None = None,
        *,
        rules: str | None = None,
        seed: int | None = None,
        contact: str | None = None,
        **options: str | int | None,
    ) -> Observation:
        """Starts an episode, by its objective or as one of a suite's. An unfinished one is left first.

        `options` are any others that its rule set takes, such as `seat`. The house fills the other seats.
        """
        setup = objective.start if isinstance(objective, Case) else {"objective": objective}
        given = {"rules": rules, "seed": seed, "contact": contact, **options}
        setup = setup | {name: value for name, value in given.items() if value is not None}
        return await self._whole(self._start(setup))

    async def fork(
        self, record: Record | StrPath, turn: int | None = None, seat: Seat | None = None
    ) -> Observation:
        """Starts a practice copy of a record's episode, after that many turns. It needs a private server."""
        return await self._whole(self._fork(record_to_fork(record), turn, seat))

    async def step(self, line: str) -> Observation:
        """Types one line, as a person would, in an episode or outside one."""
        if not isinstance(line, str):
            raise BadInput(f"a step is a line of text, such as 'go north', not {type(line).__name__}")
        return await self._whole(self._type(line))

    async def listen(self, seconds: float) -> tuple[str, ...]:
        """Waits at most this long for news in the open town, such as another player's speech."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._news.wait(), seconds)
        return self._take_notices()

    async def wait(self) -> Observation:
        """At a table: returns when it is this player's move, or the game is over, with all that is unread."""
        while True:
            seen = await self.step(WAIT_LINE)
            if seen.error not in (None, "interrupted") or not is_waiting(seen.state):
                return seen
            self._notices.extendleft(reversed(seen.notices))

    async def rule_sets(self) -> dict[str, Brief]:
        """The brief of each game that the server has, by name."""
        return {brief["name"]: Brief.from_json(brief) for brief in await self._ask("rules")}

    async def suite(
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
        options = {"seeds": seeds, "repeats": repeats, "transpose": transpose}
        return await ask_for_suite(self._ask, name, split, salt, objectives, levels, **options)

    async def close(self) -> None:
        """Leaves an unfinished episode, saving its record, and stops the client's own server."""
        try:
            with suppress(TimeoutError, Disconnected):
                await asyncio.wait_for(self._whole(self._leave()), _LEAVE_SECONDS)
        finally:
            for task in self._under_way:
                task.cancel()
            self._hang_up()
            if self._starts_own and self._private:
                server, self._private = self._private, None
                await asyncio.to_thread(server.close)

    async def _ask(self, question: str, **details: Any) -> Any:
        """What only the game knows."""

        async def ask() -> Any:
            connection = await self._connected()
            return await self._in_time(connection.answer(question, **details))

        return await self._whole(ask())

    async def _whole(self, work: Coroutine[Any, Any, Result]) -> Result:
        """Work goes on if its caller is cancelled, since the reply may bring a record."""

        async def in_turn() -> Result:
            async with self._one_at_a_time:
                return await work

        def forget(task: "asyncio.Task[Result]") -> None:
            self._under_way.discard(task)
            work.close()
            if not task.cancelled():
                task.exception()

        task = asyncio.create_task(in_turn())
        self._under_way.add(task)
        task.add_done_callback(forget)
        return await asyncio.shield(task)

    async def _connected(self) -> Connection:
        """Connects when first used, and again after `quit` or a lost connection."""
        if self._connection is None:
            if self._starts_own and (self._private is None or self._private._has_died()):
                self._private = await asyncio.to_thread(PrivateServer, **self._content)
            if self._private:
                connection = await self._private._connect()
            else:
                assert self._address
                connection = await Connection.open(self._address)
            try:
                await self._in_time(
                    connection.hello(self._name, self._private.token if self._private else None)
                )
                if self._account:
                    reply = await self._in_time(log_in(connection, self._account))
                    self._in_episode = reply.state["place"] == "episode"
            except BaseException:
                connection.close()
                raise
            connection.on_notice = self._hear
            self._connection = connection
        return self._connection

    async def _start(self, setup: dict[str, Any]) -> Observation:
        # An episode that went with its connection is no reason not to start the next.
        with suppress(Disconnected):
            await self._leave()
        connection = await self._connected()
        # Logging in may have led back to one.
        await self._leave()
        if not setup["objective"]:
            own = self._private and "rules" not in setup and self._private._objective
            setup["objective"] = own or await self._usual_objective(connection, setup.get("rules"))
        if not isinstance(setup["objective"], str):
            raise BadInput(
                f"an objective is a name, not {setup['objective']!r:.60}: a seed is given as seed="
            )
        opening = await self._type(start_line(setup))
        if opening.error:
            raise (BadInput if opening.error == "refused" else MiddlehamError)(opening.text)
        return opening

    async def _fork(self, record: str, turn: int | None, seat: Seat | None) -> Observation:
        with suppress(Disconnected):
            await self._leave()
        reply = await self._in_time(ask_for_fork(await self._connected(), record, turn, seat))
        del reply.state["answer"]
        self._in_episode = reply.state["place"] == "episode"
        return await self._observed(reply)

    async def _usual_objective(self, connection: Connection, rules: str | None) -> str:
        briefs = self._briefs = self._briefs or await self._in_time(connection.answer("rules"))
        # For rules that it lacks, the server's refusal says which it has.
        brief = next((brief for brief in briefs if brief["name"] == rules), briefs[0])
        return str(next(iter(brief["objectives"])))

    async def _leave(self) -> None:
        if self._in_episode:
            await self._type("episode leave")

    async def _type(self, line: str) -> Observation:
        connection = await self._connected()
        reply = await self._in_time(connection.send(line))
        self._in_episode = reply.state.get("place") == "episode"
        if reply.state.get("closing"):
            self._hang_up()
        return replace(await self._observed(reply), notices=self._take_notices())

    async def _observed(self, reply: Reply) -> Observation:
        if "record" not in reply.state:
            return Observation.of(reply.text, reply.state)
        record, path = parse_record(reply.state["record"], "the server's record"), None
        if self._records:
            path = self._records / new_record_name()
            await asyncio.to_thread(self._records.mkdir, parents=True, exist_ok=True)
            await asyncio.to_thread(record.save, path)
        end = record.end_of(seat_of(reply.state))
        return replace(Observation.of(reply.text, reply.state, end), record=path)

    async def _in_time(self, waiting: Coroutine[Any, Any, Result]) -> Result:
        try:
            async with asyncio.timeout(self._timeout):
                return await waiting
        except TimeoutError:
            self._hang_up()
            raise Disconnected(f"the server gave no reply in {self._timeout:g} s") from None
        except Disconnected:
            self._hang_up()
            raise

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection, self._in_episode, self._briefs = None, False, []

    def _hear(self, notice: str) -> None:
        self._notices.append(notice)
        self._news.set()

    def _take_notices(self) -> tuple[str, ...]:
        notices = tuple(self._notices)
        self._notices.clear()
        self._news.clear()
        return notices
