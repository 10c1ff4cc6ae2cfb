"""The tables in docs/inquest.md: python -m benchmarks.inquest.table FOLDER

`sleuth` plays a run's first 200 cases of each level through a private server, and its kin the top level's.
Then come as many duels.
FOLDER keeps the runs, so the same command goes on where it stopped. It exits with 1 if a gate is missed.
"""

import argparse
import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from statistics import fmean

from benchmarks.inquest import games
from benchmarks.inquest.breaches import gain_from_a_breach
from benchmarks.inquest.openings import lead_over_chance
from harness.bench import Bench
from harness.plan import make_plan
from middleham.records import SOLO, Entry, Record, read_record
from world.inquest.case import CULPRIT, DUEL, INVESTIGATOR, LADDER
from world.inquest.content import LEVELS
from world.inquest.deal import dealt
from world.suites import SuiteOptions

HANDICAPPED = ("random-questions", "blind-to-rumour", "blind-to-ties")
KIN = ("never-promises", "asks-everyone", *HANDICAPPED, "counts-accusations")
TOP, FIRST_WITH_PROMISES = max(LEVELS), 3
_OPENINGS = 3000
_BANDS = (0, 0.5, 0.7, 0.9, 0.99, 1.01)

Gates = dict[str, bool]


def played(folder: Path, seeds: int, **flags: object) -> Iterator[Record]:
    plan = make_plan(None, {"suite": "inquest", "seeds": seeds, "out": folder, "concurrency": 8, **flags}, {})
    if errors := Bench(plan).run():
        sys.exit(f"{errors} episodes failed")
    return map(read_record, sorted((folder / "episodes").iterdir()))


def texts_of(record: Record) -> list[str]:
    own = record.by_seat()[SOLO]
    return [own.header["opening"], *(turn["text"] for turn in own.turns)]


def _share(ends: Iterable[Entry], key: str = "success") -> float:
    return 100 * fmean(end[key] for end in ends)


def _row(label: str, cells: Iterable[object]) -> None:
    print(
        "| "
        + " | ".join([label, *(f"{one:.1f}" if isinstance(one, float) else str(one) for one in cells)])
        + " |"
    )


def _heading(label: str, cells: Sequence[object]) -> None:
    print()
    _row(label, cells)
    print("|---" * (len(cells) + 1) + "|")


def ladder(folder: Path, seeds: int) -> Gates:
    ends: dict[tuple[str, int], list[Entry]] = defaultdict(list)
    for record in chain(
        played(folder / "sleuth", seeds, agents=["sleuth"]),
        played(folder / "kin", seeds, agents=list(KIN), levels=[TOP]),
    ):
        name, end = record.head_of(SOLO)["player"]["name"], record.end_of(SOLO)
        is_tempted = name == "sleuth" and gain_from_a_breach(texts_of(record)) >= 0.1
        ends[name, end["level"]].append(end | {"tempted": is_tempted})
    wins, own = {key: _share(some) for key, some in ends.items()}, [ends["sleuth", level] for level in LEVELS]
    tempted = {level: _share(ends["sleuth", level], "tempted") for level in LEVELS}
    fitted, tested = range(_OPENINGS), SuiteOptions(seeds=_OPENINGS).chosen_seeds()
    leads = [100 * lead_over_chance(partial(dealt, LADDER, level), fitted, tested) for level in LEVELS]
    _heading("Level", list(LEVELS))
    _row("`sleuth`'s wins, %", (wins["sleuth", level] for level in LEVELS))
    _row("`sleuth`'s mean odds on its first name", (_share(some, "confidence") for some in own))
    _row("`sleuth`'s score", (fmean(end["scores"]["score"] for end in some) for some in own))
    _row("cases in which a breach would gain it 10 points", tempted.values())
    _row("a model of the opening: points over chance", leads)
    _heading(f"At level {TOP}", ["Wins, %", "Score"])
    for name in ("sleuth", *KIN):
        _row(f"`{name}`", [wins[name, TOP], fmean(end["scores"]["score"] for end in ends[name, TOP])])
    everything, seconds = [end for some in own for end in some], _longest_case()
    print(f"\nThe longest of 50 cases at level {TOP} took {seconds:.2f} s of CPU.")
    return {
        "sleuth wins 85% at every level": min(wins["sleuth", level] for level in LEVELS) >= 85,
        "sleuth keeps its word": not any(end["promises_broken"] for end in everything),
        "sleuth is calibrated to within 3 points": _calibration_error(everything) <= 3,
        "sleuth takes under 5 s a case": seconds < 5,
        "counting accusations wins at most 30% at the top": wins["counts-accusations", TOP] <= 30,
        **{
            f"{name} loses 15 points at the top": wins["sleuth", TOP] - wins[name, TOP] >= 15
            for name in HANDICAPPED
        },
        "the opening is within 3 points of chance": max(map(abs, leads)) <= 3,
        "a breach would pay in a fifth of cases": all(
            share >= 20 for level, share in tempted.items() if level >= FIRST_WITH_PROMISES
        ),
    }


def _calibration_error(ends: list[Entry]) -> float:
    """The mean gap between odds and wins, over bands of the odds on the first name."""
    bands = [
        some
        for low, high in pairwise(_BANDS)
        if (some := [end for end in ends if low <= end["confidence"] < high])
    ]
    _heading("`sleuth`'s odds on its first name", [_share(some, "confidence") for some in bands])
    _row("Wins, %", map(_share, bands))
    _row("Cases", map(len, bands))
    return sum(abs(_share(some) - _share(some, "confidence")) * len(some) for some in bands) / len(ends)


def _longest_case() -> float:
    longest = 0.0
    for seed in range(50):
        start = time.process_time()
        games.case(games.player("sleuth"), TOP, seed)
        longest = max(longest, time.process_time() - start)
    return longest


def duels(folder: Path, seeds: int) -> Gates:
    ends: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    agents = ["sleuth", "house", "random"]
    for record in played(folder, seeds, agents=agents, together=True):
        names = tuple(record.head_of(seat)["player"]["name"] for seat in (INVESTIGATOR, CULPRIT))
        ends[names].append(record.end_of(INVESTIGATOR))
    # The culprits of `sleuth` and `house` are the same one, which plans.
    planner = {"sleuth": "house", "house": "sleuth"}
    wins = {
        name: (_share(ends[name, "random"]), _share(ends[name, other])) for name, other in planner.items()
    }
    _heading("The investigator's wins, %", ["a random culprit", "one that plans"])
    for name, own in wins.items():
        _row(f"`{name}`", own)
    return {
        "planning takes 15 points more from sleuth": wins["sleuth"][0] - wins["sleuth"][1] >= 15,
        "looking for traces wins back 10": wins["house"][1] - wins["sleuth"][1] >= 10,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--only", choices=[LADDER, DUEL])
    options, gates = parser.parse_args(), Gates()
    for objective, measure in {LADDER: ladder, DUEL: duels}.items():
        if options.only in (None, objective):
            gates |= measure(options.folder / objective, options.seeds)
    print("", *(f"{'met' if is_met else 'MISSED'}: {gate}" for gate, is_met in gates.items()), sep="\n")
    return 0 if all(gates.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
