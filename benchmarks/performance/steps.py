"""Steps a CPU-second of an agent that moves at random, in `bench` over telnet and in TextWorld."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from benchmarks.performance.contest import Contender, cpu_seconds_a_unit
from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import MIDDLEHAM

AT_ONCE = 200
_MARKET = ("--suite", "market", "--seeds", 1000)
_TRADERS = [word for name in ("random", "spammer", "accepts-all", "defaulter") for word in ("--agent", name)]
# Each has its options, and its target.
GAMES = {
    "classic": (("--agent", "random", "--seeds", 2000, "--repeats", 5), 5),
    "inquest, level 3": (("--agent", "random", "--suite", "inquest", "--level", 3, "--seeds", 10_000), 2),
    "market, four agents": ((*_MARKET, *_TRADERS, "--together"), 2),
    "market, with three house players' moves to each step": ((*_MARKET, "--agent", "random"), None),
}


def measure(scratch: Path) -> Iterator[Figure]:
    python = os.environ.get("TEXTWORLD_PYTHON", sys.executable)
    if subprocess.run([python, "-c", "import textworld"], capture_output=True).returncode:
        raise SystemExit("This measure needs its peer: set TEXTWORLD_PYTHON to a Python that has textworld")
    (tally := scratch / "steps").touch()
    peer = ("-m", "benchmarks.performance.peers.textworld_steps", tally)
    contenders = [Contender(peer, lambda: tally.stat().st_size, python)]
    contenders += (_bench(Path(mkdtemp(dir=scratch)), options) for options, _ in GAMES.values())
    theirs, *ours = (1 / cost for cost in cpu_seconds_a_unit(contenders, 2000, seconds_each=15))
    yield Figure("TextWorld, 12 rooms and 14 objects", theirs, "a s")
    for (name, (_, target)), pace in zip(GAMES.items(), ours, strict=True):
        yield Figure(name, pace, "a s")
        yield Figure("  against TextWorld", pace / theirs, "times", at_least=target)


def _bench(folder: Path, options: tuple[object, ...]) -> Contender:
    arguments = (*MIDDLEHAM, "bench", "--out", folder / "run", "--concurrency", AT_ONCE, *options)
    steps = _Steps(folder)
    return Contender(arguments, steps.count, environment={"TMPDIR": str(folder)}, between=steps.keep_records)


class _Steps:
    """A step is a line that an agent sent, and that spent a turn.

    A finished record is for a moment in neither the server's folder nor the run's, so the server's is linked.
    """

    def __init__(self, folder: Path) -> None:
        self._folder, self._kept = folder, folder / "kept"
        self._kept.mkdir()

    def keep_records(self) -> None:
        for path in self._folder.glob("middleham-*/records/*.jsonl"):
            with suppress(FileNotFoundError, FileExistsError):
                (self._kept / path.name).hardlink_to(path)

    def count(self) -> int:
        self.keep_records()
        records = (*self._kept.iterdir(), *self._folder.glob("run/episodes/*.jsonl"))
        return sum(dict(_steps_in(text) for path in records if b"\n" in (text := path.read_bytes())).values())


def _steps_in(record: bytes) -> tuple[str, int]:
    """With the record's id."""
    header = json.loads(record.partition(b"\n")[0])
    seats = header.get("seats", {})
    agents = {seat.encode() for seat, head in seats.items() if head["player"]["kind"] == "agent"}
    movers = re.findall(rb'\n{"type":"move","round":\d+,"seat":"(\w+)"', record)
    return header["id"], record.count(b'\n{"type":"turn"') + sum(seat in agents for seat in movers)
