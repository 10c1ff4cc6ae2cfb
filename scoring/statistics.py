"""Ranks, intervals, pairwise tests and tiers for any score. Nothing here knows which rules made it.

A cell is a task that agents have in common, such as an objective and a seed. Repeats within a cell are
not independent, so cells are what gets resampled and tested.
"""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from scipy.cluster import hierarchy

RESAMPLES = 10_000
FALSE_DISCOVERY_RATE = 0.05
TIERS = ("Top", "Mid", "Floor")
_SEED = 20260302
_SIGN_SEED = 19200829
_BATCH = 250
# Means that are equal but for floating-point error must tie.
_PLACES = 9
_ROUNDING = 1e-7

Array = NDArray[np.float64]
# One agent's scores: those of each cell, with cells in an order that all the agents compared share.
Cells = Sequence[Sequence[float]]


@dataclass(frozen=True, slots=True)
class Pair:
    """`ahead` has the higher mean rank. `p` is already adjusted for the number of pairs."""

    ahead: str
    behind: str
    z: float
    p: float
    distinguishable: bool


@dataclass(frozen=True, slots=True)
class Shift:
    """The 5th and 95th percentiles of a change of rank."""

    low: int
    high: int

    @property
    def beyond_noise(self) -> bool:
        return self.low > 0 or self.high < 0


def mean(values: Collection[float]) -> float:
    """The same whatever the order of the values."""
    return round(math.fsum(values) / len(values), _PLACES)


def rank_agents(scores: Mapping[str, Collection[float]]) -> dict[str, int]:
    """Each agent's rank by the mean of its episodes' scores, best first. Equal means share a rank."""
    means = {name: mean(values) for name, values in scores.items() if values}
    ranks = {name: 1 + sum(other > own for other in means.values()) for name, own in means.items()}
    return dict(sorted(ranks.items(), key=lambda item: (item[1], item[0])))


def resample(agents: Sequence[Cells]) -> Array:
    """Each agent's mean (a column) in each seeded draw of cells (a row).

    The draws depend only on the number of cells, so all agents and all scores share them.
    """
    sums = np.array([[math.fsum(cell) for cell in cells] for cells in agents]).T
    counts = np.array([[len(cell) for cell in cells] for cells in agents]).T
    chances = np.full(len(sums), 1 / len(sums))
    dice = np.random.default_rng(_SEED)
    batches = (dice.multinomial(len(sums), chances, size=_BATCH) for _ in range(RESAMPLES // _BATCH))
    return np.concatenate([(drawn @ sums) / (drawn @ counts) for drawn in batches]).round(_PLACES)


def intervals(resampled: Array) -> list[tuple[float, float]]:
    """The 95% percentile interval of each column."""
    bounds = np.percentile(resampled, [2.5, 97.5], axis=0).round(_PLACES)
    return [(float(low), float(high)) for low, high in bounds.T]


def sign_flip_p(sums: Array) -> list[float]:
    """For each column, how often its total is as far from 0 when each cell (a row) may change sign."""
    if 2 ** len(sums) <= RESAMPLES:
        signs = np.array(list(product((1.0, -1.0), repeat=len(sums))))
    else:
        signs = np.random.default_rng(_SIGN_SEED).choice((1.0, -1.0), (RESAMPLES, len(sums)))
        # What was observed counts as a draw, so p is never 0.
        signs[0] = 1
    as_far = np.abs(signs @ sums) >= np.abs(sums.sum(axis=0)) - _ROUNDING
    return [float(share) for share in as_far.mean(axis=0)]


def rank_shifts(before: Array, after: Array) -> list[Shift]:
    """How each agent's rank under one score differs from its rank under another, over the same draws."""
    shifts = stats.rankdata(-after, "min", axis=1) - stats.rankdata(-before, "min", axis=1)
    bounds = np.percentile(shifts, [5, 95], axis=0, method="nearest")
    return [Shift(int(low), int(high)) for low, high in bounds.T]


def dunn_pairs(cell_means: Mapping[str, Sequence[float]]) -> list[Pair]:
    """Dunn's test of every pair: two-sided, corrected for ties, with Benjamini-Hochberg."""
    sizes = {name: len(values) for name, values in cell_means.items()}
    ranks = stats.rankdata(np.concatenate(list(cell_means.values())))
    parts = np.split(ranks, np.cumsum(list(sizes.values()))[:-1])
    mean_rank = {name: float(part.mean()) for name, part in zip(sizes, parts, strict=True)}
    # The sample variance of the ranks is Dunn's N(N+1)/12, less his term for ties.
    variance = float(ranks.var(ddof=1))
    names = list(combinations(sorted(sizes, key=lambda name: (-mean_rank[name], name)), 2))
    z_values = [
        (mean_rank[a] - mean_rank[b]) / math.sqrt(variance * (1 / sizes[a] + 1 / sizes[b]))
        if variance
        else 0.0
        for a, b in names
    ]
    p_values = np.atleast_1d(stats.false_discovery_control(2 * stats.norm.sf(z_values)))
    return [
        Pair(ahead, behind, z, float(p), bool(p < FALSE_DISCOVERY_RATE))
        for (ahead, behind), z, p in zip(names, z_values, p_values, strict=True)
    ]


def kruskal_wallis(cell_means: Collection[Sequence[float]]) -> tuple[float, float] | None:
    """H and its p, or None where no score differs from another."""
    if not _varies(cell_means):
        return None
    result = stats.kruskal(*cell_means)
    return float(result.statistic), float(result.pvalue)


def eta_squared(cell_means: Collection[Sequence[float]]) -> float | None:
    """The share of the variance in cell means that lies between agents."""
    if not _varies(cell_means):
        return None
    pooled = np.concatenate(list(cell_means))
    between = sum(len(values) * (np.mean(values) - pooled.mean()) ** 2 for values in cell_means)
    return float(between / (len(pooled) * pooled.var()))


def tiers(means: Mapping[str, float]) -> dict[str, str]:
    """Ward clusters, cut at three. Empty where there are too few different means for that to say anything."""
    if len(set(means.values())) <= len(TIERS):
        return {}
    names = sorted(means, key=lambda name: (-means[name], name))
    tree = hierarchy.linkage(np.array([[means[name]] for name in names]), "ward")
    # `cut_tree` numbers clusters as it meets them, so the best is 0.
    clusters = hierarchy.cut_tree(tree, [len(TIERS)]).ravel()
    return {name: TIERS[cluster] for name, cluster in zip(names, clusters, strict=True)}


def _varies(groups: Collection[Sequence[float]]) -> bool:
    return len(groups) > 1 and len({value for values in groups for value in values}) > 1
