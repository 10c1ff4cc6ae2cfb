"""Shares a run's concurrency between its agents."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

Job = Callable[[], Awaitable[None]]


@dataclass
class Lane:
    """One agent's waiting episodes, and the most that it may play at once."""

    waiting: deque[Job]
    limit: int
    running: int = 0
    started: int = 0


async def run_lanes(lanes: Sequence[Lane], concurrency: int, stopped: Callable[[], bool]) -> None:
    """A free place goes to the lane that holds the fewest, so a slow model takes no other's share."""

    async def work() -> None:
        while not stopped() and (
            ready := [lane for lane in lanes if lane.waiting and lane.running < lane.limit]
        ):
            lane = min(ready, key=lambda lane: (lane.running, lane.started))
            lane.running += 1
            lane.started += 1
            await lane.waiting.popleft()()
            lane.running -= 1

    async with asyncio.TaskGroup() as workers:
        for _ in range(concurrency):
            workers.create_task(work())
