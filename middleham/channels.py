"""A private server's owner plays many episodes over one socket, so that their lines travel together."""

import asyncio
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

from middleham import fast_json, telnet, wire
from middleham.connection import Connection, Reply

# Large enough for any number of lines, and far below what the server takes in one message.
_BATCH_BYTES = 100_000

# Weak, so that the socket of a loop that ended with channels open is closed in the end.
_sockets = WeakValueDictionary[tuple[asyncio.AbstractEventLoop, wire.Address, str], "_SharedSocket"]()


async def open_channel(address: wire.Address, token: str) -> Connection:
    """A connection like any other, but with no greeting. Those of one event loop share a socket."""
    key = (asyncio.get_running_loop(), address, token)
    socket = _sockets.get(key) or _sockets.setdefault(key, _SharedSocket(*key))
    channel = _Channel(address, socket)
    try:
        await asyncio.shield(socket.opened)
    except BaseException:
        channel.close()
        raise
    socket.post(channel.number, "open")
    return channel


class _Channel(Connection):
    def __init__(self, address: wire.Address, socket: "_SharedSocket") -> None:
        super().__init__(address)
        self._socket, self.number = socket, socket.add(self)

    def close(self) -> None:
        self.inbox.end()
        self._socket.remove(self.number)

    def _send_line(self, line: str) -> None:
        # One character too many is enough for the refusal.
        self._socket.post(self.number, "text", line[: wire.MAX_LINE + 1])

    def _send_gmcp(self, name: str, body: dict[str, Any]) -> None:
        self._socket.post(self.number, name, body)


class _SharedSocket:
    """What is posted in one turn of the loop leaves in one write. It closes with its last channel."""

    def __init__(self, loop: asyncio.AbstractEventLoop, address: wire.Address, token: str) -> None:
        self._loop, self._key = loop, (loop, address, token)
        self._channels: dict[int, _Channel] = {}
        self._numbers = count(1)
        self._waiting = bytearray()
        self._carrier: Connection | None = None
        self.opened = loop.create_task(self._open(address, token))
        # Whoever waited for it may have been cancelled, and then nobody asks why it failed.
        self.opened.add_done_callback(lambda task: task.cancelled() or task.exception())

    async def _open(self, address: wire.Address, token: str) -> None:
        carrier = self._carrier = await Connection.open(address)
        await carrier.hello("channels", token)
        carrier.carry_batches(self._receive, self._end)

    def add(self, channel: _Channel) -> int:
        self._channels[number := next(self._numbers)] = channel
        return number

    def remove(self, number: int) -> None:
        self.post(number, "close")
        if self._channels.pop(number, None) and not self._channels:
            self._flush()
            self._end()

    def post(self, number: int, name: str, argument: Any = None) -> None:
        if number not in self._channels or not self.opened.done():
            return
        message = fast_json.dumps((number, name, argument))
        if len(message) > wire.MAX_OWNERS_MESSAGE - 2 * _BATCH_BYTES:
            # The server would hang up, on the others too.
            self._channels[number].close()
            return
        if not self._waiting:
            self._loop.call_soon(self._flush)
        self._waiting += b"," + message
        if len(self._waiting) > _BATCH_BYTES:
            self._flush()

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, bytearray()
        if waiting and self._carrier and self._carrier.is_open:
            self._carrier.write(telnet.gmcp(wire.BATCH, f"[{waiting[1:].decode()}]"))

    def _receive(self, batch: bytes) -> None:
        for number, name, text, body in fast_json.loads(batch):
            if not (channel := self._channels.get(number)):
                continue
            if name == wire.NOTICE:
                channel.on_notice(text)
            elif name == "close":
                channel.close()
            else:
                channel.inbox.put(name, Reply(text, body))

    def _end(self) -> None:
        if _sockets.get(self._key) is self:
            del _sockets[self._key]
        channels, self._channels = self._channels, {}
        for channel in channels.values():
            channel.inbox.end()
        self.opened.cancel()
        if carrier := self._carrier:
            self._carrier = None
            carrier.close()
