"""A server's own records, read as far as they go: their episodes may still be in play."""

import json
from pathlib import Path

from middleham.record_passwords import without_passwords
from middleham.records import FINISHED, Entry, Record

# The outcome that is given here to a record that has no end yet.
UNFINISHED = "unfinished"
# What a missing or damaged record raises.
UNREADABLE = (OSError, ValueError, LookupError, TypeError)


def record_so_far(path: Path, with_turns: bool = True) -> Record:
    """A torn last line is left out, and any password hidden."""
    lines = path.read_bytes().split(b"\n")[:-1]
    header, *turns = map(json.loads, lines if with_turns else lines[:1] + lines[1:][-1:])
    end = turns.pop() if turns and turns[-1]["type"] == "end" else _no_end(header)
    return without_passwords(Record(header, turns, end)) if with_turns else Record(header, end=end)


def _no_end(header: Entry) -> Entry:
    end = {"type": "end", "outcome": UNFINISHED, "turns": 0, "scores": None}
    return end | {"seats": dict.fromkeys(header["seats"], end)} if "seats" in header else end


def was_played_out(record: Record) -> bool:
    return record.end["outcome"] in (*FINISHED, "finished")


def was_left_in_public(record: Record) -> bool:
    """Whether it was given up while anyone might watch it."""
    return record.end["outcome"] == "left" and record.end.get("watchable") is True
