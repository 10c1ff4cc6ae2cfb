"""The record: one episode as JSON Lines. `docs/records.md` describes every field."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeGuard

from middleham import fast_json
from middleham.errors import BadInput
from middleham.files import read_text, write_whole

FORMAT = "middleham-record"
# Version 1 holds one player's turns, and the rule sets that were released with it still write it.
VERSION = 1
SEATED_VERSION = 2
# Only a finished episode has scores. One that was left or broke off is counted, never scored.
FINISHED = ("won", "lost")
OUTCOMES = (*FINISHED, "left", "error")
# How an episode with seats ends as a whole. Each seat has one of `OUTCOMES` too.
_TABLE_OUTCOMES = ("finished", "left", "error")

Entry = dict[str, Any]
Seat = str
# The seat of a game for one.
SOLO: Seat = "player"
_ROUND_PARTS = {"texts": dict, "invalid": list, "events": list}
# Records from before there was a `fault` have only the cause, in these words.
_AGENTS_FAULT = re.compile(r"the agent (left|exited|was killed|sent no)|\d+ lines in a row spent no turn")


@dataclass(slots=True)
class Record:
    """A header, an entry for each turn, and an end. With seats, `turns` has moves, leavings and rounds."""

    header: Entry
    turns: list[Entry] = field(default_factory=list)
    end: Entry = field(default_factory=dict)

    def text(self) -> str:
        return "".join(map(entry_line, (self.header, *self.turns, self.end)))

    def save(self, path: Path) -> None:
        write_whole(path, self.text())

    def calls(self) -> list[Entry]:
        """Every model call, with those of a turn that was never played."""
        entries = (*self.turns, self.end, *(self.end["seats"].values() if self.has_seats else ()))
        return [call for entry in entries for call in entry.get("calls", ())]

    @property
    def has_seats(self) -> bool:
        return "seats" in self.header

    @property
    def by_house(self) -> bool:
        """Whether this is the part of a seat that a house player filled."""
        player = self.header.get("player")
        return isinstance(player, dict) and player.get("kind") == "house"

    def moves(self) -> dict[tuple[Seat, int], Entry]:
        """The entry of each move, by its seat and its round."""
        if not self.has_seats:
            return {(SOLO, turn["turn"]): turn for turn in self.turns}
        return {(entry["seat"], entry["round"]): entry for entry in self.turns if entry["type"] == "move"}

    def head_of(self, seat: Seat) -> Entry:
        """The part of the header that says who played the seat."""
        head: Entry = self.header["seats"][seat] if self.has_seats else self.header
        return head

    def end_of(self, seat: Seat) -> Entry:
        """The part of the end that has the seat's outcome and scores."""
        end: Entry = self.end["seats"][seat] if self.has_seats else self.end
        return end

    def mark_failed(self, seat: Seat, cause: str, fault: str) -> None:
        """Makes the seat's end an error. A table that played on after a forfeit stays finished."""
        failed = {"outcome": "error", "error": cause}
        if not (fault == "agent" and self.end["outcome"] == "finished"):
            self.end |= failed
        self.end_of(seat).update(failed, fault=fault)

    def forfeits(self) -> dict[Seat, Entry]:
        """The end of each seat that was forfeited."""
        return {seat: own.end for seat, own in self.by_seat().items() if is_forfeit(own.end)}

    def by_seat(self) -> dict[Seat, "Record"]:
        """What each seat did and read, in the shape of version 1: a turn for each round."""
        if not self.has_seats:
            return {SOLO: self}
        return {seat: self._of_seat(seat) for seat in self.header["seats"]}

    def _of_seat(self, seat: Seat) -> "Record":
        moves = {number: move for (mover, number), move in self.moves().items() if mover == seat}
        turns = [
            {"action": None, "signal": None}
            | moves.pop(played["round"], {})
            | {
                "type": "turn",
                "turn": played["round"],
                "valid": seat not in played["invalid"],
                "events": played["events"],
                "text": played["texts"].get(seat, ""),
            }
            for played in self.turns
            if played["type"] == "round"
        ]
        header = {name: value for name, value in self.header.items() if name != "seats"}
        if others := [Record(head) for other, head in self.header["seats"].items() if other != seat]:
            header["against"] = "house" if all(other.by_house for other in others) else "players"
        end = {"type": "end", **self.end_of(seat)}
        if self.end["outcome"] == "error":
            # Only a seat that names a fault of its own has one.
            end = {"error": self.end.get("error"), "fault": "other_seat"} | end
            end |= {"outcome": "error", "scores": None}
        if unplayed := [call for move in moves.values() for call in move.get("calls", ())]:
            end["calls"] = [*unplayed, *end.get("calls", ())]
        return Record(header | self.head_of(seat) | {"seat": seat}, turns, end)


def is_forfeit(end: Entry) -> bool:
    """Whether a seat's player ended it: by leaving, crashing or stalling, and by no fault of a provider's."""
    if end.get("outcome") not in ("left", "error"):
        return False
    if "fault" in end:
        return bool(end["fault"] == "agent")
    return end["outcome"] == "left" or _AGENTS_FAULT.match(str(end.get("error"))) is not None


def entry_line(entry: Entry) -> str:
    # ASCII only: no character in a record can act on a terminal, or pass for a line end.
    return fast_json.dumps(entry).decode() + "\n"


def fields_of(instance: Any) -> Entry:
    """A dataclass as `asdict` gives it, without the deep copies that take longer than playing a turn."""
    values = ((name, getattr(instance, name)) for name in instance.__match_args__)
    return {
        name: fields_of(value) if hasattr(value, "__dataclass_fields__") else value for name, value in values
    }


def is_record(text: str) -> bool:
    """Whether the text starts as a record does, even one that is cut off or newer."""
    return f'"{FORMAT}"' in text.lstrip().partition("\n")[0]


def read_record(path: Path) -> Record:
    """Reads a whole record, or raises `BadInput` saying what the file is instead."""
    return parse_record(read_text(path), str(path))


def parse_record(text: str, name: str) -> Record:
    if not is_record(text):
        raise BadInput(f"{name}: not a Middleham record")
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    entries: list[Entry] = []
    for number, line in lines:
        try:
            entry = fast_json.loads(line)
        except (ValueError, RecursionError):
            if number == lines[-1][0]:
                break
            entry = None
        if not isinstance(entry, dict):
            raise BadInput(f"{name}: line {number} is damaged: it is not a JSON object")
        if not entries:
            _check_version(entry, name)
        entries.append(entry)
    if len(entries) < 2 or entries[-1].get("type") != "end":
        turns = max(len(entries) - 1, 0)
        raise BadInput(f"{name}: the record is cut off after turn {turns}: its last line is missing")
    record = Record(entries[0], entries[1:-1], entries[-1])
    (_check_seats if record.header["version"] == SEATED_VERSION else _check_order)(record, name)
    return record


def _check_version(header: Entry, name: str) -> None:
    version = header.get("version")
    if header.get("format") != FORMAT or type(version) is not int or version < 1:
        raise BadInput(f"{name}: not a Middleham record: its first line has no format and version")
    if version > SEATED_VERSION:
        raise BadInput(
            f"{name}: record version {version} is newer than this Middleham reads ({SEATED_VERSION}): "
            "upgrade it"
        )


def _check_seats(record: Record, name: str) -> None:
    seats, ends = record.header.get("seats"), record.end.get("seats")
    if not (_is_table(seats) and isinstance(record.header.get("deal"), dict)):
        raise BadInput(f"{name}: the record is damaged: its header lacks its seats or its deal")
    number = 1
    for entry in record.turns:
        if entry.get("type") == "round":
            whole = all(isinstance(entry.get(key), kind) for key, kind in _ROUND_PARTS.items())
        else:
            whole = entry.get("type") in ("move", "leave") and entry.get("seat") in list(seats)
        if not whole or type(entry.get("round")) is not int or entry["round"] != number:
            raise BadInput(f"{name}: the record is damaged: round {number} is missing or out of order")
        number += entry["type"] == "round"
    outcomes = {seat: end.get("outcome") in OUTCOMES for seat, end in ends.items()} if _is_table(ends) else {}
    if outcomes != dict.fromkeys(seats, True) or record.end.get("outcome") not in _TABLE_OUTCOMES:
        raise BadInput(f"{name}: the record is damaged: its end lacks an outcome")


def _is_table(value: Any) -> TypeGuard[dict[Seat, Entry]]:
    return isinstance(value, dict) and bool(value) and all(isinstance(one, dict) for one in value.values())


def _check_order(record: Record, name: str) -> None:
    if record.has_seats:
        raise BadInput(f"{name}: the record is damaged: version {VERSION} has no seats")
    for expected, entry in enumerate(record.turns, 1):
        if entry.get("type") != "turn" or entry.get("turn") != expected:
            raise BadInput(f"{name}: the record is damaged: turn {expected} is missing or out of order")
    if record.end.get("outcome") not in OUTCOMES:
        raise BadInput(f"{name}: the record is damaged: its outcome is not one of {', '.join(OUTCOMES)}")
