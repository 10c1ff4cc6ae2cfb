"""The chat environment for asyncio. `docs/training.md` is the manual."""

import asyncio
import copy
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from middleham.briefs import Level
from middleham.chat import ChatSettings, Exchange, check_mode
from middleham.chat_seat import ChatSeat, Terms
from middleham.chat_server import ChatServer, brief_of
from middleham.chat_steps import Step, call_of
from middleham.connection import Connection, Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.forks import ask_for_fork, record_to_fork
from middleham.places import new_record_name, records_folder
from middleham.private_server import PrivateServer, StrPath
from middleham.records import Entry, Record, Seat
from middleham.setups import Case, start_line
from middleham.suite_requests import ask_for_suite


class AsyncChatEnv:
    """One seat of one rule set: messages in, a reply out. The house fills any other seats.

    `reward` is `success` or one of the game's scores. With `progress`, each step pays the change in it.
    `mode`, `prompt`, `history` and `free_commands` are as in a plan. `records` is a folder to save in.
    `failures` counts, by kind, the replies that held no move and the episodes that were `unfinished`.
    """

    def __init__(
        self,
        rules: str = "classic",
        *,
        mode: str = "prompt",
        reward: str | None = None,
        progress: bool = False,
        server: str | PrivateServer | None = None,
        name: str = "chat",
        records: StrPath | None = None,
        prompt: str | None = None,
        history: int | None = None,
        free_commands: bool = False,
        corpus: StrPath | None = None,
        scenario: StrPath | None = None,
        timeout: float = 300,
    ) -> None:
        self._rules, self._name = rules, name
        self._asking = (check_mode(mode), prompt, history, free_commands)
        self._paying = (reward, progress)
        self._server = ChatServer(server, corpus, scenario, timeout)
        self._records = records_folder(records) if records else None
        self._terms: Terms | None = None
        self._begin_life()

    def _begin_life(self) -> None:
        """Sets all that a fork does not share."""
        self.failures = Counter[str]()
        self.last: Step | None = None
        self._connection: Connection | None = None
        self._seat: ChatSeat | None = None
        self._one_at_a_time = asyncio.Lock()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def cases(
        self,
        split: str = "train",
        seeds: int | None = None,
        *,
        salt: str | None = None,
        objectives: Sequence[str] | None = None,
        levels: Level | Sequence[Level] | None = None,
        repeats: int | None = None,
    ) -> list[Case]:
        """The episodes that `middleham bench` plays with these options."""
        async with self._connected() as (connection, _):
            return await ask_for_suite(
                connection.answer, self._rules, split, salt, objectives, levels, seeds=seeds, repeats=repeats
            )

    async def reset(self, case: Case | None = None, **options: str | int | None) -> Step:
        """Starts that case. `options` are those of `episode start`, such as `seed` or `level`."""
        if case is not None and not isinstance(case, Case):
            raise BadInput(f"reset takes one of `cases`, not {case!r:.40}: a seed is given as seed=")
        async with self._connected() as (connection, terms):
            setup: Entry = {"rules": self._rules, "objective": next(iter(terms.brief.objectives))}
            setup |= case.start if case else {}
            setup |= {name: value for name, value in options.items() if value is not None}
            if setup["rules"] != self._rules:
                raise BadInput(f"this environment plays {self._rules}, and not {setup['rules']!s:.40}")
            await self._leave()
            reply = await connection.send(start_line(setup))
            if reply.error:
                raise (BadInput if reply.error == "refused" else MiddlehamError)(reply.text)
            return await self._sit(ChatSeat(connection, terms), reply)

    async def reset_to(
        self, record: Record | StrPath, turn: int | None = None, seat: Seat | None = None
    ) -> Step:
        """Starts a copy of a record's episode, as it stood after that many turns. It is practice."""
        text = record_to_fork(record)
        async with self._connected() as (connection, terms):
            await self._leave()
            chat = {"rules": self._rules, **terms.settings.options(), "mode": terms.settings.mode}
            reply = await ask_for_fork(connection, text, turn, seat, chat=chat)
            past = [Exchange(*exchange) for exchange in reply.state["answer"]["past"]]
            return await self._sit(ChatSeat(connection, terms, past), reply)

    async def step(self, reply: Any, *, cut_off: bool = False) -> Step:
        """`reply` is the model's text, or its whole message. If `cut_off`, it reached its token limit."""
        call = call_of(reply, cut_off)
        async with self._playing() as seat:
            await seat.answer(call)
            return await self._stepped(seat)

    async def finish(self) -> Step:
        """For a rollout that stops early: plays the game's idle move to the end, and counts `unfinished`."""
        async with self._playing() as seat:
            await seat.give_up()
            self.failures["unfinished"] += 1
            return await self._stepped(seat)

    async def fork(self, turn: int | None = None) -> Self:
        """Another environment, in a copy of this episode as it stands, or stood after that many turns."""
        twin = copy.copy(self)
        twin._begin_life()
        try:
            async with self._one_at_a_time:
                if not self._seat:
                    raise MiddlehamError("there is no episode to fork: call reset")
                async with twin._connected() as (connection, _):
                    await twin._sit(*await self._seat.fork(connection, turn))
        except BaseException:
            twin._hang_up()
            raise
        return twin

    async def close(self) -> None:
        """Leaves an unfinished episode, which gets no record."""
        async with self._one_at_a_time:
            with suppress(MiddlehamError):
                async with self._server.in_time(self._hang_up):
                    await self._leave()
            self._hang_up()

    @asynccontextmanager
    async def _connected(self) -> AsyncIterator[tuple[Connection, Terms]]:
        """Connects when first used, and again after a lost connection."""
        async with self._one_at_a_time:
            if not (self._connection and self._connection.is_open):
                self._connection = await self._server.connect(self._name)
            async with self._server.in_time(self._hang_up):
                if not self._terms:
                    brief = await brief_of(self._rules, self._connection)
                    settings = ChatSettings.of(brief, *self._asking)
                    self._terms = Terms.of(brief, settings, *self._paying, self._name)
                yield self._connection, self._terms

    @asynccontextmanager
    async def _playing(self) -> AsyncIterator[ChatSeat]:
        async with self._one_at_a_time:
            if not self._seat or self._seat.is_over:
                raise MiddlehamError("there is no episode under way: call reset")
            async with self._server.in_time(self._hang_up):
                yield self._seat

    async def _sit(self, seat: ChatSeat, reply: Reply) -> Step:
        self._seat = seat
        await seat.hear(reply)
        return await self._stepped(seat, pays=False)

    async def _stepped(self, seat: ChatSeat, pays: bool = True) -> Step:
        await seat.wait()
        step = self.last = await seat.step(pays or seat.is_over)
        if step.failure:
            self.failures[step.failure] += 1
        if step.record and self._records:
            await asyncio.to_thread(step.record.save, self._records / new_record_name())
        return step

    async def _leave(self) -> None:
        seat, self._seat = self._seat, None
        if seat and not seat.is_over and seat.connection.is_open:
            await seat.connection.send("episode leave")

    def _hang_up(self) -> None:
        if self._connection:
            self._connection.close()
        self._connection = self._seat = None
