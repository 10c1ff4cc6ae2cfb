"""Steps a CPU-second of an agent that moves at random, in `bench` and in TextWorld."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import python
from benchmarks.performance.runs import bench, report, turns_in


def measure(scratch: Path) -> Iterator[Figure]:
    if not find_spec("textworld"):
        raise SystemExit("This measure needs its peer: python -m pip install textworld")
    # The first server on a machine also makes the empty database that later ones copy.
    bench(scratch, 10, 50, "--agent", "random")
    (few, small), (many, large) = (bench(scratch, size, 50, "--agent", "random") for size in (50, 2050))
    steps, cpu = turns_in(large) - turns_in(small), many.cpu_seconds - few.cpu_seconds
    yield Figure("bench over telnet, with its records and its report", steps / cpu, "a s")
    ours = steps / (cpu - report(scratch, large).cpu_seconds + report(scratch, small).cpu_seconds)
    yield Figure("the same less the report, which TextWorld doesn't make", ours, "a s")
    theirs = float(python("-m", "benchmarks.performance.peers.textworld_steps", scratch).output.split()[-1])
    yield Figure("TextWorld, 12 rooms and 14 objects", theirs, "a s")
    yield Figure("bench against TextWorld", ours / theirs, "times", at_least=2.5)
