"""The Portal's end of a telnet connection.

It stands in for Evennia's, which reads markup in whatever it sends, marks no end to a reply, buffers
without limit, and lets a player's next line overtake one that is waiting for the judge.
"""

import json
import random
import time
from typing import Any

import evennia
from django.conf import settings
from twisted.internet import reactor, tcp
from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.internet.protocol import Protocol
from zope.interface import implementer

from middleham import telnet, wire
from middleham.telnet import AYT, EC, EL, GMCP, IAC, Negotiation, Subnegotiation
from runtime.limits import neighbourhood
from server.portal.conversation import Conversation
from server.portal.lines import BACKSPACE, LineReader
from server.portal.screen import Screen, encoded
from server.portal.telnet_options import TelnetOptions

_LONGEST_MESSAGE = 16_384
_MESSAGES_AT_ONCE = 200
_GATHERING_SECONDS = 0.4
_PROBE_SECONDS = 0.25
_NOTICE_FRAME = telnet.gmcp(wire.NOTICE, "{}")
_PING = "Core.Ping"
_PING_FRAME = bytes((IAC, telnet.SB, GMCP, *_PING.encode(), IAC, telnet.SE))


@implementer(IHalfCloseableProtocol)
class TelnetSession(Protocol, Conversation):
    def connectionMade(self) -> None:
        self._has_owner = bool(settings.MIDDLEHAM.serve.token)
        longest = wire.MAX_OWNERS_MESSAGE if self._has_owner else _LONGEST_MESSAGE
        self._decoder = telnet.Decoder(longest, commands=(AYT, EC, EL))
        self._lines = LineReader()
        self._options = TelnetOptions(self._write, evennia.PORTAL_SESSION_HANDLER.status)
        self._screen = Screen(self._options.terminal)
        self._signal_owed = self._speaks_telnet = self._at_prompt = False
        self._unframed_state: str | None = None
        self._news: list[str] = []
        self._gathering: object = None
        self._lull_at = 0.0
        self._keeps_up = isinstance(self.transport, tcp.Server)
        self._put(bytes(self._options.offers))
        self.begin("telnet", neighbourhood(self.transport.getPeer().host))

    def connectionLost(self, reason: Any) -> None:
        self.end()

    def readConnectionLost(self) -> None:
        """The client will send no more. Its lines get their replies, and then the connection closes."""
        if not self.input_ended:
            self.input_ended = True
            self._pass_on_signal({})
            self.pass_on_a_line()
            # nc would show a probe as two stray characters, so it is spared them unless its replies are slow.
            reactor.callLater(0 if self._speaks_telnet else 1, self._probe)

    def writeConnectionLost(self) -> None:
        """Twisted requires it."""

    def _probe(self) -> None:
        """Only a write shows whether the client has closed altogether, and should give up its seat."""
        if self.transport.connected and not self.transport.disconnecting:
            self._write(bytes((IAC, telnet.NOP)))
            reactor.callLater(_PROBE_SECONDS, self._probe)

    def dataReceived(self, data: bytes) -> None:
        messages = 0
        try:
            for piece in self._decoder.feed(data):
                if isinstance(piece, bytes) or piece == EC:
                    for name, argument in self._lines.feed(piece if isinstance(piece, bytes) else BACKSPACE):
                        self.hear(name, argument)
                elif piece == EL:
                    self._lines.erase_line()
                elif self._has_owner and isinstance(piece, Subnegotiation) and _is_batch(piece):
                    self._pass_on_batch(piece.payload.removeprefix(wire.BATCH_START))
                elif (messages := messages + 1) > _MESSAGES_AT_ONCE:
                    self.disconnect("Your client sent too many telnet messages at once.")
                    return
                elif isinstance(piece, Negotiation):
                    self._negotiate(piece)
                elif isinstance(piece, Subnegotiation):
                    self._subnegotiate(piece)
                else:
                    self._news.append("Yes, Middleham is here.")
                    self._show_news()
        except telnet.Overflow:
            self.disconnect("Your client sent a telnet message that was too long.")

    def _negotiate(self, message: Negotiation) -> None:
        self._speaks_telnet = True
        self._options.negotiated(message)
        if message.option == GMCP:
            # The greeting may have gone out before the client asked for frames.
            if self._options.gmcp and self._unframed_state and not self.reply_owed:
                self._write(telnet.gmcp(wire.REPLY, self._unframed_state))
            self._unframed_state = None

    def _subnegotiate(self, message: Subnegotiation) -> None:
        if message.option == GMCP:
            self._read_gmcp(*telnet.read_gmcp(message.payload))
            return
        self._options.subnegotiated(message)
        if self._options.terminal.screen_reader != self.protocol_flags["SCREENREADER"]:
            self.protocol_flags["SCREENREADER"] = self._options.terminal.screen_reader
            self.sessionhandler.sync(self)

    def _read_gmcp(self, name: str, body: dict[str, Any]) -> None:
        name = name.lower()
        if name == wire.HELLO.lower():
            self.hear("hello", json.dumps(body))
        elif name == wire.ASK.lower():
            self.hear("ask", json.dumps(body))
        elif name == wire.SIGNAL.lower():
            self._pass_on_signal(body)
        elif name == _PING.lower():
            self._write(_PING_FRAME)

    def _pass_on_signal(self, signal: dict[str, Any]) -> None:
        """An empty one tells the Server that the owner's judge has failed."""
        if self._signal_owed and self.sessionhandler.linked:
            self._signal_owed = False
            self.sessionhandler.data_in(self, signal=json.dumps(signal))

    def _pass_on_batch(self, batch: bytes) -> None:
        """Unread, and without waiting for the last one's replies: the Server keeps each channel in order."""
        self.carries_channels, self.idle_since = True, time.monotonic()
        if self.sessionhandler.linked:
            self.sessionhandler.data_in(self, batch=batch)
        else:
            self.disconnect()

    def send_batch(self, batch: bytes) -> None:
        """It doesn't count as unread: a few hundred records may well come at once."""
        self._put(telnet.gmcp(wire.BATCH, batch.decode()))

    def at_line(self) -> None:
        # With its echo off, the client has not shown the line's end either.
        self._at_prompt = self._at_prompt and self._options.echo_is_off
        self._options.hide_input(False)

    def show_reply(self, text: str, prompt: str, state: str) -> None:
        self._show_news()
        data = self._fresh_line() + encoded(self._screen.reply(text, state)) + prompt.encode()
        if self._speaks_telnet:
            data += bytes((IAC, telnet.GA))
        # Echo goes off first, so that it is off by the time anyone can answer the prompt.
        if '"hide_input"' in state:
            self._options.hide_input(json.loads(state).get("hide_input") is True)
        framed = self._options.gmcp
        self._write(data + telnet.gmcp(wire.REPLY, state) if framed else data)
        self._unframed_state = None if framed else state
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
            frame = _NOTICE_FRAME if self._options.gmcp else b""
            self._write(self._fresh_line() + frame.join(self._screen.notices(news)) + frame)

    def send_judge(self, request: str) -> None:
        self._signal_owed = True
        self._write(telnet.gmcp(wire.JUDGE, request))
        if self.input_ended:
            self._pass_on_signal({})

    def send_display(self, choices: str) -> None:
        self._screen.choose(**json.loads(choices))

    def hang_up(self) -> None:
        self._show_news()
        self.transport.loseConnection()

    def _fresh_line(self) -> bytes:
        at_prompt, self._at_prompt = self._at_prompt, False
        return b"\r\n" if at_prompt else b""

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


def _is_batch(message: Subnegotiation) -> bool:
    return message.option == GMCP and message.payload.startswith(wire.BATCH_START)
