"""The Portal's end of a telnet connection.

It stands in for Evennia's, which reads markup in whatever it sends, marks no end to a reply, buffers
without limit, and lets a player's next line overtake one that is waiting for the judge.
"""

import json
import random
import time
from typing import Any

from django.conf import settings
from twisted.internet import reactor, tcp
from twisted.internet.protocol import Protocol

from middleham import telnet, wire
from middleham.telnet import DO, DONT, GMCP, NAWS, TTYPE, WILL, WONT, Negotiation, Subnegotiation
from runtime.limits import neighbourhood
from server.portal.conversation import Conversation
from server.portal.lines import LineReader
from server.portal.screen import Screen

_LONGEST_MESSAGE = 16_384
# It may hold a model's whole reply.
_LONGEST_OWNERS_MESSAGE = 4_000_000
_MESSAGES_AT_ONCE = 200
_GATHERING_SECONDS = 0.4
_NOTICE_FRAME = telnet.gmcp(wire.NOTICE, "{}")


class TelnetSession(Protocol, Conversation):
    def connectionMade(self) -> None:
        self._decoder = telnet.Decoder(
            _LONGEST_OWNERS_MESSAGE if settings.MIDDLEHAM.serve.token else _LONGEST_MESSAGE
        )
        self._lines = LineReader()
        self._screen = Screen()
        self._signal_owed = False
        self._speaks_telnet = self._gmcp = self._at_prompt = self._asked_for_type = False
        self._unframed_state: str | None = None
        self._news: list[str] = []
        self._gathering: object = None
        self._lull_at = 0.0
        self._keeps_up = isinstance(self.transport, tcp.Server)
        self._put(telnet.negotiation(WILL, GMCP) + telnet.negotiation(DO, NAWS))
        self.begin("telnet", neighbourhood(self.transport.getPeer().host))

    def connectionLost(self, reason: Any) -> None:
        self.end()

    def dataReceived(self, data: bytes) -> None:
        messages = 0
        try:
            for piece in self._decoder.feed(data):
                if isinstance(piece, bytes):
                    for name, argument in self._lines.feed(piece):
                        self.hear(name, argument)
                elif (messages := messages + 1) > _MESSAGES_AT_ONCE:
                    self.disconnect("Your client sent too many telnet messages at once.")
                    return
                elif isinstance(piece, Negotiation):
                    self._negotiate(*piece)
                else:
                    self._subnegotiate(piece)
        except telnet.Overflow:
            self.disconnect("Your client sent a telnet message that was too long.")

    def _negotiate(self, command: int, option: int) -> None:
        self._speaks_telnet = True
        if option == GMCP and command in (DO, DONT):
            self._gmcp = command == DO
            # The greeting may have gone out before the client asked for frames.
            if self._gmcp and self._unframed_state and not self.reply_owed:
                self._write(telnet.gmcp(wire.REPLY, self._unframed_state))
            self._unframed_state = None
        elif (command, option) == (WILL, NAWS):
            # Only a client with a window is asked, so that programs and nc see no more bytes than they must.
            if not self._asked_for_type:
                self._asked_for_type = True
                self._write(telnet.negotiation(DO, TTYPE))
        elif (command, option) == (WILL, TTYPE) and self._asked_for_type:
            self._screen.is_terminal = True
        elif command == DO:
            self._write(telnet.negotiation(WONT, option))
        elif command == WILL:
            self._write(telnet.negotiation(DONT, option))

    def _subnegotiate(self, message: Subnegotiation) -> None:
        if message.option == NAWS:
            self._screen.window = int.from_bytes(message.payload[:2])
        elif message.option == GMCP:
            name, body = telnet.read_gmcp(message.payload)
            if name.lower() == wire.HELLO.lower():
                self.hear("hello", json.dumps(body))
            elif name.lower() == wire.ASK.lower():
                self.hear("ask", json.dumps(body))
            elif name.lower() == wire.SIGNAL.lower() and self._signal_owed:
                self._signal_owed = False
                self.sessionhandler.data_in(self, signal=json.dumps(body))

    def at_line(self) -> None:
        self._at_prompt = False

    def show_reply(self, text: str, prompt: str, state: str) -> None:
        self._show_news()
        data = self._encoded(self._screen.reply(text, state)) + prompt.encode()
        if self._speaks_telnet:
            data += bytes((telnet.IAC, telnet.GA))
        self._write(data + telnet.gmcp(wire.REPLY, state) if self._gmcp else data)
        self._unframed_state = None if self._gmcp else state
        self._at_prompt = True

    def send_notice(self, text: str) -> None:
        """News that closely follows other news is gathered, since each write wakes the client."""
        self._news.append(text)
        if self._gathering:
            return
        now = time.monotonic()
        if now >= self._lull_at:
            self._lull_at = now + _GATHERING_SECONDS
            self._show_news()
        else:
            self._gather()

    def _gather(self) -> None:
        # At random, or a whole room's writes would fall due together.
        wait = random.uniform(0.5, 1.5) * _GATHERING_SECONDS
        self._gathering = reactor.callLater(wait, self._show_gathered)

    def _show_gathered(self) -> None:
        self._gathering = None
        if len(self._news) > 1:
            self._gather()
        self._show_news()

    def _show_news(self) -> None:
        news, self._news = self._news, []
        if news:
            frame = _NOTICE_FRAME if self._gmcp else b""
            self._write(b"".join([self._encoded(self._screen.notice(text)) + frame for text in news]))

    def send_judge(self, request: str) -> None:
        self._signal_owed = True
        self._write(telnet.gmcp(wire.JUDGE, request))

    def send_display(self, choices: str) -> None:
        self._screen.choose(**json.loads(choices))

    def hang_up(self) -> None:
        self._show_news()
        self.transport.loseConnection()

    def _encoded(self, lines: list[str]) -> bytes:
        if self._at_prompt:
            self._at_prompt = False
            lines = ["", *lines]
        return "\r\n".join([*lines, ""]).encode()

    def _write(self, data: bytes) -> None:
        self._put(data)
        self.count_written(len(data))

    def _put(self, data: bytes) -> None:
        """Twisted queues each write and polls, at thrice the cost. That is for clients who fall behind."""
        if self._keeps_up and self.transport.connected:
            sent = self.transport.writeSomeData(data)
            self._keeps_up = sent == len(data)
            data = data[sent:] if isinstance(sent, int) else data
        self.transport.write(data)
