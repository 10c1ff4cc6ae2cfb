"""A town's record that has no end yet, since its player dropped it or is still at it."""

import json
from pathlib import Path

from middleham.errors import BadInput
from middleham.files import read_text
from middleham.record_passwords import without_passwords
from middleham.records import Entry, Record, entry_line, is_record, parse_record

_LEFT = {"outcome": "left", "scores": None}
# With a fault that is not the agent's, it is no forfeit.
_UNDECIDED = _LEFT | {"fault": "unknown"}


def unfinished_record(path: Path) -> Record | None:
    """As far as it goes. None for any other file, such as one that is cut off within a line."""
    try:
        text = read_text(path)
        if not (is_record(text) and text.endswith("\n")):
            return None
        header, *entries = map(json.loads, text.splitlines())
        return without_passwords(parse_record(text + entry_line(_end(header, entries)), str(path)))
    except (BadInput, ValueError, RecursionError, LookupError, TypeError):
        return None


def _end(header: Entry, entries: list[Entry]) -> Entry:
    if "seats" not in header:
        return {"type": "end", **_UNDECIDED}
    given_up = [entry["seat"] for entry in entries if entry["type"] == "leave"]
    seats = {seat: _LEFT if seat in given_up else _UNDECIDED for seat in header["seats"]}
    return {"type": "end", "outcome": "left", "seats": seats}
