"""Shows how far the work is, on standard error: a live bar at a terminal, plain lines in a pipe."""

import sys
import time
from datetime import timedelta
from types import TracebackType
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as Bar

from harness.meter import Meter
from middleham.text import one_line

_LINE_SECONDS = 5.0
_BAR_SECONDS = 0.2
_MOST_ERRORS_SHOWN = 10


class Progress:
    """`done` and `errors` count episodes. `under_way` is the work so far in unfinished ones, in episodes."""

    def __init__(self, total: int, done: int, meter: Meter) -> None:
        self.total, self.done, self.errors = total, done, 0
        self.under_way = 0.0
        self._meter = meter
        self._done_before = done
        self._began: float | None = None
        self._shown_at = time.monotonic()
        self._bar: Bar | None = None
        if sys.stderr.isatty():
            columns = (BarColumn(bar_width=16), TextColumn("{task.description}", markup=False))
            self._bar = Bar(*columns, console=Console(stderr=True), auto_refresh=False)
            self._task = self._bar.add_task(self._line(), total=total, completed=done)

    def __enter__(self) -> Self:
        if self._bar:
            self._bar.start()
        self._show()
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._show()
        if self._bar:
            self._bar.stop()

    def say(self, message: str) -> None:
        print(one_line(message), file=sys.stderr)

    def failed(self, name: str, cause: str, kind: str = "Error") -> None:
        self.errors += 1
        if self.errors <= _MOST_ERRORS_SHOWN:
            self.say(f"{kind} in {name}: {cause}")

    def tick(self) -> None:
        now = time.monotonic()
        self._began = self._began or now
        if now - self._shown_at >= (_BAR_SECONDS if self._bar else _LINE_SECONDS):
            self._show()

    def _show(self) -> None:
        self._shown_at = time.monotonic()
        if self._bar:
            self._bar.update(
                self._task, completed=self.done + self.errors, description=self._line(), refresh=True
            )
        else:
            print(self._line(), file=sys.stderr, flush=True)

    def _line(self) -> str:
        meter = self._meter
        spend = f"${meter.spent:.4f} spent" + (f" of ${meter.budget:g}" if meter.budget is not None else "")
        if meter.unpriced:
            spend = f"{spend} and {meter.unpriced} calls of unknown cost" if meter.spent else "spend unknown"
        errors = f"{self.errors} error{'s' * (self.errors != 1)}"
        return f"{self.done}/{self.total} episodes done, {errors}, {spend}, time left {self._time_left()}"

    def _time_left(self) -> str:
        left = self.total - self.done - self.errors
        made = self.done - self._done_before + self.errors + self.under_way
        # Shares that were added and taken away again leave rounding dust, not 0.
        if left and (made < 1e-6 or self._began is None):
            return "unknown"
        seconds = left and (time.monotonic() - (self._began or 0)) / made * max(left - self.under_way, 0)
        return str(timedelta(seconds=round(seconds)))
