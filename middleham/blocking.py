"""Runs an asyncio object on a loop of its own, so that it also works inside a running one."""

import asyncio
import os
import threading
import weakref
from collections.abc import Callable, Coroutine
from functools import cache
from typing import Any, TypeVar

from middleham.errors import MiddlehamError

Result = TypeVar("Result")
_Close = Callable[[], Coroutine[Any, Any, None]]


class Blocking:
    """The base of a blocking wrapper. `close` is the wrapped object's."""

    def __init__(self, close: _Close) -> None:
        self._close = close
        self._process: int | None = None

    def _close_here(self) -> None:
        if self._process == os.getpid():
            self._wait(self._close())

    def _adopt(self) -> int:
        """Makes it this process's, which closes it once nothing refers to it."""
        if self._process is None:
            self._process = os.getpid()
            # As when a notebook's cell is run again. At exit it is too late, and servers stop anyway.
            weakref.finalize(self, _close_soon, self._close, self._process).atexit = False
        return self._process

    def _wait(self, work: Coroutine[Any, Any, Result]) -> Result:
        if self._adopt() != os.getpid():
            work.close()
            raise MiddlehamError("a client can't be used after a fork: make one in each process")
        return wait_for(work)


def wait_for(work: Coroutine[Any, Any, Result]) -> Result:
    future = asyncio.run_coroutine_threadsafe(work, _loop(os.getpid()))
    try:
        return future.result()
    finally:
        future.cancel()


def _close_soon(close: _Close, process: int) -> None:
    if process == os.getpid():
        asyncio.run_coroutine_threadsafe(close(), _loop(process))


@cache
def _loop(process: int) -> asyncio.AbstractEventLoop:
    """One for each process, since a fork takes no thread with it."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="middleham", daemon=True).start()
    return loop
