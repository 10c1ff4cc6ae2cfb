"""Runs the measures that are named, or all of them, and prints each figure beside its target."""

import argparse
import os
import platform
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks.performance import (
    crowd,
    export,
    forks,
    litellm_patches,
    pages,
    scale,
    soak,
    start_up,
    steps,
    throughput,
    turn_cost,
)

MEASURES = {
    "start-up": start_up.measure,
    "turn-cost": turn_cost.measure,
    "litellm-patches": litellm_patches.measure,
    "steps": steps.measure,
    "forks": forks.measure,
    "crowd": crowd.measure,
    "pages": pages.measure,
    "throughput": throughput.measure,
    "scale": scale.measure,
    "export": export.measure,
    "soak": soak.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.performance", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    names = parser.parse_args().names or list(MEASURES)
    if unknown := [name for name in names if name not in MEASURES]:
        parser.error(f"there is no measure '{unknown[0]}': choose from {', '.join(MEASURES)}")
    print(f"{os.cpu_count()} cores, Python {platform.python_version()}, Evennia {version('evennia')}")
    os.environ.update(NO_PROXY="127.0.0.1", OPENAI_API_KEY="none")
    missed = 0
    for name in names:
        print(f"\n{name} (load average {os.getloadavg()[0]:.1f})", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            os.environ.update(TMPDIR=scratch, MIDDLEHAM_HOME=f"{scratch}/home")
            for figure in MEASURES[name](Path(scratch)):
                print(figure, flush=True)
                missed += figure.missed
    return 1 if missed else 0


raise SystemExit(main())
