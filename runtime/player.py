"""One connection's place in the game, and the reply that is being put together for it."""

import json
from collections.abc import Sequence
from typing import Any

from jazz import Horn
from middleham import wire
from middleham.errors import MiddlehamError
from middleham.signals import Signal, Subjects
from middleham.text import printable
from runtime.explored_rooms import note_room
from runtime.page_state import page_state
from runtime.portal_note import PortalNote
from runtime.recorded_episode import RecordedEpisode
from runtime.server_state import Judge, ServerState
from typeclasses.accounts import Guest
from world.open_town.visit import Visit
from world.town.store import Place
from world.town.view import item_names, room_view


class Refusal(MiddlehamError):
    """The line did nothing and spent no turn. `code` tells a program why."""

    def __init__(self, message: str, code: str = "refused") -> None:
        super().__init__(message)
        self.code = code


def notify(players: Sequence["Player"], text: str) -> None:
    """Sends news that answers no line."""
    if players:
        players[0].session.sessionhandler.send_news(printable(text), [one.session.sessid for one in players])


class Player:
    """Text leaves through `tell` and `notify` alone. It is sent as it is: no markup is ever read in it."""

    def __init__(self, session: Any, server: ServerState) -> None:
        self.session = session
        self.server = server
        self.judge: Judge = server.judge
        self.agent_name: str | None = None
        self.is_owner = False
        self.visit: Visit | None = None
        self.episode: RecordedEpisode | None = None
        self.admin_stamp: str | None = None
        self.display: dict[str, Any] = {}
        self.watchable = False
        self.watching: Player | None = None
        self.watchers: list[Player] = []
        self.connected = True
        self.quitting = False
        self._horn: Horn | None = None
        self._lines: list[str] = []
        self._extra_state: dict[str, Any] = {}

    @property
    def horn(self) -> Horn:
        """The pitch of this player's jazz charts. An account keeps it."""
        return self._horn or (self.session.account and self.session.account.db.horn) or "C"

    @horn.setter
    def horn(self, horn: Horn) -> None:
        self._horn = horn
        if self.session.account and not isinstance(self.session.account, Guest):
            self.session.account.db.horn = horn

    def is_admin(self) -> bool:
        """Asked afresh each time, so that `middleham admin remove` takes effect at once."""
        stamp = self.admin_stamp
        return bool(self.visit and stamp and stamp == self.server.admins.stamp(self.visit.player))

    def spend(self, limit: str, detail: str = "") -> None:
        """Counts against one of the rates in `Limits`, or raises `OverLimit`."""
        self.server.rates.spend(limit, self.session.address, detail)

    def tell(self, text: str, **state: Any) -> None:
        """Adds to the reply to the line in hand."""
        self._lines.append(text)
        self._extra_state |= state

    def add_state(self, **state: Any) -> None:
        self._extra_state |= state

    def reply(self) -> None:
        """Sends the one reply that a line gets."""
        note_room(self)
        state = self._state()
        prompt = _prompt(state["episode"]) if self.episode else "> "
        state = {"protocol": wire.PROTOCOL, "prompt": prompt, **state, **self._extra_state}
        text = printable("\n".join(self._lines))
        self._lines, self._extra_state = [], {}
        if self.session.protocol_key == "websocket":
            state |= page_state(self)
        note = vars(self._note())
        self.session.send("reply", text=text, prompt=prompt, state=json.dumps(state), note=note)

    async def judged(self, npc: str, message: str, subjects: Subjects | None) -> Signal:
        """The signal for a line of speech. Other players go on meanwhile."""
        if self.judge.is_paid:
            self.spend("judged_lines_per_hour")
        verdict = await self.judge.ask(npc, message, subjects)
        if not self.connected:
            raise Refusal("The connection has closed.")
        if self.episode:
            self.episode.calls += verdict.calls
        if verdict.signal is None:
            raise Refusal(
                "The judge failed to read that line, so it was not said and no turn was spent. Try it again.",
                "judge_failed",
            )
        return verdict.signal

    def _note(self) -> PortalNote:
        episode = self.episode
        return PortalNote(
            era=self.server.era,
            busy=bool(self.visit or episode or self.watching),
            account=self.visit.player if self.visit else None,
            admin_stamp=self.admin_stamp,
            agent_name=self.agent_name,
            episode=episode.path.stem if episode else None,
            turns=episode.last_turn["turn"] if episode and episode.last_turn else 0,
            watchable=self.watchable,
            display=self.display,
            horn=self._horn,
        )

    def _state(self) -> dict[str, Any]:
        if self.episode:
            return {"place": "episode", "episode": self.episode.game.view()}
        if self.visit:
            town, name = self.visit.town, self.visit.player
            carried = item_names(town, Place("player", name))
            return {
                "place": "town",
                "name": name,
                "room": room_view(town, town.room_of(name)),
                "inventory": carried,
            }
        return {"place": "greeting"}


def _prompt(view: dict[str, Any]) -> str:
    return f"{view.get('unit', 'turn')} {view['turns'] + 1}/{view['max_turns']}> "
