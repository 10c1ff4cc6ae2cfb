"""The Portal's end of a telnet connection.

It stands in for Evennia's, which reads markup in whatever it sends, marks no end to a reply, buffers
without limit, and lets a player's next line overtake one that is waiting for the judge.
"""

import json
from collections import deque
from typing import Any

import evennia
from evennia.server.session import Session
from twisted.internet.protocol import Protocol

from middleham import telnet, wire
from middleham.telnet import DO, DONT, GMCP, NAWS, WILL, WONT, Negotiation, Subnegotiation
from middleham.text import wrapped
from server.lines import LineReader

_LONGEST_MESSAGE = 16_384
_WAITING_LINES = 100
_UNREAD_BYTES = 4_000_000
_NARROWEST = 20


class TelnetSession(Protocol, Session):
    def connectionMade(self) -> None:
        self._decoder = telnet.Decoder(_LONGEST_MESSAGE)
        self._lines = LineReader()
        self._waiting: deque[tuple[str, Any]] = deque()
        # The greeting is the first reply. Lines that come before it wait, like any others.
        self._reply_owed = True
        self._signal_owed = False
        self._speaks_telnet = self._gmcp = self._at_prompt = False
        self._unframed_state: str | None = None
        self._width = 0
        self._unread: int | None = None
        self.transport.setTcpNoDelay(True)
        self.transport.setTcpKeepAlive(True)
        self.transport.registerProducer(self, streaming=True)
        self.transport.write(telnet.negotiation(WILL, GMCP) + telnet.negotiation(DO, NAWS))
        self.init_session("telnet", self.transport.getPeer().host, evennia.PORTAL_SESSION_HANDLER)
        self.sessionhandler.connect(self)

    def connectionLost(self, reason: Any) -> None:
        self._waiting.clear()
        if self.sessid in self.sessionhandler:
            self.sessionhandler.disconnect(self)

    def dataReceived(self, data: bytes) -> None:
        try:
            for piece in self._decoder.feed(data):
                if isinstance(piece, bytes):
                    self._waiting.extend(self._lines.feed(piece))
                elif isinstance(piece, Negotiation):
                    self._negotiate(*piece)
                else:
                    self._subnegotiate(piece)
        except telnet.Overflow:
            self.disconnect("Your client sent a telnet message that was too long.")
            return
        if len(self._waiting) > _WAITING_LINES:
            self.transport.pauseProducing()
        self._pass_on_a_line()

    def _pass_on_a_line(self) -> None:
        if self._waiting and not self._reply_owed and self._unread is None:
            name, argument = self._waiting.popleft()
            self._reply_owed, self._at_prompt = True, False
            self.sessionhandler.data_in(self, **{name: argument})
            if len(self._waiting) == _WAITING_LINES:
                self.transport.resumeProducing()

    def _negotiate(self, command: int, option: int) -> None:
        self._speaks_telnet = True
        if option == GMCP and command in (DO, DONT):
            self._gmcp = command == DO
            # The greeting may have gone out before the client asked for frames.
            if self._gmcp and self._unframed_state and not self._reply_owed:
                self._write(telnet.gmcp(wire.REPLY, self._unframed_state))
            self._unframed_state = None
        elif command == DO:
            self._write(telnet.negotiation(WONT, option))
        elif command == WILL and option != NAWS:
            self._write(telnet.negotiation(DONT, option))

    def _subnegotiate(self, message: Subnegotiation) -> None:
        if message.option == NAWS:
            width = int.from_bytes(message.payload[:2])
            self._width = width - 1 if width >= _NARROWEST else 0
        elif message.option == GMCP:
            name, body = telnet.read_gmcp(message.payload)
            if name.lower() == wire.HELLO.lower():
                self._waiting.append(("hello", json.dumps(body)))
            elif name.lower() == wire.ASK.lower():
                self._waiting.append(("ask", json.dumps(body)))
            elif name.lower() == wire.SIGNAL.lower() and self._signal_owed:
                self._signal_owed = False
                self.sessionhandler.data_in(self, signal=json.dumps(body))

    def send_reply(self, text: str, prompt: str, state: str) -> None:
        data = self._encoded(text) + prompt.encode()
        if self._speaks_telnet:
            data += bytes((telnet.IAC, telnet.GA))
        self._write(data + telnet.gmcp(wire.REPLY, state) if self._gmcp else data)
        self._unframed_state = None if self._gmcp else state
        self._reply_owed, self._at_prompt = False, True
        self._pass_on_a_line()

    def send_notice(self, text: str) -> None:
        data = self._encoded(text)
        self._write(data + telnet.gmcp(wire.NOTICE, "{}") if self._gmcp else data)

    def send_judge(self, request: str) -> None:
        self._signal_owed = True
        self._write(telnet.gmcp(wire.JUDGE, request))

    def at_login(self) -> None:
        """Evennia calls this on every kind of connection."""

    def disconnect(self, reason: str = "") -> None:
        self._waiting.clear()
        if reason:
            self.send_notice(reason)
        self.transport.unregisterProducer()
        self.transport.loseConnection()

    def say_goodbye(self, reason: str) -> None:
        """For when the Portal is stopping, and its loop won't get round to writing."""
        self.disconnect(reason)
        self.transport.doWrite()

    def _encoded(self, text: str) -> bytes:
        lines = wrapped(text, self._width).split("\n") if text else []
        if self._at_prompt:
            self._at_prompt = False
            lines.insert(0, "")
        return "".join(f"{line}\r\n" for line in lines).encode()

    def _write(self, data: bytes) -> None:
        self.transport.write(data)
        if self._unread is not None:
            self._unread += len(data)
            if self._unread > _UNREAD_BYTES:
                self.transport.abortConnection()

    # Twisted calls these three as the client stops and starts reading what it is sent.
    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None
        self._pass_on_a_line()

    def stopProducing(self) -> None:
        self._waiting.clear()
