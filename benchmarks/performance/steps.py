"""Steps a CPU-second of an agent that moves at random, in `bench` over telnet and in TextWorld."""

from collections.abc import Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from benchmarks.performance.contest import Contender, cpu_seconds_a_unit
from benchmarks.performance.figures import Figure
from benchmarks.performance.runs import bench_arguments

EPISODES, AT_ONCE = 10_000, 200


def measure(scratch: Path) -> Iterator[Figure]:
    if not find_spec("textworld"):
        raise SystemExit("This measure needs its peer: python -m pip install textworld")
    (tally := scratch / "steps").touch()

    def turns_recorded() -> int:
        """An episode under way is in its private server's folder, and a finished one in the run's."""
        turns = 0
        for path in (*scratch.glob("middleham-*/records/*.jsonl"), *scratch.glob("run/episodes/*.jsonl")):
            with suppress(FileNotFoundError):
                turns += path.read_bytes().count(b'\n{"type":"turn"')
        return turns

    contenders = (
        Contender(bench_arguments(scratch / "run", EPISODES, AT_ONCE, "--agent", "random"), turns_recorded),
        Contender(
            ("-m", "benchmarks.performance.peers.textworld_steps", tally), lambda: tally.stat().st_size
        ),
    )
    ours, theirs = (1 / cost for cost in cpu_seconds_a_unit(contenders, 1000, seconds_each=25))
    yield Figure("bench, with its records", ours, "a s")
    yield Figure("TextWorld, 12 rooms and 14 objects", theirs, "a s")
    yield Figure("bench against TextWorld", ours / theirs, "times", at_least=2.5)
