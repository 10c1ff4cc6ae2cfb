"""The Portal's end of a player's connection, whatever it speaks: one line with the Server at a time."""

import time
from collections import deque
from typing import Any

import evennia
from evennia.server.session import Session
from twisted.internet import reactor

_WAITING_LINES = 100
_UNREAD_BYTES = 4_000_000
_CLOSING_SECONDS = 10
_SECONDS_BETWEEN_WARNINGS = 60


class Conversation(Session):
    """A subclass has a `transport`, reads lines into `hear`, and writes what the `show_` methods are given.

    Evennia calls the `send_` methods for the Server. `note` is the Server's own note of who this is,
    which the Portal hands to the next Server if that one dies.
    """

    transport: Any
    carries_channels = False

    def begin(self, protocol: str, address: str) -> None:
        self.init_session(protocol, address, evennia.PORTAL_SESSION_HANDLER)
        self.note: dict[str, Any] = {}
        self.at_gate = True
        self.idle_since = time.monotonic()
        self._waiting: deque[tuple[str, Any]] = deque()
        # The greeting is the first reply. Lines that come before it wait, like any others.
        self.reply_owed = True
        self._closing = self._pacing = self.input_ended = False
        self._next_warning = 0.0
        self._unread: int | None = None
        self.transport.setTcpNoDelay(True)
        self.transport.setTcpKeepAlive(True)
        self.transport.registerProducer(self, streaming=True)
        self.sessionhandler.connect(self)

    def end(self) -> None:
        self._waiting.clear()
        self.sessionhandler.disconnect(self)

    def hear(self, name: str, argument: Any) -> None:
        """`name` is a function of `server.inputs`."""
        if not self._closing:
            self._waiting.append((name, argument))
            if len(self._waiting) > _WAITING_LINES:
                self.transport.pauseProducing()
            self.pass_on_a_line()

    def pass_on_a_line(self) -> None:
        if self.input_ended and not (self.reply_owed or self._waiting):
            self.hang_up()
        held_up = self.reply_owed or self._pacing or self._unread is not None
        if held_up or not self._waiting or not self.sessionhandler.linked:
            return
        if wait := self.sessionhandler.wait_for_pace(self):
            self._slow_down(wait)
            return
        name, argument = self._waiting.popleft()
        self.reply_owed = True
        self.at_line()
        self.sessionhandler.data_in(self, **{name: argument})
        if len(self._waiting) == _WAITING_LINES:
            self.transport.resumeProducing()

    def _slow_down(self, wait: float) -> None:
        def go_on() -> None:
            self._pacing = False
            self.pass_on_a_line()

        self._pacing = True
        reactor.callLater(max(wait, 0.1), go_on)
        if time.monotonic() >= self._next_warning:
            self._next_warning = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
            pace = self.sessionhandler.limits.for_address("lines_per_second", self.address)
            self.send_notice(
                f"This server's limit is {pace} lines a second from one address. Yours wait their turn."
            )

    def get_sync_data(self) -> dict[str, Any]:
        self.server_data = {"note": self.note, "reply_owed": self.reply_owed}
        # A new Server logs the player in afresh, from the note.
        return {**super().get_sync_data(), "logged_in": False, "uid": None, "puid": None}

    def send_reply(self, text: str, prompt: str, state: str, note: dict[str, Any]) -> None:
        self.show_reply(text, prompt, state)
        self.send_note(note)
        self.reply_owed, self.idle_since = False, time.monotonic()
        self.pass_on_a_line()

    def send_note(self, note: dict[str, Any]) -> None:
        self.note, self.at_gate = note, not note["busy"]

    def at_login(self) -> None:
        """Evennia calls this on every kind of connection."""

    def disconnect(self, reason: str = "") -> None:
        if self._closing:
            return
        self._closing = True
        self._waiting.clear()
        if reason:
            self.send_notice(reason)
        self.transport.unregisterProducer()
        self.hang_up()
        # A client that reads nothing would keep its socket for ever.
        reactor.callLater(_CLOSING_SECONDS, self.transport.abortConnection)

    def say_goodbye(self, reason: str) -> None:
        """For when the Portal is stopping, and its loop won't get round to writing."""
        self.disconnect(reason)
        self.transport.doWrite()

    def count_written(self, size: int) -> None:
        if self._unread is not None:
            self._unread += size
            if self._unread > _UNREAD_BYTES:
                self.transport.abortConnection()

    def at_line(self) -> None:
        """A line has gone to the Server."""

    def show_reply(self, text: str, prompt: str, state: str) -> None:
        raise NotImplementedError

    def send_notice(self, text: str) -> None:
        raise NotImplementedError

    def hang_up(self) -> None:
        raise NotImplementedError

    # Twisted calls these three as the client stops and starts reading what it is sent.
    def pauseProducing(self) -> None:
        self._unread = self._unread or 0

    def resumeProducing(self) -> None:
        self._unread = None
        self.pass_on_a_line()

    def stopProducing(self) -> None:
        self._waiting.clear()
