"""Whether ten times the episodes take ten times as long, in the same memory."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import MIDDLEHAM, python
from benchmarks.performance.runs import bench

SIZES = (10, 650, 6500)


def measure(scratch: Path) -> Iterator[Figure]:
    """The smallest run stands for start-up, which would flatter the largest if it were left in."""
    # A first server also makes the empty database that later ones copy, which is no part of their start-up.
    bench(scratch, SIZES[0], 50, "--agent", "random")
    runs, folders = zip(*(bench(scratch, size, 50, "--agent", "random") for size in SIZES), strict=True)
    reports = [python(*MIDDLEHAM, "report", folder, "--html", scratch / "page.html") for folder in folders]
    for name, (least, *usages) in {"bench": runs, "report": reports}.items():
        each = []
        for size, usage in zip(SIZES[1:], usages, strict=True):
            each.append((usage.seconds - least.seconds) / (size - SIZES[0]))
            yield Figure(f"{name}, {size:,} episodes", usage.seconds, "s")
            yield Figure(f"{name}, {size:,} episodes, peak memory", usage.megabytes, "MB")
        yield Figure(f"{name}: time an episode, larger against smaller", each[1] / each[0], "times", 1.2)
        growth = usages[1].megabytes / usages[0].megabytes
        yield Figure(f"{name}: peak memory, larger against smaller", growth, "times", at_most=1.5)
