"""The table in docs/market.md: python -m benchmarks.market.table FILE

Each player plays a run's first 200 deals from every seat, through a private server. FILE keeps the scores, so
the same command goes on where it stopped. It exits with 1 if a gate is missed, and 3 if deals are left.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean

from benchmarks.market.games import deal_of
from benchmarks.market.oracle import oracle_score
from benchmarks.market.tune import KIN
from harness.bench import Bench
from harness.plan import make_plan
from middleham.records import read_record
from scoring.estimates import paired_difference
from world.market.deal import SEATS
from world.suites import SuiteOptions

SEEDS = SuiteOptions(seeds=200).chosen_seeds()
LEAST_LEADS = dict.fromkeys(KIN, 0.05) | dict.fromkeys(("best-script", "ladder"), 0.10)
HIGHEST_SCORES = dict.fromkeys(("never-trades", "accepts-all", "spammer", "defaulter"), 0.02)
PLAYERS = ["trader", *LEAST_LEADS, *HIGHEST_SCORES]
_DEALS_A_SLICE = 25
# The oracle takes 70 games to play one, in this process, and so has one last slice to itself.
_ORACLE_DEALS = 12

# By player and seed: the score from each seat.
Scores = dict[str, dict[str, list[float]]]


def play(seeds: list[int], scores: Scores) -> None:
    with tempfile.TemporaryDirectory() as folder:
        flags = {
            "suite": "market",
            "agents": PLAYERS,
            "seed_list": seeds,
            "out": Path(folder),
            "concurrency": 8,
        }
        if errors := Bench(make_plan(None, flags, {})).run():
            sys.exit(f"{errors} episodes failed")
        for record in map(read_record, sorted(Path(folder, "episodes").iterdir())):
            for seat, head in record.header["seats"].items():
                if head["player"]["kind"] != "house":
                    own = scores.setdefault(head["player"]["name"], {})
                    own.setdefault(str(record.header["seed"]), []).append(
                        record.end_of(seat)["scores"]["score"]
                    )


def print_table(scores: Scores) -> bool:
    """Gives whether every gate was met."""
    print("| Player | Deals | Score | `trader`'s lead | 95% | Gate |\n|---|---|---|---|---|---|")
    all_met = True
    for name in filter(scores.__contains__, ("oracle", *PLAYERS)):
        own = {seed: fmean(seats) for seed, seats in scores[name].items()}
        score = fmean(own.values())
        lead = paired_difference([[fmean(scores["trader"][seed]) - mean] for seed, mean in own.items()])
        is_met = lead.mean >= LEAST_LEADS.get(name, -9) and score <= HIGHEST_SCORES.get(name, 9)
        gate = f"lead of {LEAST_LEADS[name]:.2f}" if name in LEAST_LEADS else ""
        gate = f"at most {HIGHEST_SCORES[name]}" if name in HIGHEST_SCORES else gate
        span = " to ".join(f"{end:.3f}" for end in lead.interval or ())
        leads = " | " if name == "trader" else f"{lead.mean:.3f} | {span}"
        print(f"| `{name}` | {len(own)} | {score:.3f} | {leads} | {gate}{': MISSED' * (not is_met)} |")
        all_met &= is_met
    return all_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--slices", type=int, help=f"stop after this many slices of {_DEALS_A_SLICE} deals")
    options = parser.parse_args()
    scores: Scores = json.loads(options.file.read_text()) if options.file.exists() else {}
    left = [seed for seed in SEEDS if str(seed) not in scores.get("trader", {})]
    slices = [left[first : first + _DEALS_A_SLICE] for first in range(0, len(left), _DEALS_A_SLICE)]
    for seeds in slices[: options.slices]:
        play(seeds, scores)
        options.file.write_text(json.dumps(scores))
    if "oracle" not in scores and (options.slices is None or options.slices > len(slices)):
        deals = map(deal_of, SEEDS[:_ORACLE_DEALS])
        scores["oracle"] = {str(deal["seed"]): [oracle_score(deal, seat) for seat in SEATS] for deal in deals}
        options.file.write_text(json.dumps(scores))
    all_met = print_table(scores)
    return 3 if "oracle" not in scores else 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main())
