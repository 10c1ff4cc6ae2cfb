"""Every paid call of a run passes the meter, which keeps the budget and decides when all work stops."""

import asyncio
import math
import signal
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from agents.calls import Attempt, Call, ModelFailed, ModelRefused, OutOfCredit, watching_failed_calls
from agents.entrant import Caller
from agents.model_settings import ModelSettings
from agents.models import Model, close_connections, set_up_requests_in_this_loop
from middleham.errors import BadInput, MiddlehamError
from middleham.records import Entry

# After Ctrl-C, how long the calls in flight get to come back and be journalled.
GRACE_SECONDS = 5.0
# A model's first call goes alone for this long, so that a bad key is found by one request.
SCOUT_SECONDS = 2.0
# A model that fails this many calls without ever answering is not asked again.
HOPELESS_FAILURES = 4
# With a model that answers sooner than this, a run waits for the CPU, and calls in a crowd take less of it.
SLOW_SECONDS = 0.5
_STARTED_TOGETHER = 8
_TICK = 0.05


class Halted(Exception):
    """Raised in place of a request once the work has been stopped."""


class Interrupted(MiddlehamError):
    pass


class Meter:
    """`halt` is why the work stopped. `unpriced` counts calls of unknown cost, which `spent` leaves out."""

    def __init__(self, budget: float | None) -> None:
        self.budget = budget
        self.spent = 0.0
        self.unpriced = 0
        self.halt: MiddlehamError | None = None
        self._models: list[Model] = []
        self._deadline: float | None = None
        self._starting = asyncio.Semaphore(_STARTED_TOGETHER)

    def caller(self, settings: ModelSettings, role: str) -> Caller:
        gate = self.gate(settings, role)
        attempt = gate.model.check_key().attempt
        return Caller(settings, lambda messages: gate.call(partial(attempt, messages)))

    def gate(self, settings: ModelSettings, role: str) -> "Gate":
        """For a model whose requests may be sent from another process, so that no key is needed here."""
        model = Model(settings, role)
        if self.budget is not None and not model.is_priced:
            raise BadInput(
                f"a budget can't be kept, since the price of {settings.model} is unknown: "
                "give it input_price and output_price in a plan file"
            )
        model.before_request = self._before_request
        self._models.append(model)
        return Gate(self, model)

    def count(self, call: Entry) -> None:
        """Adds a call, new or from before a resume. It is priced now if it could not be then."""
        cost = call["cost"]
        for model in self._models:
            if cost is None and call["prompt_tokens"] and model.settings.model == call["model"]:
                parts = ("completion_tokens", "cached_tokens", "cache_write_tokens")
                cost = model.price(call["prompt_tokens"], *(call.get(part) or 0 for part in parts))
        self.spent += cost or 0.0
        self.unpriced += cost is None

    def stop(self, reason: MiddlehamError) -> None:
        self.halt = self.halt or reason

    async def wait_in_line(self) -> None:
        """Lets calls start a few at a time.

        The loop takes a crowd of calls through each step together, so each waits for all the others' work.
        Their answers then come as a crowd too, and so on in every turn.
        """
        async with self._starting:
            await asyncio.sleep(0)

    def run(self, work: Coroutine[Any, Any, None], tick: Callable[[], None]) -> None:
        """Runs the work to its end, or after a halt until the calls in flight are back."""
        asyncio.run(self._supervise(work, tick))

    async def _supervise(self, work: Coroutine[Any, Any, None], tick: Callable[[], None]) -> None:
        set_up_requests_in_this_loop()
        # A semaphore serves one event loop.
        self._starting = asyncio.Semaphore(_STARTED_TOGETHER)
        loop, task = asyncio.get_running_loop(), asyncio.create_task(work)
        handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
        for number in handlers:
            loop.add_signal_handler(number, self._interrupt)
        try:
            while not (task.done() or self._may_cancel()):
                await asyncio.wait([task], timeout=_TICK)
                tick()
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
        finally:
            await close_connections()
            for number, handler in handlers.items():
                loop.remove_signal_handler(number)
                signal.signal(number, handler)

    def _may_cancel(self) -> bool:
        if self._deadline is not None and time.monotonic() >= self._deadline:
            return True
        return self.halt is not None and not any(model.in_flight for model in self._models)

    def _interrupt(self) -> None:
        self._deadline = time.monotonic() + (GRACE_SECONDS if self._deadline is None else 0)
        self.halt = Interrupted("interrupted")

    def _before_request(self) -> None:
        if self.budget is not None and self.spent >= self.budget and (self.spent or self._costs_money()):
            self.stop(MiddlehamError(f"the budget of ${self.budget:g} is spent (${self.spent:.4f})"))
        if self.halt:
            raise Halted

    def _costs_money(self) -> bool:
        return any(not model.is_free for model in self._models)


class Gate:
    """One model's calls. Until it has answered once, its failures are taken as signs of a bad setup."""

    def __init__(self, meter: Meter, model: Model) -> None:
        self._meter = meter
        self.model = model
        self._scouting_until: float | None = None
        self._answered = False
        self._quickest = math.inf
        self._failures: list[ModelFailed] = []

    async def call(self, attempt: Attempt) -> Call:
        await self._wait_for_scout()
        if self._quickest > SLOW_SECONDS:
            await self._meter.wait_in_line()
        if not self._answered and len(self._failures) >= HOPELESS_FAILURES:
            raise ModelFailed(f"not asked, as it has never answered: {self._failures[-1]}")
        try:
            with watching_failed_calls(self._count):
                call = await self.model.persist(attempt)
        except OutOfCredit as failure:
            self._meter.stop(failure)
            raise Halted from None
        except ModelFailed as failure:
            if not self._answered:
                if isinstance(failure, ModelRefused) and failure.bad_setup:
                    self._meter.stop(BadInput(f"check the key, the model's name and its settings: {failure}"))
                    raise Halted from None
                self._failures.append(failure)
            raise
        self._answered, self._quickest = True, min(self._quickest, call.latency)
        self._count(call)
        return call

    def _count(self, call: Call) -> None:
        self._meter.count(call.to_json())
        if call.cost is None and self._meter.budget is not None:
            missing = "cost" if self.model.price(1, 1) is None else "token counts"
            self._meter.stop(
                MiddlehamError(f"{call.model} reported no {missing}, so the budget can't be kept")
            )

    async def _wait_for_scout(self) -> None:
        if self._scouting_until is None:
            self._scouting_until = time.monotonic() + SCOUT_SECONDS
            return
        while not (self._answered or self._failures) and time.monotonic() < self._scouting_until:
            await asyncio.sleep(0.01)
