"""Intervals and tests for a mean whose values come in units, such as the episodes of one seed.

The values of a unit are not independent, so the standard error comes from how the units differ.
`benchmarks/coverage.py` measures how often each interval holds the truth.
"""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from scipy import special

from scoring.statistics import mean

SIGNIFICANCE = 0.05
POWER = 0.8
MOST_UNITS = 100_000
_PLACES = 9
_LEANING_TO_SETTLE = math.floor(2 - math.log2(SIGNIFICANCE))

Interval = tuple[float, float]
Units = Collection[Sequence[float]]


@dataclass(frozen=True, slots=True)
class Difference:
    """One unit gives no interval or test. `more_units` is 0 once settled, and None if no number would do."""

    mean: float
    interval: Interval | None = None
    p: float | None = None
    more_units: int | None = None


def mean_interval(
    units: Units, cells: int, lowest: float = -math.inf, highest: float = math.inf
) -> Interval | None:
    """Student's t over the units. Between two bounds it is Wilson's form, which leans away from them."""
    if len(units) < 2:
        return None
    middle, error, freedom = _spread(units)
    reach, width = _quantile(freedom) * error, highest - lowest
    if math.isinf(width):
        return _rounded(max(lowest, middle - reach), min(highest, middle + reach))
    low, high = _wilson((middle - lowest) / width, reach / width, cells)
    return _rounded(lowest + low * width, lowest + high * width)


def rate_interval(units: Units, cells: int) -> Interval | None:
    """For values of 0 and 1. It is never narrower than if every value were independent."""
    if len(units) < 2:
        return None
    rate, error, freedom = _spread(units)
    independent = math.sqrt(rate * (1 - rate) / sum(map(len, units)))
    return _rounded(*_wilson(rate, _quantile(freedom) * max(error, independent), cells))


def paired_difference(units: Units, widest: float = math.inf) -> Difference:
    """A two-sided t test of differences, one for each cell. None can be further from 0 than `widest`."""
    if len(units) < 2:
        return Difference(_mean(units))
    middle, error, freedom = _spread(units)
    reach = _quantile(freedom) * error
    if error:
        p = 2 * float(special.stdtr(freedom, -abs(middle) / error))
    else:
        # With no spread there is no t. This is the chance that so many cells all lean one way.
        leaning = sum(value * middle > 0 for unit in units for value in unit)
        p = min(1.0, 2.0 ** (1 - leaning))
    if p < SIGNIFICANCE:
        more: int | None = 0
    elif error:
        more = _more_units(middle, error, len(units))
    else:
        more = math.ceil((_LEANING_TO_SETTLE - leaning) * len(units) / leaning) if leaning else None
    return Difference(middle, _rounded(max(-widest, middle - reach), min(widest, middle + reach)), p, more)


def rate_difference(units: Units, lowest: float = -1, highest: float = 1) -> Difference:
    """Of answers that are right or wrong, where a few that all lean one way show too little spread for t.

    So the test has one more unit at each bound, as in Bonett and Price's interval (2012).
    """
    if len(units) < 2:
        return Difference(_mean(units))
    found = paired_difference([*units, [lowest], [highest]])
    assert found.interval
    low, high = found.interval
    return replace(found, mean=_mean(units), interval=(max(low, lowest), min(high, highest)))


def holm(p_values: Sequence[float]) -> list[float]:
    """Each p, adjusted for how many were tested."""
    adjusted, highest = list(p_values), 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[index] = highest = max(highest, min(1.0, (len(p_values) - place) * p_values[index]))
    return adjusted


def pass_k(repeats: Iterable[Sequence[float]], k: int) -> float:
    """The chance of winning all of `k` tries at a task, from each task's wins (1) and losses (0)."""
    return mean([math.comb(int(sum(wins)), k) / math.comb(len(wins), k) for wins in repeats])


def _mean(units: Units) -> float:
    # Adding 0.0 turns a rounded -0.0 into 0.0.
    return mean([value for unit in units for value in unit]) + 0.0


def _spread(units: Units) -> tuple[float, float, float]:
    """The mean, its standard error and the degrees of freedom.

    These are Bell and McCaffrey's, which allow for units of unequal size. With equal ones they are Student's.
    """
    middle, total = _mean(units), sum(map(len, units))
    shares = [len(unit) / total for unit in units]
    variance = math.fsum(
        ((math.fsum(unit) - middle * len(unit)) / total) ** 2 / (1 - share)
        for unit, share in zip(units, shares, strict=True)
    )
    weights = [share**2 / (1 - share) for share in shares]
    crossed = math.fsum(weights) ** 2 - math.fsum(weight**2 for weight in weights)
    # The mean was rounded, which leaves a trace of spread where there is none.
    error = math.sqrt(variance) if variance > 10 ** (-2 * _PLACES) else 0.0
    return middle, error, 1 / (math.fsum(share**2 for share in shares) + crossed)


@lru_cache(maxsize=1024)
def _quantile(freedom: float, share: float = 1 - SIGNIFICANCE / 2) -> float:
    return float(special.stdtrit(freedom, share))


def _wilson(share: float, reach: float, cells: int) -> Interval:
    """Where no spread was seen, as when the share sits on a bound, each cell counts as one try."""
    spread = max(0.0, share * (1 - share))
    pull = reach**2 / spread if spread and reach else float(special.ndtri(SIGNIFICANCE / 2)) ** 2 / cells
    half = math.sqrt(pull * spread + pull**2 / 4)
    return (share + pull / 2 - half) / (1 + pull), (share + pull / 2 + half) / (1 + pull)


def _more_units(difference: float, error: float, units: int) -> int | None:
    """How many more would find a true difference of this size with a chance of `POWER`."""

    def enough(more: int) -> bool:
        total = units + more
        needed = _quantile(total - 1) + _quantile(total - 1, POWER)
        return abs(difference) > needed * error * math.sqrt(units / total)

    more = bisect_left(range(MOST_UNITS), True, lo=1, key=enough)
    return more if more < MOST_UNITS else None


def _rounded(low: float, high: float) -> Interval:
    return round(low, _PLACES) + 0.0, round(high, _PLACES) + 0.0
