"""A program's telnet connection to a server: one line out, one framed reply back."""

import asyncio
import json
import os
import ssl
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from middleham import telnet, wire
from middleham.errors import BadInput, MiddlehamError
from middleham.signals import Signal
from middleham.speech import Context, Reading, context_from_json, readings_to_json
from middleham.text import one_line, printable

GREETING_SECONDS = 20
_LARGEST_MESSAGE = 64 * 2**20

# Takes the listener's name and the message, and under the intrigue rules the subjects too.
AskJudge = Callable[..., Awaitable[Signal]]


class OwnJudge(NamedTuple):
    """The judge that a server's owner brings. `ask` gives signals, and `read` reads open speech."""

    name: str
    ask: AskJudge
    read: Callable[[str, Context], Awaitable[list[Reading]]] | None = None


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


class Inbox:
    """The replies and judge requests that have come, for one reader."""

    def __init__(self) -> None:
        self.ended = asyncio.Event()
        self.messages: deque[tuple[str, Reply]] = deque()
        self._change: asyncio.Future[None] | None = None

    def put(self, name: str, reply: Reply) -> None:
        self.messages.append((name, reply))
        self._wake()

    def end(self) -> None:
        self.ended.set()
        self._wake()

    def change(self) -> "asyncio.Future[None]":
        """Done at the next message, or at the end."""
        self._change = asyncio.get_running_loop().create_future()
        return self._change

    def _wake(self) -> None:
        if self._change and not self._change.done():
            self._change.set_result(None)


class _Frames(asyncio.Protocol):
    """Cuts what arrives into replies, notices, judge requests and batches."""

    def __init__(self, inbox: Inbox, on_notice: Callable[[str], None]) -> None:
        self._inbox, self._on_notice = inbox, on_notice
        self.on_batch: Callable[[bytes], None] = lambda batch: None
        self.on_loss: Callable[[], None] = lambda: None
        self._decoder, self._text = telnet.Decoder(_LARGEST_MESSAGE), bytearray()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._transport = transport

    def data_received(self, data: bytes) -> None:
        try:
            for piece in self._decoder.feed(data):
                if isinstance(piece, bytes):
                    self._text += piece
                elif isinstance(piece, telnet.Subnegotiation) and piece.option == telnet.GMCP:
                    if piece.payload.startswith(wire.BATCH_START):
                        self.on_batch(piece.payload.removeprefix(wire.BATCH_START))
                    else:
                        self._deliver(*telnet.read_gmcp(piece.payload))
        except telnet.Overflow:
            self._transport.close()

    def connection_lost(self, error: Exception | None) -> None:
        self._inbox.end()
        self.on_loss()

    def _deliver(self, name: str, body: dict[str, Any]) -> None:
        if name == wire.JUDGE:
            self._inbox.put(name, Reply("", body))
        elif name in (wire.REPLY, wire.NOTICE):
            text = printable(self._text.decode(errors="replace"))
            self._text.clear()
            if name == wire.NOTICE:
                self._on_notice(text.strip("\n"))
            else:
                self._inbox.put(name, Reply(text.rpartition("\n")[0].strip("\n"), body))


class Connection:
    """Use `await Connection.open(address)`, as an async context manager or with `close`."""

    _transport: asyncio.Transport
    _frames: _Frames

    def __init__(self, address: wire.Address) -> None:
        self.address = address
        self.greeting = Reply("", {})
        self.on_notice: Callable[[str], None] = lambda text: None
        self._judge: OwnJudge | None = None
        self._owed = 0
        self.inbox = Inbox()

    @classmethod
    async def open(cls, address: wire.Address, tls: ssl.SSLContext | None = None) -> Self:
        connection = cls(address)
        connection._frames = _Frames(connection.inbox, lambda text: connection.on_notice(text))
        try:
            loop = asyncio.get_running_loop()
            connecting = loop.create_connection(lambda: connection._frames, *address, ssl=tls)
            connection._transport, _ = await asyncio.wait_for(connecting, GREETING_SECONDS)
        except (OSError, UnicodeError) as error:
            raise Disconnected(f"can't connect to {address}: {_cause(error)}") from None
        connection.write(telnet.negotiation(telnet.DO, telnet.GMCP))
        try:
            connection.greeting = await asyncio.wait_for(connection._reply(), GREETING_SECONDS)
        except BaseException as error:
            connection.close()
            if isinstance(error, TimeoutError):
                raise Disconnected(
                    f"{address} answers, but not as a Middleham server does. If it is one of "
                    "`middleham serve-training`, reach it with middleham.RemoteServer"
                ) from None
            raise
        return connection

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.inbox.end()
        self._transport.close()

    @property
    def is_open(self) -> bool:
        return not self.inbox.ended.is_set()

    async def closed(self) -> None:
        """Returns once the connection has ended."""
        await self.inbox.ended.wait()

    async def hello(
        self, agent: str, token: str | None = None, judge: OwnJudge | tuple[str, AskJudge] | None = None
    ) -> None:
        """Names the agent for its records. A server's owner adds its token, and may bring a named judge."""
        own = self._judge = OwnJudge(*judge) if judge else None
        reads = {"judge_reads": True} if own and own.read else {}
        self._send_gmcp(wire.HELLO, {"agent": agent, "token": token, "judge": own and own.name, **reads})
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
        self._send_line(one_line(line))
        return await self._reply()

    def write(self, data: bytes) -> None:
        self._transport.write(data)

    def carry_batches(self, on_batch: Callable[[bytes], None], on_loss: Callable[[], None]) -> None:
        """For the connection that `middleham.channels` shares."""
        self._frames.on_batch, self._frames.on_loss = on_batch, on_loss
        if not self.is_open:
            raise self._lost()

    async def _reply(self) -> Reply:
        # Replies to lines whose sender stopped waiting are passed over, so that later ones stay in step.
        self._owed += 1
        inbox = self.inbox
        while inbox.messages or self.is_open:
            if not inbox.messages:
                await inbox.change()
                if not inbox.messages:
                    break
            name, reply = inbox.messages.popleft()
            if name == wire.JUDGE:
                await self._answer_judge_request(reply.state)
                continue
            self._owed -= 1
            if not self._owed:
                return reply
        raise self._lost()

    def _lost(self) -> Disconnected:
        return Disconnected(f"the server at {self.address} closed the connection")

    async def _answer_judge_request(self, request: dict[str, Any]) -> None:
        answer: dict[str, Any] = {}
        judge = self._judge if self._owed == 1 else None
        try:
            if judge and judge.read and "context" in request:
                readings = await judge.read(request["message"], context_from_json(request["context"]))
                answer = {"readings": readings_to_json(readings)}
            elif judge:
                parts = (request[name] for name in ("npc", "message", "subjects") if name in request)
                answer = (await judge.ask(*parts)).to_json()
        finally:
            # Without a signal the server refuses the line, and the turn is not spent.
            self._send_gmcp(wire.SIGNAL, answer)

    def _send_line(self, line: str) -> None:
        self.write(line.encode() + b"\r\n")

    def _send_gmcp(self, name: str, body: dict[str, Any]) -> None:
        self.write(telnet.gmcp(name, json.dumps(body)))


def _cause(error: Exception) -> str:
    if isinstance(error, TimeoutError):
        return "no answer"
    if isinstance(error, ssl.SSLCertVerificationError):
        return "the server was started with another key"
    if isinstance(error, ssl.SSLError):
        return "it is no server for trainers: start one with `middleham serve-training`"
    if isinstance(error, OSError) and error.errno:
        return os.strerror(error.errno) if error.errno > 0 else str(error.strerror)
    return str(error)
