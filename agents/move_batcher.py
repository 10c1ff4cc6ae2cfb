"""Lets the moves of one agent's episodes go to the server together."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

GAP_SECONDS = 0.06

Move = TypeVar("Move")


class MoveBatcher:
    """Waking the Portal and the Server for one line costs them several times the line itself.

    So a move that is ready soon after the last ones left waits for company, for at most the gap.
    It doesn't wait if no other episode is still thinking.
    """

    def __init__(self) -> None:
        self._thinking = 0
        self._next_departure = 0.0
        self._waiting: tuple[asyncio.Event, asyncio.TimerHandle] | None = None

    async def gather(self, thought: Awaitable[Move]) -> Move:
        self._thinking += 1
        try:
            move = await thought
        finally:
            self._thinking -= 1
        loop = asyncio.get_running_loop()
        if self._thinking and loop.time() < self._next_departure:
            self._waiting = self._waiting or (
                asyncio.Event(),
                loop.call_at(self._next_departure, self._depart),
            )
            await self._waiting[0].wait()
        else:
            self._depart()
        return move

    def _depart(self) -> None:
        self._next_departure = asyncio.get_running_loop().time() + GAP_SECONDS
        if self._waiting:
            (departure, timer), self._waiting = self._waiting, None
            timer.cancel()
            departure.set()
