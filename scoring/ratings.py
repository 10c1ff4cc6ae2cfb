"""Ratings from who outscored whom: Bradley and Terry's model, fitted by choix, on Elo's scale."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import connected_components

from scoring.estimates import SIGNIFICANCE, Interval

MEAN_RATING = 1000
RESAMPLES = 400
_POINTS = 400 / math.log(10)
# Half a win each way for every pair that met, so that one who never lost still has a finite rating.
_PRIOR_WINS = 0.5

# For one deal: the share of a win that the first of each pair took from the second.
Wins = Mapping[tuple[int, int], float]


class Rating(NamedTuple):
    rating: float
    interval: Interval


def ratings(players: int, deals: Sequence[Wins]) -> list[Rating] | None:
    """None unless meetings link every player to every other.

    Intervals are a Bayesian bootstrap's over the deals, since one deal's results are not independent.
    """
    import choix

    wins = np.zeros((len(deals), players, players))
    for number, deal in enumerate(deals):
        for (first, second), share in deal.items():
            wins[number, first, second] += share
            wins[number, second, first] += 1 - share
    total = wins.sum(axis=0)
    met = (total + total.T) > 0
    if connected_components(met, directed=False)[0] != 1:
        return None

    def fitted(counts: np.ndarray) -> np.ndarray:
        strengths: np.ndarray = choix.ilsr_pairwise_dense(counts, max_iter=10_000, tol=1e-5)
        return np.asarray(MEAN_RATING + _POINTS * (strengths - strengths.mean()))

    dice = np.random.default_rng(0)
    resampled = [
        fitted(
            np.tensordot(dice.exponential(size=len(deals)), wins, 1)
            + met * np.maximum(1e-3, dice.gamma(_PRIOR_WINS, size=met.shape))
        )
        for _ in range(RESAMPLES)
    ]
    low, high = np.quantile(resampled, (SIGNIFICANCE / 2, 1 - SIGNIFICANCE / 2), axis=0).round(1).tolist()
    middles = fitted(total + met * _PRIOR_WINS).round(1).tolist()
    return list(map(Rating, middles, zip(low, high, strict=True)))
