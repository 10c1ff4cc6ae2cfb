"""How long a user waits: the median of five tries, after one that warms the caches."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import MIDDLEHAM, public_server, python


def measure(scratch: Path) -> Iterator[Figure]:
    record = scratch / "episode.jsonl"
    python(*MIDDLEHAM, "agent", "--agent", "random", "--seed", 1, "--out", record)

    def until_ready() -> float:
        started = time.perf_counter()
        with public_server(scratch):
            return time.perf_counter() - started

    yield Figure("middleham --help", _warm(lambda: python(*MIDDLEHAM, "--help").seconds), "s", 0.3)
    yield Figure("replay of 50 turns", _warm(lambda: python(*MIDDLEHAM, "replay", record).seconds), "s", 0.5)
    yield Figure("serve, until it is ready", _warm(until_ready), "s", at_most=5)
    for statement, target in (("import middleham", 0.2), ("from middleham import Client", None)):
        seconds = _warm(lambda statement=statement: python("-c", statement).seconds)
        yield Figure(f"python -c '{statement}'", seconds, "s", at_most=target)


def _warm(timed: Callable[[], float]) -> float:
    return median([timed() for _ in range(6)][1:])
