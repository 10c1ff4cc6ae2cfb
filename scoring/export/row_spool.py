"""Keeps an export's rows on disk, as they will be written, until it is known which episodes stay."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any, NamedTuple

from middleham.records import Entry
from middleham.text import printable
from scoring.report.spreadsheet import cell

_SURROGATE = re.compile("[\ud800-\udfff]")
_CHUNK = 1 << 20

# A column that has a value, and whether that is text which no reader could take for a number.
Kinds = frozenset[tuple[str, bool]]


class _Block(NamedTuple):
    """An episode's rows."""

    start: int
    end: int
    rows: int
    kinds: Kinds


class RowSpool:
    def __init__(self, scratch: IO[bytes], as_csv: bool) -> None:
        self._scratch, self._as_csv = scratch, as_csv
        self._blocks: dict[str, _Block] = {}
        self._shared: dict[Kinds, Kinds] = {}
        self._columns: list[str] = []

    def counts(self) -> tuple[int, int]:
        """Of rows, and of the episodes that have any."""
        return sum(block.rows for block in self._blocks.values()), len(self._blocks)

    def drop(self, identity: str) -> None:
        self._blocks.pop(identity, None)

    def keep(self, identity: str, rows: Iterable[Entry]) -> None:
        """If `rows` raises, none of them is kept."""
        start, number, kinds = self._scratch.seek(0, os.SEEK_END), 0, set[tuple[str, bool]]()
        for row in rows:
            self._scratch.write(self._csv(row) if self._as_csv else _json_line(row))
            kinds.update((name, _is_wordy(value)) for name, value in row.items() if value is not None)
            number += 1
        if number:
            found = frozenset(kinds)
            shared = self._shared.setdefault(found, found)
            self._blocks[identity] = _Block(start, self._scratch.tell(), number, shared)

    def parts(self) -> Iterator[bytes]:
        if self._as_csv:
            yield _csv_line(self._columns)
        for block in self._telling_first():
            self._scratch.seek(block.start)
            for at in range(block.start, block.end, _CHUNK):
                yield self._scratch.read(min(_CHUNK, block.end - at))

    def _telling_first(self) -> list[_Block]:
        """`datasets` takes each column's type from the start of a file, so its first values go there."""
        seen: set[tuple[str, bool]] = set()
        first, rest = list[_Block](), list[_Block]()
        for block in self._blocks.values():
            (rest if block.kinds <= seen else first).append(block)
            seen |= block.kinds
        return first + rest

    def _csv(self, row: Entry) -> bytes:
        if "messages" in row:
            row = {"messages": None, "tools": None} | row
        self._columns = self._columns or list(row)
        values = (json.dumps(value) if isinstance(value, list) else value for value in row.values())
        return _csv_line([cell(printable(value) if isinstance(value, str) else value) for value in values])


def _is_wordy(value: Any) -> bool:
    return isinstance(value, str) and value[:1] > "9"


def _csv_line(values: list[Any]) -> bytes:
    out = io.StringIO()
    # All text is quoted, so that a spreadsheet that splits at semicolons finds no formula inside it.
    csv.writer(out, quoting=csv.QUOTE_NONNUMERIC).writerow(values)
    return out.getvalue().encode()


def _json_line(row: Entry) -> bytes:
    """In ASCII, as a record is."""
    line = json.dumps(row, allow_nan=False)
    if "\\ud" in line:
        # Arrow refuses half of a surrogate pair.
        line = json.dumps(json.loads(_SURROGATE.sub("\ufffd", json.dumps(row, ensure_ascii=False))))
    return line.encode() + b"\n"
