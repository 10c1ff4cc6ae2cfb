"""`middleham bench` at a chosen size."""

import tempfile
from pathlib import Path

from benchmarks.performance.processes import MIDDLEHAM, Usage, python
from middleham.records import read_record

TURNS = 50


def bench(scratch: Path, episodes: int, concurrency: int, *options: object) -> tuple[Usage, Path]:
    """A classic run in a new folder, with the report at its end."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    size = ("--seeds", episodes // 10, "--repeats", 5, "--concurrency", concurrency)
    return python(*MIDDLEHAM, "bench", "--out", folder, *size, *options), folder


def report(scratch: Path, folder: Path) -> Usage:
    return python(*MIDDLEHAM, "report", folder, "--html", scratch / "page.html")


def turns_in(folder: Path) -> int:
    return sum(len(read_record(path).turns) for path in (folder / "episodes").iterdir())
