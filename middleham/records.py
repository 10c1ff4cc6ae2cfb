"""The record: one episode as JSON Lines. `docs/records.md` describes every field."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from middleham.errors import BadInput
from middleham.files import read_text, write_whole

FORMAT = "middleham-record"
VERSION = 1
# Only a finished episode has scores. One that was left or broke off is counted, never scored.
FINISHED = ("won", "lost")
OUTCOMES = (*FINISHED, "left", "error")

Entry = dict[str, Any]
_COMPACT = json.JSONEncoder(separators=(",", ":"), check_circular=False)


@dataclass(slots=True)
class Record:
    """A header, an entry for each turn, and an end."""

    header: Entry
    turns: list[Entry] = field(default_factory=list)
    end: Entry = field(default_factory=dict)

    def text(self) -> str:
        return "".join(map(entry_line, (self.header, *self.turns, self.end)))

    def save(self, path: Path) -> None:
        write_whole(path, self.text())

    def calls(self) -> list[Entry]:
        """Every model call, with those of a turn that was never played."""
        return [call for entry in (*self.turns, self.end) for call in entry.get("calls", ())]


def entry_line(entry: Entry) -> str:
    # ASCII only: no character in a record can act on a terminal, or pass for a line end.
    return _COMPACT.encode(entry) + "\n"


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
            entry = json.loads(line)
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
    _check_order(record, name)
    return record


def _check_version(header: Entry, name: str) -> None:
    version = header.get("version")
    if header.get("format") != FORMAT or type(version) is not int or version < 1:
        raise BadInput(f"{name}: not a Middleham record: its first line has no format and version")
    if version > VERSION:
        raise BadInput(
            f"{name}: record version {version} is newer than this Middleham reads ({VERSION}): upgrade it"
        )


def _check_order(record: Record, name: str) -> None:
    for expected, entry in enumerate(record.turns, 1):
        if entry.get("type") != "turn" or entry.get("turn") != expected:
            raise BadInput(f"{name}: the record is damaged: turn {expected} is missing or out of order")
    if record.end.get("outcome") not in OUTCOMES:
        raise BadInput(f"{name}: the record is damaged: its outcome is not one of {', '.join(OUTCOMES)}")
