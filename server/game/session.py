"""The Server's side of a connection."""

import json
import re
from typing import Any

import evennia
from django.db import DatabaseError, Error
from evennia.commands import cmdhandler
from evennia.server.serversession import ServerSession
from evennia.utils import logger
from evennia.utils.ansi import strip_ansi
from twisted.internet import reactor
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from middleham.errors import MiddlehamError
from middleham.text import one_line
from runtime import kept_places, presence, seating, typed_logins, watchers
from runtime.database_failures import if_it_can_be_saved, is_in_step, take_back
from runtime.player import Player, notify
from runtime.portal_note import portal_note
from runtime.replies import reply
from runtime.stages import Work, next_stage
from server.error_reports import quotes_an_exception
from server.game.parser import EPISODE_CMDSET
from typeclasses.command_sets import Unmerged

# What clients send to keep a connection open. The Python client writes a NUL as ^@.
_KEEP_ALIVE = re.compile(r"(\s|\^@)*|\s*idle\s*", re.IGNORECASE)
_WENT_WRONG = "Something went wrong on the server. The cause is in its log."
# Hooks that keep giving commands, as when two rooms send a player to each other, are stopped after this many.
_MOST_IN_A_ROW = 10
_ENCODER = json.JSONEncoder(check_circular=False)


class Session(ServerSession):
    """What is said to it goes into the reply while a line is in hand, and otherwise is sent as a notice."""

    # Stock sessions are equal if their addresses are, so all local players would share one recursion counter.
    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__

    def __init__(self) -> None:
        super().__init__()
        self.player = Player(self, evennia.EVENNIA_SERVER_SERVICE.state)
        self.awaited_signal: Deferred | None = None
        self.messages_heard = 0
        self.queue: list[Work] = []
        self._working: Deferred | None = None
        self._holds_work = False

    async def answer(self, line: str) -> None:
        """Runs a line through Evennia's command handler, and replies once the command has finished."""
        player, line = self.player, one_line(line.replace("\0", ""))
        line = typed_logins.screened(player, "" if _KEEP_ALIVE.fullmatch(line) else line)
        await next_stage()
        player.has_line, in_episode = True, player.episode is not None
        if not self.queue:
            self._working = None
        if line.strip():
            player.conversation.note_line(line if player.visit and not in_episode else "")
        try:
            if player.visit and not in_episode and not is_in_step(player.server):
                raise DatabaseError("it is still out of reach")
            await self._handle(line, in_episode)
        except Error as error:
            self._refuse_unsaved(error)
        await next_stage()
        self.update_session_counters()
        if player.connected:
            reply(player)
            if player.quitting:
                self.sessionhandler.disconnect(self)

    async def _handle(self, line: str, in_episode: bool) -> None:
        player = self.player
        if player.admin_stamp and not player.is_admin():
            self.account.empower(False)
        # In an episode no hook gives commands, so the line's work can wait, and be a stage of its own.
        self._holds_work = holds_work = in_episode and not self.queue
        try:
            await cmdhandler.cmdhandler(self, line, callertype="session", session=self)
        finally:
            self._holds_work = False
        if holds_work and self.queue:
            await next_stage()
            await self._work_off()
        elif self._working is None and in_episode:
            player.tell(_WENT_WRONG, error="server_error")
        elif self._working is None:
            # A stock command. One that had asked a question goes on in the loop's next turn.
            await deferLater(reactor, 0)
        while self.queue and self._working:
            await self._working
        self._take_stock()

    def _take_stock(self) -> None:
        """An episode needs no database, and goes on without one."""
        if not self.player.episode and self.player.server.out_of_step is None:
            self.player.server.town.take_stock_if_changed()

    def _refuse_unsaved(self, error: Error) -> None:
        player = self.player
        refusal = take_back(player.server, error, player)
        player.take_reply()
        player.tell(str(refusal), error=refusal.code)
        if self.logged_in and not player.visit:
            # Evennia has no way back from half a login.
            player.quitting = True
            player.tell("Please connect again.", closing=True)

    async def answer_message(self, work: Work) -> None:
        """Replies to a message that is no line, once `work` has dealt with it."""
        self.player.has_line = True
        await self._guarded(work)
        if self.player.connected:
            reply(self.player)

    def carry_out(self, work: Work) -> None:
        """Runs one of Middleham's commands. One that a hook gives waits until the last has finished."""
        self.queue.append(work)
        if len(self.queue) == 1 and not self._holds_work:
            self._working = Deferred.fromCoroutine(self._work_off())

    async def _work_off(self) -> None:
        player = self.player
        try:
            for count, work in enumerate(self.queue):
                if count < _MOST_IN_A_ROW and player.connected:
                    await self._guarded(work)
                else:
                    work.close()
        finally:
            self.queue.clear()
        if player.connected and not player.has_line:
            if text := player.take_reply()[0]:
                notify([player], text)
            if player.quitting:
                self.sessionhandler.disconnect(self)

    async def _guarded(self, work: Work) -> None:
        player = self.player
        try:
            self._take_stock()
            await work
        except Error as error:
            self._refuse_unsaved(error)
        except MiddlehamError as error:
            text = str(error)
            sentence = text if text.endswith((".", "?")) or "\n" in text else f"{text[0].upper()}{text[1:]}."
            player.tell(sentence, error=getattr(error, "code", "refused"))
        except Exception:
            logger.log_trace()
            player.tell(_WENT_WRONG, error="server_error")

    def show_room(self) -> None:
        async def look() -> None:
            presence.look_around(self.player)

        if not self.player.episode:
            self.carry_out(look())

    def get_cmdset_providers(self) -> dict[str, Any]:
        """No account, character, room or object has a say in an episode."""
        return {"session": self} if self.player.episode else super().get_cmdset_providers()

    def get_cmdsets(self, caller: Any, current: Any, **options: Any) -> tuple[Unmerged, list[Any]]:
        stack = self.cmdset.cmdset_stack
        return Unmerged(), [one for one in stack if one.key == EPISODE_CMDSET or not self.player.episode]

    def execute_cmd(self, raw_string: str, session: Any = None, **kwargs: Any) -> None:
        """The stock method passes for a typed line, which would get a reply of its own."""
        if not self.player.episode:
            cmdhandler.cmdhandler(self, raw_string, callertype="session", session=self, **kwargs)

    def send_reply(self, text: str, state: dict[str, Any]) -> None:
        note = portal_note(self.player)
        self.send("reply", text=text, prompt=state["prompt"], state=_ENCODER.encode(state), note=note)

    def send(self, kind: str, **fields: Any) -> None:
        """Calls `send_<kind>` on the Portal's end, past the stock path that reads markup."""
        evennia.EVENNIA_SERVER_SERVICE.amp_protocol.post([self.sessid], **{kind: [[], fields]})

    def data_out(self, text: Any = None, options: Any = None, **other_outputs: Any) -> None:
        """Where `msg` ends. Only here is markup read, and Middleham's own text never comes this way."""
        text = text[0] if isinstance(text, tuple | list) and text else text
        if text is None:
            return
        if quotes_an_exception(text := str(text)):
            self.report_error()
        else:
            self._hear(text if options and options.get("raw") else strip_ansi(text))

    def report_error(self) -> None:
        self._hear(_WENT_WRONG, error="server_error")

    def _hear(self, text: str, **state: Any) -> None:
        player, episode = self.player, self.player.episode
        self.messages_heard += 1
        if player.has_line and not episode:
            player.tell(text, **state)
        elif player.connected and (not episode or episode.on_stage):
            notify([player], text)

    def at_disconnect(self, reason: str | None = None) -> None:
        self.player.connected = False
        kept_places.step_away(self.player)
        seating.disconnect(self.player)
        watchers.stop(self.player)
        presence.leave(self.player)
        with if_it_can_be_saved(self.player.server):
            super().at_disconnect(reason)
        # The handler's count of nested commands would keep the session for ever. It may be counting just now.
        reactor.callLater(0, cmdhandler._COMMAND_NESTING.pop, self, None)
