"""Every seat of one table as a chat, for self-play and for several policies at once."""

from collections.abc import Mapping
from typing import Any

from middleham.chat_seat import ChatSeat, Terms
from middleham.chat_server import ChatServer
from middleham.chat_steps import Step, call_of
from middleham.connection import Connection, Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.observation import has_ended, is_waiting
from middleham.records import Entry, Record, Seat
from middleham.setups import table_line
from middleham.wire import WAIT_LINE


class ChatTable:
    """A seat that waits for others has a step with no messages. `record` is the last finished game's."""

    def __init__(self, server: ChatServer, terms: Terms, seats: tuple[Seat, ...]) -> None:
        self._server, self._terms, self._names = server, terms, seats
        self._seats: dict[Seat, ChatSeat] = {}
        self._connections: dict[Seat, Connection] = {}
        self.record: Record | None = None

    async def reset(self, setup: Entry) -> dict[Seat, Step]:
        # Hanging up ends an unfinished table.
        if self._seats or not all(connection.is_open for connection in self._connections.values()):
            await self.close()
        for name in self._names:
            if name not in self._connections:
                self._connections[name] = await self._server.connect(self._terms.name)
        async with self._server.in_time(self._hang_up):
            (first, opener), *joiners = self._connections.items()
            table = (await _accepted(opener, table_line(setup | {"seat": first}))).state["table"]
            self._seats = {name: ChatSeat(own, self._terms) for name, own in self._connections.items()}
            for name, joiner in joiners:
                self._seats[name].reply = await _accepted(joiner, f"table join {table} seat={name}")
            await self._seats[first].hear(await _accepted(opener, "table start"))
            return await self._steps(pays=False)

    async def step(self, replies: Mapping[Seat, Any]) -> dict[Seat, Step]:
        """It needs a reply for each seat that has a request. Any others are passed over."""
        if not self._seats:
            raise MiddlehamError("there is no episode under way: call reset")
        movers = [name for name, seat in self._seats.items() if seat.request]
        if lacking := [name for name in movers if name not in replies]:
            raise BadInput(f"this step needs an action for {' and '.join(lacking)}")
        calls = {name: call_of(replies[name], cut_off=False) for name in movers}
        async with self._server.in_time(self._hang_up):
            for name, call in calls.items():
                await self._seats[name].answer(call)
            return await self._steps(pays=True)

    async def close(self) -> None:
        self._hang_up()

    async def _steps(self, pays: bool) -> dict[Seat, Step]:
        # A seat's own fallback may end a round, and with it the waiting of those that were asked before.
        while any([await _caught_up(seat) for seat in self._seats.values() if seat.is_waiting]):
            pass
        steps = {name: await seat.step(pays) for name, seat in self._seats.items()}
        if record := next(iter(steps.values())).record:
            for seat in self._seats.values():
                seat.add_calls(record)
            self.record, self._seats = record, {}
        return steps

    def _hang_up(self) -> None:
        for connection in self._connections.values():
            connection.close()
        self._connections, self._seats = {}, {}


async def _accepted(connection: Connection, line: str) -> Reply:
    reply = await connection.send(line)
    if reply.error:
        raise BadInput(reply.text)
    return reply


async def _caught_up(seat: ChatSeat) -> bool:
    """Whether its wait is over. An empty line tells that at once, where `table wait` would block."""
    reply = await seat.connection.send("")
    if is_waiting(reply.state):
        return False
    await seat.hear(reply if has_ended(reply.state) else await seat.connection.send(WAIT_LINE))
    return True
