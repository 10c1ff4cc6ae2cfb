"""Tunes `trader` and each of its kin for itself: python -m benchmarks.market.tune [NAME]...

Each generation plays random changes of the tuning, each against its opposite on the same deals,
and moves towards those that did better. It prints the tuning to put in `agents/market/trader.py`.
"""

import argparse
import pkgutil
import random

from agents.market.trader import Tuning
from benchmarks.market.games import mean_score, tuning_games, variant
from world.market.rule_set import MarketDay

KIN = ("forgetful", "ignores-reputation", "credulous", "never-haggles")
# The size of a trial change in each.
_STEPS = Tuning(3, 3, 0.07, 4, 2.5, 4, 1, 2.5, 1.5, 0.2, 0.15, 2, 0.1, 0.3, 1.5)
_GAMES_A_TRIAL, _RATE = 2, 25


def tuned(player: type, generations: int, trials: int, first_game: int) -> Tuning:
    dice, tuning = random.Random(first_game), player.tuning
    for generation in range(generations):
        slopes = [0.0] * len(tuning)
        for trial in range(trials):
            first = first_game + (generation * trials + trial) * _GAMES_A_TRIAL
            games, signs = tuning_games(first, first + _GAMES_A_TRIAL), [dice.choice((-1, 1)) for _ in tuning]
            ahead, behind = (
                mean_score(variant(player, tuning=_moved(tuning, [way * sign for sign in signs])), games)
                for way in (1, -1)
            )
            slopes = [
                slope + sign * (ahead - behind) / trials for slope, sign in zip(slopes, signs, strict=True)
            ]
        rate = _RATE * (1 - 0.7 * generation / generations)
        tuning = _moved(tuning, [max(-1, min(1, rate * slope)) for slope in slopes])
    return tuning


def _moved(tuning: Tuning, steps: list[float]) -> Tuning:
    return Tuning(
        *(round(max(0, old + size * step), 2) for old, size, step in zip(tuning, _STEPS, steps, strict=True))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["trader", *KIN])
    parser.add_argument("--generations", type=int, default=5)
    parser.add_argument("--trials", type=int, default=60)
    parser.add_argument("--first-game", type=int, default=1000)
    options = parser.parse_args()
    for name in options.names:
        player = pkgutil.resolve_name(MarketDay.players[name])
        tuning = tuned(player, options.generations, options.trials, options.first_game)
        print(f"{name}: tuning = Tuning{tuple(tuning)}", flush=True)


if __name__ == "__main__":
    main()
