"""A program's telnet connection to a server: one line out, one framed reply back."""

import asyncio
import json
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Self

from middleham import telnet, wire
from middleham.errors import BadInput, MiddlehamError
from middleham.signals import Signal
from middleham.text import one_line, printable

GREETING_SECONDS = 20
_LARGEST_MESSAGE = 64 * 2**20

# Takes the listener's name and the message, and under the intrigue rules the subjects too.
AskJudge = Callable[..., Awaitable[Signal]]


class Disconnected(MiddlehamError):
    """The server could not be reached, or went away."""


@dataclass(frozen=True, slots=True)
class Reply:
    """The text that a person would read, without its prompt, and the state that came with it."""

    text: str
    state: dict[str, Any]

    @property
    def error(self) -> str | None:
        """Why the line was refused, such as `judge_failed`. A refused line spends no turn."""
        return self.state.get("error")


class _Frames(asyncio.Protocol):
    """Cuts what arrives into replies and judge requests. A message that is None means that no more come."""

    def __init__(self, on_notice: Callable[[str], None]) -> None:
        self.messages: asyncio.Queue[tuple[str, Reply] | None] = asyncio.Queue()
        self.ended = asyncio.Event()
        self._on_notice = on_notice
        self._decoder, self._text = telnet.Decoder(_LARGEST_MESSAGE), bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        try:
            for piece in self._decoder.feed(data):
                if isinstance(piece, bytes):
                    self._text += piece
                elif isinstance(piece, telnet.Subnegotiation) and piece.option == telnet.GMCP:
                    self._deliver(*telnet.read_gmcp(piece.payload))
        except telnet.Overflow:
            self._transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        self.end()

    def end(self) -> None:
        self.ended.set()
        self.messages.put_nowait(None)

    def _deliver(self, name: str, body: dict[str, Any]) -> None:
        if name == wire.JUDGE:
            self.messages.put_nowait((name, Reply("", body)))
        elif name in (wire.REPLY, wire.NOTICE):
            text = printable(self._text.decode(errors="replace"))
            self._text.clear()
            if name == wire.NOTICE:
                self._on_notice(text.strip("\n"))
            else:
                self.messages.put_nowait((name, Reply(text.rpartition("\n")[0].strip("\n"), body)))


class Connection:
    """Use `await Connection.open(address)`, as an async context manager or with `close`."""

    _transport: asyncio.Transport

    def __init__(self, address: wire.Address) -> None:
        self.address = address
        self.greeting = Reply("", {})
        self.on_notice: Callable[[str], None] = lambda text: None
        self._judge: AskJudge | None = None
        self._owed = 0
        self._frames = _Frames(lambda text: self.on_notice(text))

    @classmethod
    async def open(cls, address: wire.Address) -> Self:
        connection = cls(address)
        try:
            connecting = asyncio.get_running_loop().create_connection(lambda: connection._frames, *address)
            connection._transport, _ = await asyncio.wait_for(connecting, GREETING_SECONDS)
        except (OSError, UnicodeError) as error:
            raise Disconnected(f"can't connect to {address}: {_cause(error)}") from None
        connection._transport.write(telnet.negotiation(telnet.DO, telnet.GMCP))
        try:
            connection.greeting = await asyncio.wait_for(connection._reply(), GREETING_SECONDS)
        except BaseException as error:
            connection.close()
            if isinstance(error, TimeoutError):
                raise Disconnected(f"{address} answers, but not as a Middleham server does") from None
            raise
        return connection

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._frames.end()
        self._transport.close()

    async def closed(self) -> None:
        """Returns once the connection has ended."""
        await self._frames.ended.wait()

    async def hello(
        self, agent: str, token: str | None = None, judge: tuple[str, AskJudge] | None = None
    ) -> None:
        """Names the agent for its records. A server's owner adds its token, and may bring a named judge."""
        judge_name, self._judge = judge or (None, None)
        self._send_gmcp(wire.HELLO, {"agent": agent, "token": token, "judge": judge_name})
        reply = await self._reply()
        if reply.error:
            raise MiddlehamError(f"{self.address} refused: {reply.text}")

    async def ask(self, question: str, details: dict[str, Any]) -> Reply:
        """Anyone may ask for `rules`, and a private server's owner for more."""
        self._send_gmcp(wire.ASK, {"question": question, **details})
        return await self._reply()

    async def answer(self, question: str, **details: Any) -> Any:
        """The answer that `ask` gets. A refusal raises `BadInput`."""
        reply = await self.ask(question, details)
        if reply.error:
            raise BadInput(reply.text)
        return reply.state["answer"]

    async def send(self, line: str) -> Reply:
        """Types one line, whatever the text holds, and waits for its reply."""
        self._transport.write(one_line(line).encode() + b"\r\n")
        return await self._reply()

    async def _reply(self) -> Reply:
        # Replies to lines whose sender stopped waiting are passed over, so that later ones stay in step.
        self._owed += 1
        while message := await self._frames.messages.get():
            name, reply = message
            if name == wire.JUDGE:
                await self._answer_judge_request(reply.state)
                continue
            self._owed -= 1
            if not self._owed:
                return reply
        self._frames.end()
        raise Disconnected(f"the server at {self.address} closed the connection")

    async def _answer_judge_request(self, request: dict[str, Any]) -> None:
        answer = {}
        try:
            if self._judge and self._owed == 1:
                parts = (request[name] for name in ("npc", "message", "subjects") if name in request)
                answer = (await self._judge(*parts)).to_json()
        finally:
            # Without a signal the server refuses the line, and the turn is not spent.
            self._send_gmcp(wire.SIGNAL, answer)

    def _send_gmcp(self, name: str, body: dict[str, Any]) -> None:
        self._transport.write(telnet.gmcp(name, json.dumps(body)))


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
    return str(error)
