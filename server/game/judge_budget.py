"""What a public server's judge has spent today. It is kept on disk, so a restart is no fresh start."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from middleham.files import write_whole
from middleham.records import Entry
from runtime.limits import Limits, OverLimit

VERSION = 1


class JudgeBudget:
    def __init__(self, path: Path, limits: Limits) -> None:
        self._path, self._limits = path, limits
        self._day, self._calls, self._dollars = "", 0, 0.0
        with suppress(OSError, ValueError, LookupError, TypeError):
            spent = json.loads(path.read_bytes())
            self._day, self._calls, self._dollars = spent["day"], int(spent["calls"]), float(spent["dollars"])

    def begin(self) -> None:
        """Counts a call before it is made, or refuses it."""
        if self._day != (today := datetime.now(UTC).date().isoformat()):
            self._day, self._calls, self._dollars = today, 0, 0.0
        limits = self._limits
        if self._calls >= limits.judge_calls_per_day or self._dollars >= limits.judge_dollars_per_day:
            raise OverLimit(
                f"This server's judge has reached its limit for today (${limits.judge_dollars_per_day:g}, or "
                f"{limits.judge_calls_per_day} calls). Until midnight UTC the townsfolk can't be spoken to. "
                "No turn was spent."
            )
        self._calls += 1

    def settle(self, calls: list[Entry]) -> None:
        self._calls += max(len(calls) - 1, 0)
        self._dollars += sum(call["cost"] or 0 for call in calls)
        spent = {"version": VERSION, "day": self._day, "calls": self._calls, "dollars": self._dollars}
        # A full disk should not lose the player a signal that has been paid for.
        with suppress(OSError):
            write_whole(self._path, json.dumps(spent))
