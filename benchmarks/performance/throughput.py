"""A run of the published size against a model that takes 2 s to answer."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path

from benchmarks.performance.figures import Figure
from benchmarks.performance.runs import TURNS, bench
from benchmarks.performance.stub import stub_model

EPISODES, AT_ONCE, DELAY = 650, 200, 2


def measure(scratch: Path) -> Iterator[Figure]:
    with stub_model(DELAY) as stub:
        usage, _ = bench(scratch, EPISODES, AT_ONCE, *stub.options)
        assert stub.calls() == EPISODES * TURNS
    ideal = ceil(EPISODES / AT_ONCE) * TURNS * DELAY
    yield Figure(f"{EPISODES} episodes, with start-up and the report", usage.seconds, "s")
    yield Figure(f"against the ideal {ideal} s", usage.seconds / ideal, "times", at_most=1.10)
    yield Figure("peak memory of all its processes", usage.megabytes, "MB", at_most=1000)
