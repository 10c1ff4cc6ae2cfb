"""An owner's players that share one socket. Each has a session here, and none in the Portal."""

import json
from collections import deque
from itertools import count
from typing import Any

import evennia
from evennia.utils import logger
from twisted.internet import reactor

from middleham import fast_json, wire
from middleham.text import printable
from runtime.player import Episode
from runtime.stages import Work, run_in_stages
from server.game import inputs
from server.game.session import Session
from server.portal.screen import Screen
from server.portal.terminal import Terminal

# Far above the Portal's own.
_sessids = count(10**9)
_MESSAGES = {wire.HELLO: inputs.hello, wire.ASK: inputs.ask}


class Carrier:
    """The connection that its channels share. Replies leave together, once in each turn of the loop."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.channels: dict[int, Channel] = {}
        self._waiting: list[bytes] = []

    def receive(self, batch: bytes) -> None:
        """Each channel's messages keep their order. As with sockets, no order holds between channels."""
        lines, rest, seen = [], [], set()
        for number, name, argument in fast_json.loads(batch):
            channel = self.channels.get(number)
            if channel and number not in seen and name == "text" and _is_line(argument):
                lines.append((channel, argument))
            else:
                rest.append((number, name, argument))
            seen.add(number)
        while lines:
            lines = _play_one_of_each_episode(lines)
        for number, name, argument in rest:
            if channel := self.channels.get(number):
                channel.hear(name, argument)
            elif name == "open":
                self.channels[number] = Channel(self, number)

    def post(self, number: int, name: str, text: str = "", body: Any = None) -> None:
        if not self._waiting:
            reactor.callLater(0, self._flush)
        self._waiting.append(fast_json.dumps((number, name, text, body)))

    def close(self) -> None:
        for channel in list(self.channels.values()):
            channel.sessionhandler.disconnect(channel)

    def _flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        self.session.send("batch", batch=b"[%b]" % b",".join(waiting))


class Channel(Session):
    """It does the Portal's work too: one line at a time, and the text as the player chose to see it."""

    def __init__(self, carrier: Carrier, number: int) -> None:
        super().__init__()
        self._carrier, self._number = carrier, number
        self._unheard: deque[tuple[str, Any]] = deque()
        self._reply_owed = False
        self._screen: Screen | None = None
        self.init_session("channel", carrier.session.address, evennia.SERVER_SESSION_HANDLER)
        self.sessid = next(_sessids)
        self.at_sync()
        self.sessionhandler[self.sessid] = self.sessionhandler.channels[self.sessid] = self

    @property
    def is_busy(self) -> bool:
        return self._reply_owed or bool(self._unheard)

    def take_line(self, line: str) -> Work:
        self._reply_owed = True
        return self.answer(line)

    def hear(self, name: str, argument: Any) -> None:
        if not self.player.connected:
            return
        if name == "close":
            self.sessionhandler.disconnect(self)
        elif name == wire.SIGNAL:
            inputs.signal(self, json.dumps(argument))
        elif self.is_busy:
            self._unheard.append((name, argument))
        else:
            self._take(name, argument)

    def _take(self, name: str, argument: Any) -> None:
        self._reply_owed = True
        try:
            if name != "text":
                _MESSAGES[name](self, json.dumps(argument))
            elif len(argument) > wire.MAX_LINE:
                inputs.refused(self, "too_long")
            else:
                inputs.text(self, argument)
        except Exception:
            logger.log_trace()
            if self._reply_owed:
                self.sessionhandler.disconnect(self, "That message could not be read.")

    def _take_next(self) -> None:
        if self._unheard:
            self._take(*self._unheard.popleft())

    def send_reply(self, text: str, state: dict[str, Any]) -> None:
        if self._screen:
            text = printable("\n".join(self._screen.reply(text, json.dumps(state))))
        self._carrier.post(self._number, wire.REPLY, text.strip("\n"), state)
        self._reply_owed = False
        if self._unheard:
            reactor.callLater(0, self._take_next)

    def send_notice(self, text: str) -> None:
        if self._screen:
            text = printable(self._screen.notices([text])[0].decode())
        self._carrier.post(self._number, wire.NOTICE, text.strip("\n"))

    def send(self, kind: str, **fields: Any) -> None:
        """A note is dropped: no channel outlives its Server."""
        if kind == "judge":
            self._carrier.post(self._number, wire.JUDGE, body=json.loads(fields["request"]))
        elif kind == "display":
            self._screen = Screen(Terminal())
            self._screen.choose(**json.loads(fields["choices"]))

    def at_disconnect(self, reason: str | None = None) -> None:
        self._unheard.clear()
        del self._carrier.channels[self._number], self.sessionhandler.channels[self.sessid]
        super().at_disconnect(reason)
        if reason:
            self.send_notice(reason)
        self._carrier.post(self._number, "close")


def _is_line(argument: Any) -> bool:
    return isinstance(argument, str) and len(argument) <= wire.MAX_LINE


def _play_one_of_each_episode(lines: list[tuple[Channel, str]]) -> list[tuple[Channel, str]]:
    """Gives the lines that are left: those of a table's other seats."""
    works: dict[Episode, Work] = {}
    alone, left = [], []
    for channel, line in lines:
        if not (episode := channel.player.episode) or channel.is_busy:
            alone.append((channel, line))
        elif episode in works:
            left.append((channel, line))
        else:
            works[episode] = channel.take_line(line)
    run_in_stages(works.values())
    for channel, line in alone:
        channel.hear("text", line)
    return left
