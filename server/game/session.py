"""The Server's side of a connection."""

from collections.abc import Iterator
from contextlib import contextmanager
from types import SimpleNamespace
from typing import Any

import evennia
from evennia.commands import cmdhandler
from evennia.server.serversession import ServerSession
from evennia.utils import logger
from evennia.utils.ansi import strip_ansi
from twisted.internet.defer import Deferred

from runtime import presence, seating, watchers
from runtime.player import Player
from runtime.replies import reply
from typeclasses.one_merge import OneMerge


class Session(OneMerge, ServerSession):
    # Stock sessions are equal if their addresses are, so all local players would share one recursion counter.
    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__
    # The handler sets `ndb.last_cmd` for every line. Nothing reads it, and the stock store is slow.
    ndb = SimpleNamespace()

    def __init__(self) -> None:
        super().__init__()
        self.player = Player(self, evennia.EVENNIA_SERVER_SERVICE.state)
        self.running: Deferred | None = None
        self.awaited_signal: Deferred | None = None
        self._overheard: list[str] | None = None

    async def answer(self, line: str) -> None:
        """Runs a line through Evennia's command handler, and replies once the command has finished."""
        self.player.has_line = True
        await cmdhandler.cmdhandler(self, line, callertype="session", session=self)
        # The handler's count of nested commands would keep every session alive for ever.
        cmdhandler._COMMAND_NESTING.pop(self, None)
        running, self.running = self.running, None
        if running is None:
            self.player.tell(
                "The server could not run that line. The cause is in its log.", error="server_error"
            )
        else:
            await running
        self.update_session_counters()
        if self.player.connected:
            reply(self.player)
            if self.player.quitting:
                self.sessionhandler.disconnect(self)

    def send(self, kind: str, **fields: Any) -> None:
        """Calls `send_<kind>` on the Portal's end, past the stock path that reads markup."""
        evennia.EVENNIA_SERVER_SERVICE.amp_protocol.post([self.sessid], **{kind: [[], fields]})

    @contextmanager
    def overhearing(self) -> Iterator[list[str]]:
        """Collects what one of Evennia's own commands says to an admin, without its markup."""
        self._overheard = []
        try:
            yield self._overheard
        finally:
            self._overheard = None

    def data_out(self, **outputs: Any) -> None:
        """Only Evennia itself writes here, and what it writes may hold part of a traceback."""
        if self._overheard is None:
            logger.log_warn(f"Not sent to session {self.sessid}: {outputs!r}")
        elif text := outputs.get("text"):
            self._overheard.append(strip_ansi(str(text[0] if isinstance(text, tuple) else text)))

    def at_disconnect(self, reason: str | None = None) -> None:
        self.player.connected = False
        seating.disconnect(self.player)
        watchers.stop(self.player)
        presence.leave(self.player)
        super().at_disconnect(reason)
