"""One connection's place in the game, and the reply that is being put together for it."""

import json
from typing import Any

from commands.recorded_episode import RecordedEpisode
from commands.venue import Judge, Venue
from jazz import Horn
from middleham import wire
from middleham.errors import MiddlehamError
from middleham.signals import Signal, Subjects
from middleham.text import printable
from typeclasses.accounts import Guest
from world.open_town import Visit
from world.town import Place
from world.view import item_names, room_view


class Refusal(MiddlehamError):
    """The line did nothing and spent no turn. `code` tells a program why."""

    def __init__(self, message: str, code: str = "refused") -> None:
        super().__init__(message)
        self.code = code


class Player:
    """Text leaves through `tell` and `notify` alone. It is sent as it is: no markup is ever read in it."""

    def __init__(self, session: Any, venue: Venue) -> None:
        self.session = session
        self.venue = venue
        self.judge: Judge = venue.judge
        self.agent_name: str | None = None
        self.is_owner = False
        self.visit: Visit | None = None
        self.episode: RecordedEpisode | None = None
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

    def tell(self, text: str, **state: Any) -> None:
        """Adds to the reply to the line in hand."""
        self._lines.append(text)
        self._extra_state |= state

    def notify(self, text: str) -> None:
        """Sends news that answers no line."""
        self.session.send("notice", text=printable(text))

    def reply(self) -> None:
        """Sends the one reply that a line gets."""
        prompt = self.episode.prompt() if self.episode else "> "
        state = {"protocol": wire.PROTOCOL, "prompt": prompt, **self._state(), **self._extra_state}
        text = printable("\n".join(self._lines))
        self._lines, self._extra_state = [], {}
        self.session.send("reply", text=text, prompt=prompt, state=json.dumps(state))

    async def judged(self, npc: str, message: str, subjects: Subjects | None) -> Signal:
        """The signal for a line of speech. Other players go on meanwhile."""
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
