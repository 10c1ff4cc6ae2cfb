"""The horizon: the level at which an agent's wins cross a half.

After METR's time horizon, it comes from a logistic curve of wins on the level, and is never extrapolated.
"""

import math
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from scoring.estimates import SIGNIFICANCE

RESAMPLES, _AT_ONCE = 2000, 100
_NEWTON_STEPS, _LONGEST_STEP = 40, 2.0
# Keeps the curve finite where the levels split the wins from the losses.
_RIDGE = 0.01
_MADE_UP_WEIGHT = 0.5

Floats = NDArray[np.float64]


class Horizon(NamedTuple):
    """A crossing beyond the levels that were played is an infinity. One seed gives no interval."""

    level: float
    interval: tuple[float, float] | None


def horizon(games: Iterable[tuple[Hashable, int, bool]]) -> Horizon:
    """From each game's seed, level and whether it was won. There must be at least one."""
    seeds, played_at, wins = zip(*games, strict=True)
    rows = {seed: row for row, seed in enumerate(dict.fromkeys(seeds))}
    levels, columns = np.unique(np.array(played_at, dtype=float), return_inverse=True)
    played, won = np.zeros((2, len(rows), len(levels)))
    cells = (np.array([rows[seed] for seed in seeds]), columns)
    np.add.at(played, cells, 1)
    np.add.at(won, cells, wins)
    level = float(_crossings(levels, played.sum(0)[None], won.sum(0)[None])[0])
    if len(rows) < 2:
        return Horizon(level, None)
    # A Bayesian bootstrap of the seeds. Each end gets a share of one made-up seed, lost or won throughout,
    # or a few seeds that were all won would pass for certainty.
    dice = np.random.default_rng(0)
    both = np.hstack([played, won])
    batches = range(RESAMPLES // _AT_ONCE)
    drawn = np.vstack([dice.exponential(size=(_AT_ONCE, len(rows))) @ both for _ in batches])
    played_again, won_again = np.hsplit(drawn, 2)
    made_up = dice.gamma(_MADE_UP_WEIGHT, size=(RESAMPLES, 1)) * played.mean(0)
    low = np.sort(_crossings(levels, played_again + made_up, won_again))
    high = np.sort(_crossings(levels, played_again + made_up, won_again + made_up))
    tail = int(RESAMPLES * SIGNIFICANCE / 2)
    return Horizon(level, (min(level, float(low[tail])), max(level, float(high[-1 - tail]))))


def _crossings(levels: Floats, played: Floats, won: Floats) -> Floats:
    """For each row of counts by level. Wins that don't fall with the level are taken as flat."""
    middle = levels.mean()
    design = np.stack([np.ones_like(levels), levels - middle], axis=1)
    products = (design[:, :, None] * design[:, None, :]).reshape(-1, 4)
    fit = np.zeros((len(played), 2))
    for _ in range(_NEWTON_STEPS):
        chance = expit(fit @ design.T)
        gradient = (won - played * chance) @ design - _RIDGE * fit
        curvature = ((played * chance * (1 - chance)) @ products).reshape(-1, 2, 2)
        step = np.linalg.solve(curvature + _RIDGE * np.eye(2), gradient[..., None])[..., 0]
        fit += step / np.maximum(1, np.abs(step).max(1, keepdims=True) / _LONGEST_STEP)
        if np.abs(step).max() < 1e-7:
            break
    height, slope = fit.T
    falls = slope < -1e-9
    flat = np.where(won.sum(1) * 2 > played.sum(1), math.inf, -math.inf)
    crossing = np.where(falls, middle - height / np.where(falls, slope, 1), flat).round(6)
    return np.select([crossing > levels[-1], crossing < levels[0]], [math.inf, -math.inf], crossing)
