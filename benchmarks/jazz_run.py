"""Loading a jazz corpus, and a whole run on it: `python -m benchmarks.jazz_run OMNIBOOK.zip`."""

import os
import subprocess
import sys
import tempfile
import time

LOAD = """
import time; started = time.perf_counter()
import jazz; from middleham.places import data_folder; from pathlib import Path; import sys
jazz.corpus_in_use(data_folder(), Path(sys.argv[1])); print(time.perf_counter() - started)
"""


def python(*arguments: str) -> str:
    return subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout


def main(corpus: str) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ["MIDDLEHAM_HOME"] = home
        first, *later = (float(python("-c", LOAD, corpus)) for _ in range(6))
        print(f"first load, imports included   {first:6.2f} s")
        print(f"later loads, the slowest of 5  {max(later):6.2f} s   (target: under 0.2)")
        started = time.perf_counter()
        python("-m", "middleham", "bench", "--suite", "jazz", "--corpus", corpus)
        print(f"chord-scale's run and report   {time.perf_counter() - started:6.2f} s   (target: under 30)")


if __name__ == "__main__":
    main(*sys.argv[1:])
