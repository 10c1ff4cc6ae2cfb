"""An episode that the server is running: its seats, and its record, which has each move before its reply."""

import json
import os
import platform
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, NamedTuple, Self, TypeVar

import middleham
from agents.built_in import BuiltInPlayer
from middleham.errors import BadInput
from middleham.files import append_text
from middleham.record_passwords import text_without_passwords, without_passwords
from middleham.records import FINISHED, Entry, Record, Seat, entry_line
from runtime.saving import NotSaved
from scoring.recording import Recording
from scoring.restore import restore
from world.contract import Move

PlayerT = TypeVar("PlayerT")


class AskedBack(NamedTuple):
    """The exact lines that a seat was offered in a round for its free speech, and how that was heard."""

    round: int
    lines: tuple[str, ...]
    heard: Entry


@dataclass
class SeatState(Generic[PlayerT]):
    """`who` is the seat's `player` in the record, and `occupant` their connection while they have one.

    `unread` is text that has not been sent yet. What was sent reaches to round `read_to`, with the opening
    as round 0. `told_in` is the last round in which it was told whose turn it is.
    `calls` are the judge's since the seat's last entry.
    """

    who: Entry
    occupant: PlayerT | None = None
    house: BuiltInPlayer | None = None
    unread: list[str] = field(default_factory=list)
    read_to: int = -1
    told_in: int = 0
    calls: list[Entry] = field(default_factory=list)
    asked_back: AskedBack | None = None


class LiveEpisode(Generic[PlayerT]):
    """`header` is its record's. `ended` says that the record has its last line."""

    def __init__(self, recording: Recording, path: Path, header: Entry) -> None:
        self.recording, self.game, self.path, self.header = recording, recording.game, path, header
        self.name, self.brief = path.stem, recording.rules.brief
        self.is_table = len(recording.seats) > 1
        self.seats: dict[Seat, SeatState[PlayerT]] = {
            seat: SeatState(Record(header).head_of(seat)["player"]) for seat in recording.seats
        }
        # Twisted's timer for the round's deadline.
        self.clock: Any = None
        self.ended = False
        self._holds_passwords = False
        self._preferences: dict[Seat, Mapping[str, Any]] = {}

    @classmethod
    def begun(cls, recording: Recording, folder: Path, players: Mapping[Seat, Entry], about: Entry) -> Self:
        now = datetime.now(UTC)
        path = folder / f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(6)}.jsonl"
        identity = {"id": path.stem, "started": now.isoformat(timespec="seconds")}
        episode = cls(recording, path, recording.header(identity, players, about | {"versions": _versions()}))
        try:
            episode._append([episode.header])
        except OSError as error:
            path.unlink(missing_ok=True)
            raise NotSaved(error.strerror) from None
        return episode

    @classmethod
    def reopened(cls, path: Path, preferences: Mapping[str, Any]) -> Self | None:
        """The episode as its record has it, or None if it was given up. A torn last line is dropped."""
        lines = path.read_text(encoding="ascii", errors="replace").split("\n")[:-1]
        try:
            header, *entries = map(json.loads, lines)
            end = entries.pop() if entries and entries[-1]["type"] == "end" else None
            if end and end["outcome"] not in (*FINISHED, "finished"):
                return None
            staging = {"on_stage": header.get("on_stage", False)}
            record = without_passwords(Record(header, entries))
            restored = restore(record, preferences={**preferences, **staging})
        except (ValueError, LookupError, TypeError):
            raise BadInput("its record is damaged") from None
        if restored.recording.game.deal.get("content") != header.get("content"):
            raise BadInput("the town's content has changed since it began")
        if restored.obstacle:
            raise BadInput(f"its record does not replay: {restored.obstacle}")
        os.truncate(path, sum(len(line) + 1 for line in lines))
        episode = cls(restored.recording, path, header)
        episode.ended = end is not None
        episode._holds_passwords = record.turns is not entries
        episode._preferences = dict.fromkeys(episode.seats, preferences)
        # A crash may have torn off the round that the last move completed, or the end.
        episode._keep(restored.entries[len(entries) :])
        return episode

    @property
    def on_stage(self) -> bool:
        """Whether its player stays in sight of the open town."""
        return bool(self.header.get("on_stage"))

    @property
    def round_seconds(self) -> int | None:
        return self.header.get("round_seconds")

    def occupants(self) -> list[PlayerT]:
        return [state.occupant for state in self.seats.values() if state.occupant]

    def is_house(self, seat: Seat) -> bool:
        return self.seats[seat].who["kind"] == "house" or seat in self.recording.left

    def is_waiting(self, seat: Seat) -> bool:
        """Whether the episode goes on, and needs no move from this seat for now."""
        return not self.recording.over and not self.recording.awaits(seat)

    def texts(self, seat: Seat, after: int = -1) -> list[str]:
        """All that the seat has been given to read since that round."""
        opening = Record(self.header).head_of(seat)["opening"]
        texts = [opening, *(played.texts.get(seat, "") for played in self.recording.rounds)]
        return list(filter(None, texts[after + 1 :]))

    def take_unread(self, seat: Seat) -> list[str]:
        state = self.seats[seat]
        unread, state.unread, state.read_to = state.unread, [], len(self.recording.rounds)
        return unread

    def recap(self, seat: Seat) -> str:
        if not self.recording.rounds:
            return self.game.opening(seat)
        return self.game.recap(seat, self.texts(seat)[-1])

    def move(self, seat: Seat, move: Move, line: str | None, heard: Entry | None = None) -> None:
        """Records a move, and the round that it completes. `NotSaved` leaves the episode as it was."""
        more: dict[str, Any] = {} if line is None else {"line": line}
        more |= {"heard": heard} if heard else {}
        calls = {"calls": self.seats[seat].calls} if self.seats[seat].calls else {}
        self._keep(self.recording.move(seat, move, **more, **calls), seat)

    def go_on_from(self, recording: Recording, lines: str) -> None:
        """For one that has just begun: takes the same deal as it is after these lines of a record."""
        try:
            append_text(self.path, lines)
        except OSError as error:
            raise NotSaved(error.strerror) from None
        self.recording, self.game = recording, recording.game
        for seat, preferences in self._preferences.items():
            self.adapt(seat, preferences)

    def leave(self, seat: Seat, watchable: bool) -> None:
        self._keep(self.recording.leave(seat), more={"watchable": True} if watchable else {})

    def record_text(self) -> str:
        """With any password hidden."""
        text = self.path.read_text(encoding="ascii")
        return text_without_passwords(text, self.name) if self._holds_passwords else text

    def adapt(self, seat: Seat, preferences: Mapping[str, Any]) -> None:
        self._preferences[seat] = preferences
        self.game.adapt(seat, {**preferences, "on_stage": self.on_stage})

    def _keep(self, entries: list[Entry], mover: Seat | None = None, more: Entry | None = None) -> None:
        """The end goes with the entries that bring it about, so that it can't fail alone. It gets `more`."""
        ends = not self.ended and (self.recording.over or all(map(self.is_house, self.seats)))
        try:
            self._append([*entries, *([self._end(mover) | (more or {})] if ends else ())])
        except OSError as error:
            header, *stored = map(json.loads, self.path.read_bytes().splitlines())
            self.recording = restore(without_passwords(Record(header, stored))).recording
            self.game = self.recording.game
            for seat, state in self.seats.items():
                # A house player may have made the move that is undone.
                state.house = None
                self.adapt(seat, self._preferences.get(seat, {}))
            raise NotSaved(error.strerror) from None
        self.ended |= ends
        if mover:
            self.seats[mover].calls = []

    def _end(self, mover: Seat | None) -> Entry:
        record = Record(self.header, end=self.recording.end())
        for seat, state in self.seats.items():
            if state.calls and seat != mover:
                record.end_of(seat)["calls"] = state.calls
        return record.end

    def _append(self, entries: list[Entry]) -> None:
        if entries:
            append_text(self.path, "".join(map(entry_line, entries)))


@cache
def _versions() -> Entry:
    return {
        "middleham": middleham.__version__,
        "evennia": version("evennia"),
        "python": platform.python_version(),
    }
