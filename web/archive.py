"""The server's records as the pages may see them: who played what, and how it came out."""

import os
from collections.abc import Container
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from middleham.errors import BadInput
from middleham.records import FINISHED, SOLO, Entry, Record, Seat, is_forfeit
from runtime import daily_days
from runtime.stored_records import UNFINISHED, UNREADABLE, record_so_far, was_left_in_public
from world.registry import rule_set


class Board(NamedTuple):
    """What must be equal for two episodes to be compared."""

    rules: str
    judge: str | None
    content: str
    against: str
    level: int | str | None


@dataclass(frozen=True, slots=True)
class Played:
    """One seat of an episode. `who` is its `player` in the record."""

    name: str
    seat: Seat
    started: str
    who: Entry
    board: Board
    objective: str
    practice: bool
    shared_address: bool
    outcome: str
    is_forfeit: bool
    left_in_public: bool
    turns: int
    scores: dict[str, float]
    daily: str | None

    @property
    def is_finished(self) -> bool:
        return self.outcome in FINISHED

    @property
    def title(self) -> str:
        return self.objective.replace("_", " ")

    @property
    def link(self) -> str:
        return f"/replays/{self.name}" + ("" if self.seat == SOLO else f"?{urlencode({'seat': self.seat})}")


class Archive:
    """Reads a record that has ended only once, and any other whenever it has grown."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seats: dict[str, list[Played]] = {}
        self._unfinished_sizes: dict[str, int] = {}

    def played(self, held: Container[str]) -> list[Played]:
        """Newest first. An unfinished episode that is not `held` for its players was lost by the server."""
        files = os.listdir(self._folder)  # noqa: PTH208 - making thousands of paths takes longer than the page
        names = sorted((file[:-6] for file in files if file.endswith(".jsonl")), reverse=True)
        seats = (seat for name in names for seat in self.find(name))
        return [seat for seat in seats if seat.outcome != UNFINISHED or seat.name in held]

    def find(self, name: str) -> list[Played]:
        """A record's seats, except the house's. It has none if its game is closed, or its day not over."""
        return [seat for seat in self._stored(name) if not daily_days.is_secret(seat.daily)]

    def _stored(self, name: str) -> list[Played]:
        if name in self._seats and name not in self._unfinished_sizes:
            return self._seats[name]
        try:
            size = self.path(name).stat().st_size
            if size != self._unfinished_sizes.get(name):
                self._read(name, size)
        except (*UNREADABLE, BadInput):
            return []
        return self._seats[name]

    def _read(self, name: str, size: int) -> None:
        record = record_so_far(self.path(name), with_turns=False)
        seats = {} if rule_set(record.header["rules"]).brief.closed_because else record.by_seat()
        in_public = was_left_in_public(record)
        self._seats[name] = [
            played_seat(name, seat, own, in_public) for seat, own in seats.items() if not own.by_house
        ]
        if record.end["outcome"] == UNFINISHED:
            self._unfinished_sizes[name] = size
        else:
            self._unfinished_sizes.pop(name, None)

    def path(self, name: str) -> Path:
        return self._folder / f"{name}.jsonl"


def played_seat(name: str, seat: Seat, record: Record, left_in_public: bool = False) -> Played:
    header, end = record.header, record.end
    return Played(
        name=name,
        seat=seat,
        started=header["started"][:16].replace("T", " "),
        who=header["player"],
        board=Board(
            header["rules"],
            header["judge"],
            header["content"],
            header.get("against", ""),
            header.get("level"),
        ),
        objective=header["objective"],
        practice=header["practice"],
        shared_address=bool(header.get("shared_address")),
        outcome=end["outcome"],
        is_forfeit=end["outcome"] == UNFINISHED or is_forfeit(end),
        left_in_public=left_in_public,
        turns=end["turns"],
        scores=end["scores"] or {},
        daily=header.get("daily"),
    )
