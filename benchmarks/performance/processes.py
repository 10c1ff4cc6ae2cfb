"""Runs a command, and measures it together with every process that it starts."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.processes import Served, serving

MIDDLEHAM = ("-m", "middleham")
_SAMPLE_SECONDS = 0.25


@dataclass(frozen=True)
class Usage:
    """`megabytes` is the peak of the processes' resident memory, added up."""

    seconds: float
    megabytes: float


def python(*arguments: object) -> Usage:
    with tempfile.TemporaryFile("w+") as errors:
        started, peak = time.perf_counter(), 0.0
        process = psutil.Popen(
            [sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=errors
        )
        sampled = 0.0
        while process.poll() is None:
            if time.perf_counter() - sampled > _SAMPLE_SECONDS:
                sampled = time.perf_counter()
                with suppress(psutil.Error):
                    peak = max(peak, megabytes([process, *process.children(recursive=True)]))
            time.sleep(0.005)
        seconds = time.perf_counter() - started
        errors.seek(0)
        if process.returncode:
            raise subprocess.SubprocessError(f"{arguments} failed:\n{errors.read()[-2000:]}")
        return Usage(seconds, peak)


def megabytes(processes: list[psutil.Process]) -> float:
    return sum(process.memory_info().rss for process in processes) / 1e6


@contextmanager
def public_server(scratch: Path) -> Iterator[Served]:
    """`middleham serve`, with the limits that it ships with."""
    with serving(scratch / "town") as served:
        yield served
        assert "Traceback" not in served.logs(), served.logs()[-2000:]
