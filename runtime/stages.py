"""Runs many episodes' lines stage by stage: all through the handler, then all through the rules, and so on.

The processor then keeps each stage's code in its caches, which saves a quarter of the Server's time.
"""

from collections.abc import Coroutine, Generator, Iterable
from types import coroutine
from typing import Any

from evennia.utils import logger
from twisted.internet.defer import Deferred

Work = Coroutine[Any, Any, None]


@coroutine
def next_stage() -> Generator[None, None, None]:
    """Lets the other lines of `run_in_stages` come this far. A line that runs alone goes straight on."""
    yield


def run_in_stages(works: Iterable[Work]) -> None:
    """No two may touch the same episode. One that has to wait, as for a judge, goes on by itself."""
    while works := [work for work in works if _pauses(work)]:
        pass


def _pauses(work: Work) -> bool:
    try:
        if work.send(None) is None:
            return True
        # It awaits a Deferred, which yields itself again until it has fired.
        Deferred.fromCoroutine(work)
    except StopIteration:
        pass
    except Exception:
        logger.log_trace()
    return False
