"""litellm sets up each request in a thread, in case that must wait, as for a cloud's credentials.

Where it never waits, the thread only fights the event loop for the interpreter, which holds up every call.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any

NEVER_WAITING = frozenset({"openai", "openrouter", "hosted_vllm"})
# That of the request now being made.
PROVIDER = ContextVar("provider", default="")


def set_up_requests_in_this_loop() -> None:
    """Call at the start of an event loop of our own, since it replaces the loop's default executor."""
    asyncio.get_running_loop().set_default_executor(_Executor(thread_name_prefix="asyncio"))


class _Executor(ThreadPoolExecutor):
    def submit(self, work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Future[Any]:
        if PROVIDER.get() not in NEVER_WAITING or not _is_a_set_up(work):
            return super().submit(work, *arguments, **options)
        done: Future[Any] = Future()
        try:
            done.set_result(work(*arguments, **options))
        except Exception as error:
            done.set_exception(error)
        return done


def _is_a_set_up(work: Any) -> bool:
    """It comes as `partial(context.run, partial(completion, ...))`. A name's look-up, say, does not."""
    try:
        return bool(work.args[0].func.__name__ == "completion")
    except (AttributeError, IndexError):
        return False
