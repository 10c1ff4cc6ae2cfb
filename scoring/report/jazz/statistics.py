"""Means and paired differences over tasks. Tasks from one tune are not independent, so tunes are drawn."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from jazz import Scores
from scoring import statistics
from scoring.estimates import SIGNIFICANCE, Interval, mean_interval, paired_difference

# Five tunes that all point one way do so by chance once in 16 times, so no test of them reaches 0.05.
FEWEST_TUNES = 6

_Key = TypeVar("_Key")
# A value for each task, by its id.
Series = Mapping[str, float]
_SHARE, _DISTANCE = (0.0, 1.0), (0.0, math.inf)
RANGES = {
    "jaccard": _SHARE,
    "interval_distance": _DISTANCE,
    "complexity_error": _DISTANCE,
    "dissonance_error": _DISTANCE,
    "forte_match": _SHARE,
    "exact_match": _SHARE,
    "phi": (-1.0, 1.0),
}


@dataclass(frozen=True, slots=True)
class Estimate:
    """No tasks give no mean, and one tune gives no interval. `p` is for a mean that is a difference.

    `interval` is the bootstrap's, which the JSON keeps. `t_interval` is the one that is shown.
    """

    mean: float | None = None
    interval: tuple[float, float] | None = None
    p: float | None = None
    tasks: int = 0
    tunes: int = 0
    t_interval: Interval | None = None

    @property
    def verdict(self) -> str | None:
        """The interval assumes more than the sign-flip test does, so the two have to agree."""
        if self.t_interval is None or self.p is None:
            return None
        low, high = self.t_interval
        if low <= 0 <= high:
            return "tied"
        if self.p >= SIGNIFICANCE:
            return "borderline"
        return "ahead" if low > 0 else "behind"


def difference(ours: Mapping[str, Scores], theirs: Mapping[str, Scores], metric: str) -> Series:
    """On the tasks that both have."""
    return {task: scores[metric] - theirs[task][metric] for task, scores in ours.items() if task in theirs}


def estimate(series: Mapping[_Key, Series], tune_of: Mapping[str, str]) -> dict[_Key, Estimate]:
    """Series that have the same tasks are resampled together, which is what makes many of them cheap.

    One whose key is not a metric's name is taken for a difference.
    """
    alike = defaultdict(list)
    for key, values in series.items():
        alike[tuple(sorted(values))].append(key)
    found = dict.fromkeys(alike.pop((), ()), Estimate())
    for tasks, keys in alike.items():
        tunes = defaultdict(list)
        for task in tasks:
            tunes[tune_of[task]].append(task)
        cells = [[[series[key][task] for task in tune] for tune in tunes.values()] for key in keys]
        bounds = statistics.intervals(statistics.resample(cells)) if len(tunes) > 1 else [None] * len(keys)
        sums = np.array([[math.fsum(cell) for cell in column] for column in cells]).T
        chances = statistics.sign_flip_p(sums) if len(tunes) >= FEWEST_TUNES else [None] * len(keys)
        for key, units, interval, p in zip(keys, cells, bounds, chances, strict=True):
            # Adding 0.0 turns a rounded -0.0 into 0.0.
            middle = statistics.mean(series[key].values()) + 0.0
            limits = RANGES.get(str(key))
            shown = mean_interval(units, len(tasks), *limits) if limits else paired_difference(units).interval
            found[key] = Estimate(middle, interval, p, len(tasks), len(tunes), shown)
    return found
