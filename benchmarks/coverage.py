"""How often each 95% interval holds the truth, on made-up agents: `python -m benchmarks.coverage`.

Every seed or tune has an effect of its own, and so has every cell in it, so repeats are not independent.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.special import expit, logit

from scoring import statistics
from scoring.estimates import Interval, mean_interval, paired_difference, rate_difference, rate_interval
from scoring.horizon import horizon
from scoring.statistics import Array

TRIALS = 4000
_TRUTH_DRAWS = 400_000
_AT_ONCE = 500
Dice = np.random.Generator
# Turns each episode's ease, which is about normal, into its value.
Values = Callable[[Array, Dice], Array]


@dataclass(frozen=True)
class Design:
    """`units` has the number of cells in each seed or tune."""

    name: str
    units: tuple[int, ...]
    repeats: int = 1
    of_tunes: bool = False


CLASSIC = Design("10 cells of 5 repeats", (2,) * 5, 5)
INTRIGUE = Design("100 cells", (4,) * 25)
HOUSE_BOOK = Design("33 tasks in 15 tunes", (3, 2, 1, 1, 1, 2, 2, 4, 4, 4, 3, 1, 1, 3, 1), of_tunes=True)
LARGE_BOOK = Design("260 tasks in 50 tunes", (2, 3, 5, 6, 10) * 10, of_tunes=True)
LINES_RUNS = ((1,) * 5, (1,) * 10, (2, 2, 2, 1, 1, 1, 1), (1, 1, 2) * 5, (1, 1, 2, 4) * 25)


def wins(rate: float) -> Values:
    return lambda ease, dice: (dice.random(ease.shape) < expit(logit(rate) + ease)).astype(float)


def smooth_score(ease: Array, dice: Dice) -> Array:
    return np.clip(3.8 + 0.15 * ease + dice.normal(0, 0.2, ease.shape), 1, 5)


def split_score(rate: float) -> Values:
    """As under the intrigue rules, where a win scores far above any loss."""
    return lambda ease, dice: 1.4 + 3 * wins(rate)(ease, dice) + dice.uniform(0, 0.6, ease.shape)


def overlap(ease: Array, dice: Dice) -> Array:
    middle = expit(0.3 * ease - 0.3)
    return np.asarray(dice.beta(12 * middle, 12 * (1 - middle)))


def distance(ease: Array, dice: Dice) -> Array:
    return np.asarray(dice.gamma(4, 0.6 * np.exp(-0.2 * ease)))


def exact_matches(ease: Array, dice: Dice) -> Array:
    return np.asarray(dice.binomial(4, expit(logit(0.03) + 0.5 * ease)) / 4)


def less(ours: Values, theirs: Values) -> Values:
    """Two agents on the same cells. Half of what makes a cell easy for one does so for the other."""
    return lambda ease, dice: ours(ease, dice) - theirs(ease / 2, dice)


@dataclass(frozen=True)
class Figure:
    """`interval` takes the values of each unit, and the number of cells."""

    name: str
    values: Values
    interval: Callable[[list[list[float]], int], Interval | None]
    # Whether the report also has a bootstrap interval for it.
    resampled: bool = False


def _between(lowest: float, highest: float) -> Callable[[list[list[float]], int], Interval | None]:
    return lambda units, cells: mean_interval(units, cells, lowest, highest)


def _paired(units: list[list[float]], cells: int) -> Interval | None:
    return paired_difference(units).interval


TOWN_FIGURES = (
    Figure("score", smooth_score, _between(1, 5), True),
    Figure("score that wins decide, 35% won", split_score(0.3), _between(1, 5), True),
    Figure("the same, 5% won", split_score(0.035), _between(1, 5), True),
    Figure("win rate of 35%", wins(0.3), rate_interval),
    Figure("win rate of 5%", wins(0.035), rate_interval),
    Figure("paired difference", less(smooth_score, smooth_score), _paired),
    Figure("the same, where wins decide", less(split_score(0.5), split_score(0.2)), _paired),
)
JAZZ_FIGURES = (
    Figure("Jaccard", overlap, _between(0, 1), True),
    Figure("a distance", distance, _between(0, np.inf), True),
    Figure("exact matches, 3%", exact_matches, _between(0, 1), True),
    Figure("paired difference", less(overlap, overlap), _paired, True),
)


def cases() -> Iterator[tuple[Design, Figure]]:
    for design in (CLASSIC, INTRIGUE, HOUSE_BOOK, LARGE_BOOK):
        yield from ((design, figure) for figure in (JAZZ_FIGURES if design.of_tunes else TOWN_FIGURES))


def coverage(design: Design, figure: Figure, trials: int, bootstrap: bool = False) -> float:
    """The share of trials whose interval holds the true mean: ours, or else the bootstrap's."""
    dice = np.random.default_rng(0)
    truth = figure.values(dice.normal(0, 1, _TRUTH_DRAWS), dice).mean()
    cells, starts = sum(design.units), np.cumsum(design.units)[:-1]
    of_unit = np.repeat(dice.normal(0, 1, (trials, len(design.units))), design.units, axis=1)
    ease = (of_unit + dice.normal(0, 1, (trials, cells))) / np.sqrt(2)
    runs = figure.values(np.repeat(ease[..., None], design.repeats, axis=2), dice)
    by_unit = [[unit.ravel().tolist() for unit in np.split(run, starts)] for run in runs]
    if bootstrap:
        drawn = by_unit if design.of_tunes else runs.tolist()
        batches = (drawn[first : first + _AT_ONCE] for first in range(0, trials, _AT_ONCE))
        found = [one for batch in batches for one in statistics.intervals(statistics.resample(batch))]
    else:
        found = [one for units in by_unit if (one := figure.interval(units, cells))]
    return sum(bool(low <= truth <= high) for low, high in found) / trials


def horizon_coverage(truth: float, seeds: int, trials: int) -> float:
    """For six levels, and an agent whose wins cross a half at `truth`. A seed is easy or hard at them all."""
    dice, levels, held = np.random.default_rng(0), np.arange(1, 7), 0
    for _ in range(trials):
        won = dice.random((seeds, 6)) < expit(0.7 * (truth - levels) + dice.normal(0, 0.7, (seeds, 1)))
        interval = horizon((seed, at + 1, bool(one)) for (seed, at), one in np.ndenumerate(won)).interval
        low, high = interval or (np.inf, -np.inf)
        held += low <= truth <= high
    return held / trials


def false_alarms(tunes: tuple[int, ...], rate: float, trials: int, *, against_chance: bool = False) -> float:
    """How often `lines` settles a lead that isn't there. `tunes` has the number of tasks in each."""
    dice, starts, alarms = np.random.default_rng(0), np.cumsum(tunes)[:-1], 0
    for _ in range(trials):
        # Each agent has its good and bad tunes.
        chances = np.repeat(dice.beta(6 * rate, 6 * (1 - rate), (2, len(tunes))), tunes, axis=1)
        ours, theirs = (dice.random(chances.shape) < chances).astype(float)
        gaps, bounds = (ours - rate, (-rate, 1 - rate)) if against_chance else (ours - theirs, (-1, 1))
        alarms += rate_difference([unit.tolist() for unit in np.split(gaps, starts)], *bounds).more_units == 0
    return alarms / trials


def main() -> None:
    print("| Size | Figure | Shown | Bootstrap |\n|---|---|---|---|")
    for design, figure in cases():
        theirs = f"{coverage(design, figure, TRIALS, bootstrap=True):.1%}" if figure.resampled else ""
        print(f"| {design.name} | {figure.name} | {coverage(design, figure, TRIALS):.1%} | {theirs} |")
    for seeds, truth in product((5, 25), (2, 3.5, 5.5)):
        held = horizon_coverage(truth, seeds, 400)
        print(f"| {seeds} seeds of 6 levels | a horizon of {truth} | {held:.1%} | |")
    for tunes, against_chance in product(LINES_RUNS, (False, True)):
        held = 1 - false_alarms(tunes, 0.25, TRIALS, against_chance=against_chance)
        rival = "chance" if against_chance else "an equal"
        print(f"| {sum(tunes)} tasks in {len(tunes)} tunes | lines, less {rival} | {held:.1%} | |")


if __name__ == "__main__":
    main()
