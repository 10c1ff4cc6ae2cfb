"""Keeps a wave of logins from holding up those who are already playing."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from twisted.internet import reactor
from twisted.internet.defer import DeferredLock, DeferredSemaphore
from twisted.internet.threads import deferToThread

Result = TypeVar("Result")

_GAP_SECONDS = 0.002
_one_at_a_time = DeferredLock()
_hashing = DeferredSemaphore(max(2, (os.cpu_count() or 1) // 2))


@asynccontextmanager
async def login_turn() -> AsyncIterator[None]:
    """A login is some 30 ms of database work. Other players' lines are read between one and the next."""
    await _one_at_a_time.acquire()
    try:
        yield
    finally:
        reactor.callLater(_GAP_SECONDS, _one_at_a_time.release)


async def hashed_aside(function: Callable[..., Result], *arguments: Any) -> Result:
    """Hashing a password takes a third of a second, so it gets a thread, and few run at once."""
    result: Result = await _hashing.run(deferToThread, function, *arguments)
    return result
