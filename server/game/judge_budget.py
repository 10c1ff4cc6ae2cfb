"""What a public server's judge has spent today. It is kept on disk, so a restart is no fresh start."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from agents.calls import Call, watching_failed_calls
from agents.models import Model
from middleham.files import write_whole
from middleham.prompts import Messages
from middleham.records import Entry
from runtime.limits import Limits, OverLimit

VERSION = 1


class Spending:
    """The calls, requests and dollars that judging one line takes."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self.calls: list[Entry] = []
        self.requests, self.dollars = 0, 0.0

    async def ask(self, messages: Messages) -> Call:
        async def attempt() -> Call:
            self.requests += 1
            return await self._model.attempt(messages)

        def add(call: Call) -> None:
            self.calls.append(call.to_json())
            # A provider that reports no token counts bills all the same.
            self.dollars += (self._model.most_price(messages) or 0) if call.cost is None else call.cost

        with watching_failed_calls(add):
            call = await self._model.persist(attempt)
        add(call)
        return call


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

    def settle(self, requests: int, dollars: float) -> None:
        """Adds what one line took, retries included. `begin` has counted its first request."""
        self._calls += max(requests - 1, 0)
        self._dollars += dollars
        spent = {"version": VERSION, "day": self._day, "calls": self._calls, "dollars": self._dollars}
        # A full disk should not lose the player a signal that has been paid for.
        with suppress(OSError):
            write_whole(self._path, json.dumps(spent))
