"""Fuzzes parsers, one after another: `nice python -m benchmarks.fuzz [TARGET]... --seconds 120 --out DIR`.

It needs atheris (`pip install atheris`), which steers by coverage. A fault is any exception but `BadInput`,
more than 10 s of CPU or 4 GB for one input, or time that grows with the square of the input. The first input
of each kind of fault is saved in DIR, with its traceback. Once it is mended it joins `tests/test_fuzzed.py`.
"""

import argparse
import multiprocessing
import os
import random
import resource
import signal
import sys
import time
import traceback
from pathlib import Path

import atheris

from benchmarks.fuzz.mutations import mutated, stretched

OURS = ("agents", "harness", "jazz", "middleham", "scoring", "server", "world")
with atheris.instrument_imports(include=OURS):
    # These rules would otherwise be imported at their first use, uninstrumented.
    import world.classic.rule_set
    import world.intrigue.rule_set  # noqa: F401
    from benchmarks.fuzz import targets

HANG_SECONDS = 10
MOST_MEMORY = 4 * 2**30
LONGEST_INPUT = 60_000
STRETCH = 25_000
# The share of the time that goes to stretched inputs.
STRETCHING = 0.25


class Hang(BaseException):
    """No `except Exception` in a parser can swallow it."""


class Campaign:
    def __init__(self, target: str, seconds: float, out: Path) -> None:
        self.target, self.seconds, self.out = target, seconds, out
        self.inputs, self.stretching, self.faults = 0, 0.0, set()
        self.corpus = out / "corpus" / target
        self.corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(targets.TARGETS[target].seeds()):
            (self.corpus / f"seed-{number}").write_bytes(seed)
            targets.run(target, seed)
        self.began, self.cpu_before = time.monotonic(), time.process_time()

    def try_input(self, data: bytes) -> None:
        self.timed(data)
        if data and self.stretching < STRETCHING * (time.process_time() - self.cpu_before):
            seed = self.inputs
            long = self.timed(longer := stretched(data, seed, 4 * STRETCH))
            self.stretching += long
            if long > 0.3 and long > 10 * self.timed(stretched(data, seed, STRETCH)):
                self.keep(f"quadratic-{self.busy_at}", longer, f"{long:.1f} s")
        if time.monotonic() - self.began > self.seconds:
            cpu = time.process_time() - self.cpu_before
            print(
                f"{self.target}: {self.inputs} inputs in {self.seconds:g} s ({cpu:.0f} s of CPU),",
                f"{len(self.faults)} kinds of fault",
                flush=True,
            )
            os._exit(bool(self.faults))

    def timed(self, data: bytes) -> float:
        self.inputs += 1
        began = self.input_began = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, 0.25, 0.25)
        try:
            targets.run(self.target, data)
        except (Exception, Hang) as error:
            frames = traceback.extract_tb(error.__traceback__)
            self.keep(f"{type(error).__name__}-{_place(frames)}", data, traceback.format_exc(limit=-12))
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
        return time.process_time() - began

    def look_in(self, number: int, frame: object) -> None:
        if time.process_time() - self.input_began > HANG_SECONDS:
            raise Hang
        self.busy_at = _place(traceback.extract_stack(frame))

    def keep(self, kind: str, data: bytes, details: str) -> None:
        if kind not in self.faults:
            self.faults.add(kind)
            (self.out / f"{self.target}-{kind}.input").write_bytes(data)
            (self.out / f"{self.target}-{kind}.txt").write_text(details, errors="replace")


def _place(frames: traceback.StackSummary) -> str:
    folders = tuple(str(Path(__file__).resolve().parents[2] / name) for name in OURS)
    frame = next((frame for frame in reversed(frames) if frame.filename.startswith(folders)), frames[-1])
    return f"{Path(frame.filename).stem}-{frame.name.strip('<>')}"


def _mutate(data: bytes, most: int, seed: int) -> bytes:
    dice = random.Random(seed)
    return atheris.Mutate(data, most) if dice.random() < 0.35 else mutated(data, dice)[:most]


def fuzz(target: str, seconds: float, out: Path) -> None:
    os.dup2(os.open(out / f"{target}.log", os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
    campaign = Campaign(target, seconds, out)
    signal.signal(signal.SIGPROF, campaign.look_in)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    flags = ["-seed=1", f"-max_len={LONGEST_INPUT}", "-rss_limit_mb=0", "-mutate_depth=2", "-timeout=600"]
    flags.append(f"-artifact_prefix={out}/{target}-")
    atheris.Setup([sys.argv[0], str(campaign.corpus), *flags], campaign.try_input, custom_mutator=_mutate)
    atheris.Fuzz()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    if unknown := set(options.targets) - set(targets.TARGETS):
        parser.error(f"there is no target {unknown.pop()}: choose from {', '.join(targets.TARGETS)}")
    options.out.mkdir(parents=True, exist_ok=True)
    failed = False
    for target in options.targets or targets.TARGETS:
        # libFuzzer runs once in a process, and never returns.
        child = multiprocessing.get_context("fork").Process(
            target=fuzz, args=(target, options.seconds, options.out)
        )
        child.start()
        child.join()
        failed |= bool(child.exitcode)
    if failed:
        sys.exit(f"Faults and logs are in {options.out}")


if __name__ == "__main__":
    main()
