"""One connection's place in the game, and the reply that is being put together for it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from twisted.internet import reactor
from twisted.internet.defer import Deferred

from jazz import Horn
from middleham.errors import MiddlehamError
from middleham.records import SOLO, Seat
from middleham.signals import Signal, Subjects
from middleham.speech import Context, Reading
from middleham.text import printable
from runtime.conversation import Conversation
from runtime.live_episode import LiveEpisode
from runtime.return_tokens import KeptPlace
from runtime.server_state import Found, Judge, ServerState, Verdict
from runtime.tables import Table
from runtime.trading import Trading
from typeclasses.accounts import Guest
from world.open_town.visit import Visit

Server = ServerState["Player"]
Episode = LiveEpisode["Player"]


class Refusal(MiddlehamError):
    """The line did nothing and spent no turn. `code` tells a program why."""

    def __init__(self, message: str, code: str = "refused") -> None:
        super().__init__(message)
        self.code = code


def notify(players: Sequence["Player"], text: str) -> None:
    """Sends news that answers no line."""
    if players:
        players[0].session.sessionhandler.send_news(printable(text), [one.session.sessid for one in players])


# A repr would show a password.
@dataclass(slots=True, eq=False, repr=False)
class Player:
    """Text leaves through `tell` and `notify` alone. It is sent as it is: no markup is ever read in it."""

    session: Any
    server: Server
    judge: Judge = field(init=False)
    agent_name: str | None = None
    is_owner: bool = False
    visit: Visit | None = None
    character_id: int = 0
    conversation: Conversation = field(default_factory=Conversation)
    table: "Table[Player] | None" = None
    episode: Episode | None = None
    seat: Seat = SOLO
    admin_stamp: str | None = None
    # The name and the password of the line in hand, and the verb and name of a login that lacks one.
    credentials: tuple[str, str] | None = None
    asked_password: list[str] | None = None
    # A new password that has yet to be typed again, and whether the last line was a login with none.
    unconfirmed_password: str | None = None
    gave_only_a_name: bool = False
    display: dict[str, Any] = field(default_factory=dict)
    chosen_horn: Horn | None = None
    trading: Trading | None = None
    watchable: bool = False
    # The record's name of the episode that they watch, and the last round that they were sent.
    watching: str | None = None
    watched_to: int = 0
    # For a play page: its browser's tab, what its token leads to, and an outline of what it shows.
    tab: str | None = None
    kept_place: "KeptPlace[Player] | None" = None
    shown: object = None
    connected: bool = True
    has_line: bool = False
    quitting: bool = False
    last_state: dict[str, Any] = field(default_factory=dict)
    _lines: list[str] = field(default_factory=list)
    _extra_state: dict[str, Any] = field(default_factory=dict)
    _waiting: Deferred | None = None

    def __post_init__(self) -> None:
        self.judge = self.server.judge

    @property
    def horn(self) -> Horn:
        """The pitch of this player's jazz charts. An account keeps it."""
        return self.chosen_horn or (self.session.account and self.session.account.db.horn) or "C"

    @horn.setter
    def horn(self, horn: Horn) -> None:
        self.chosen_horn = horn
        if self.session.account and not isinstance(self.session.account, Guest):
            self.session.account.db.horn = horn

    @property
    def reads_news(self) -> bool:
        """Whether an episode's text goes to them as news. For a program it is kept for a reply."""
        return not (self.agent_name or self.has_line)

    def preferences(self) -> dict[str, Any]:
        """What an episode may adapt its text to."""
        return {"horn": self.horn}

    def is_admin(self) -> bool:
        """Asked afresh each time, so that `middleham admin remove` takes effect at once."""
        stamp = self.admin_stamp
        return bool(self.visit and stamp and stamp == self.server.admins.stamp(self.visit.player))

    def spend(self, limit: str, detail: str = "") -> None:
        """Counts against one of the rates in `Limits`, or raises `OverLimit`."""
        self.server.rates.spend(limit, self.session.address, detail)

    def tell(self, text: str, **state: Any) -> None:
        """Adds to the reply to the line in hand, or else to the next line's."""
        self._lines.append(text)
        self._extra_state |= state

    def add_state(self, **state: Any) -> None:
        self._extra_state |= state

    @property
    def has_been_told(self) -> bool:
        return bool(self._lines or self._extra_state)

    def take_reply(self) -> tuple[str, dict[str, Any]]:
        state, self._extra_state = self._extra_state, {}
        return self.take_told(), state

    def take_told(self) -> str:
        text, self._lines = "\n".join(self._lines), []
        return text

    async def wait(self, seconds: float) -> None:
        """Holds back the reply until `wake`, for at most this long."""
        self._waiting = Deferred()
        limit = reactor.callLater(seconds, self.wake)
        await self._waiting
        if limit.active():
            limit.cancel()

    def wake(self) -> None:
        waiting, self._waiting = self._waiting, None
        if waiting:
            waiting.callback(None)

    async def judged(self, npc: str, message: str, subjects: Subjects | None) -> Signal:
        """The signal for a line of speech. Other players go on meanwhile."""
        return await self._found(lambda: self.judge.ask(npc, message, subjects))

    async def understood(self, line: str, context: Context) -> list[Reading]:
        """What a line of open speech does: one reading or more. Other players go on meanwhile."""
        return await self._found(lambda: self.judge.read(line, context))

    async def _found(self, ask: Callable[[], Awaitable[Verdict[Found]]]) -> Found:
        if self.judge.is_paid:
            self.spend("judged_lines_per_hour")
        verdict = await ask()
        if not self.connected:
            raise Refusal("The connection has closed.")
        if self.episode:
            self.episode.seats[self.seat].calls += verdict.calls
        if verdict.found is None:
            raise Refusal(
                "The judge failed to read that line, so it was not said and no turn was spent. Try it again.",
                "judge_failed",
            )
        return verdict.found
