"""`middleham bench` at a chosen size, under the classic rules."""

import tempfile
from pathlib import Path

from benchmarks.performance.processes import MIDDLEHAM, Usage, python

TURNS = 50


def bench_arguments(folder: Path, episodes: int, concurrency: int, *options: object) -> tuple[object, ...]:
    size = ("--seeds", episodes // 10, "--repeats", 5, "--concurrency", concurrency)
    return (*MIDDLEHAM, "bench", "--out", folder, *size, *options)


def bench(scratch: Path, episodes: int, concurrency: int, *options: object) -> tuple[Usage, Path]:
    """A whole run in a new folder, with the report at its end."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    return python(*bench_arguments(folder, episodes, concurrency, *options)), folder
