"""Whether an export of ten times the episodes takes ten times as long, in the same memory."""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import python
from scoring.export.exporter import Selection, export_to
from tests.scoring.made_records import played

WARM_UP, SIZES = 5, (200, 2000)


def measure(scratch: Path) -> Iterator[Figure]:
    records = [played(seed=seed, cost=0.001) for seed in range(20)]
    for size in (WARM_UP, *SIZES):
        (scratch / str(size)).mkdir()
        for number in range(size):
            # Under another id it is another episode.
            record = records[number % len(records)]
            record.header["id"] = f"episode-{number}"
            (scratch / str(size) / f"{number}.jsonl").write_text(record.text())
    for shape in ("episodes", "turns", "chat"):
        each, peaks = [], []
        for size in SIZES:
            peaks.append(python("-m", __name__, scratch, size, shape).megabytes)
            each.append(float((scratch / "seconds").read_text()) / size)
            yield Figure(f"{shape}, {size:,} episodes, CPU for each", each[-1] * 1000, "ms")
            yield Figure(f"{shape}, {size:,} episodes, peak memory", peaks[-1], "MB")
        yield Figure(f"{shape}: CPU an episode, larger against smaller", each[1] / each[0], "times", 1.2)
        yield Figure(f"{shape}: peak memory, larger against smaller", peaks[1] / peaks[0], "times", 1.5)


def _export(scratch: Path, size: str, shape: str) -> None:
    """In a process of its own. A first small export takes the start-up, which would flatter the larger."""
    export_to(scratch / "out.jsonl", [scratch / str(WARM_UP)], shape, Selection())
    began = time.process_time()
    export_to(scratch / "out.jsonl", [scratch / size], shape, Selection())
    (scratch / "seconds").write_text(str(time.process_time() - began))


if __name__ == "__main__":
    _export(Path(sys.argv[1]), *sys.argv[2:])
