"""How a record differs from its replay."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from operator import eq
from typing import Any

from middleham.text import shorten

TOLERANCE = 1e-9
# Stands for the opening where a turn's number is wanted.
OPENING = 0
_CONTEXT = 20


@dataclass(frozen=True, slots=True)
class Difference:
    """The first thing that came out otherwise. `turn` is None for the end, and 0 for the opening."""

    turn: int | None
    what: str

    def __str__(self) -> str:
        where = {None: "the end", OPENING: "the opening"}.get(self.turn, f"turn {self.turn}")
        return f"{where} differs: {self.what}"


def mismatches(recorded: Any, replayed: Any, where: str = "") -> Iterator[str]:
    """What the record says that the replay doesn't. A later release may say more than the record does."""
    if recorded == replayed:
        return
    if isinstance(recorded, dict) and isinstance(replayed, dict):
        for key, value in recorded.items():
            yield from mismatches(value, replayed.get(key), f"{where}.{key}" if where else key)
    elif isinstance(recorded, list) and isinstance(replayed, list) and len(recorded) == len(replayed):
        for index, pair in enumerate(zip(recorded, replayed, strict=True)):
            yield from mismatches(pair[0], pair[1], f"{where}[{index}]")
    elif not _close(recorded, replayed):
        if isinstance(recorded, str) and isinstance(replayed, str):
            # Two long texts may differ only near their ends.
            start = sum(takewhile(bool, map(eq, recorded, replayed))) - _CONTEXT
            if start > _CONTEXT:
                recorded, replayed = f"...{recorded[start:]}", f"...{replayed[start:]}"
        was, now = (shorten(json.dumps(value), 80) for value in (recorded, replayed))
        yield f"{shorten(where, 80)} was recorded as {was}, and replays as {now}"


def is_number(value: Any) -> bool:
    return type(value) is float or (type(value) is int and abs(value) < 2**53)


def _close(recorded: Any, replayed: Any) -> bool:
    return is_number(recorded) and is_number(replayed) and abs(recorded - replayed) <= TOLERANCE
