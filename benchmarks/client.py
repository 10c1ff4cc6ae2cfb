"""What the Python client costs to import: python -m benchmarks.client

Each statement is timed in fresh processes. A busy machine stretches the wall time, and hardly the CPU time.
"""

import subprocess
import sys
from statistics import median

STATEMENTS = ("import middleham", "from middleham import Client")
RUNS = 15
_TIMED = """\
import time
wall, cpu = time.perf_counter(), time.process_time()
{}
print(time.perf_counter() - wall, time.process_time() - cpu)
"""


def main() -> None:
    for statement in STATEMENTS:
        command = [sys.executable, "-c", _TIMED.format(statement)]
        runs = [map(float, subprocess.check_output(command).split()) for _ in range(RUNS)]
        wall, cpu = (1000 * median(times) for times in zip(*runs, strict=True))
        print(f"{statement}: {wall:.0f} ms, {cpu:.0f} ms of CPU (medians of {RUNS})")


if __name__ == "__main__":
    main()
