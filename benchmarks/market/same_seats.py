"""Sets markets that were played against the house beside `trader`'s and the oracle's from the same seats.

python -m benchmarks.market.same_seats RECORD...
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

from agents.market.trader import Trader
from benchmarks.market.games import Game
from benchmarks.market.oracle import oracle_score
from middleham.errors import BadInput
from scoring.replay import replay_file


def compared(path: Path) -> Iterator[tuple[str, list[float]]]:
    """The game's name, and the scores of its player, `trader` and the oracle."""
    replayed = replay_file(path)
    if replayed.setup["rules"] != "market" or replayed.difference:
        raise BadInput(f"{path}: {replayed.difference or 'it is not a market'}")
    for seat, own in replayed.by_seat().items():
        if own.record.by_house:
            continue
        if own.record.header["against"] != "house" or not own.result["scores"]:
            raise BadInput(f"{path}: it was not played to its end by one player against the house")
        deal = replayed.setup
        trader = Game(deal, seat, Trader(deal["objective"], "")).score()
        yield f"{deal['seed']}, {seat}", [own.result["scores"]["score"], trader, oracle_score(deal, seat)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="+", type=Path)
    try:
        rows = [row for path in parser.parse_args().records for row in compared(path)]
    except BadInput as error:
        print(error, file=sys.stderr)
        return 2
    rows.append(("mean", list(map(fmean, zip(*(scores for _, scores in rows), strict=True)))))
    print("| Deal and seat | Player | `trader` | Oracle |\n|---|---|---|---|")
    for name, scores in rows:
        print(f"| {name} | {' | '.join(f'{score:.2f}' for score in scores)} |")
    return 0


if __name__ == "__main__":
    sys.exit(main())
