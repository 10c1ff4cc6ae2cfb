"""The metrics over many sets at once, for the exact expected scores of baselines that play at random."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from jazz.metrics import FORMULAS, METRICS, Scores, SetFacts, facts_of
from jazz.pitch import PitchSet


@cache
def _row(pcs: PitchSet) -> NDArray[np.int64]:
    *numbers, intervals = facts_of(frozenset(pcs))
    return np.array([*numbers, *intervals], dtype=np.int64)


class Lottery:
    """Sets, each drawn in proportion to its weight."""

    def __init__(self, weights: Mapping[PitchSet, float]) -> None:
        size, notes, shape, *intervals = np.array([_row(pcs) for pcs in weights]).T
        self._sets = SetFacts(size, notes, shape, intervals)
        self._weights = np.array(list(weights.values()), dtype=np.float64)

    def commonest_notes(self) -> list[int]:
        """All twelve, commonest first, and of equally common ones the lowest."""
        counts = self._weights @ (self._sets.notes[:, None] >> np.arange(12) & 1)
        return sorted(range(12), key=lambda pitch: -counts[pitch])

    def expected_scores(self, other: PitchSet, metrics: Iterable[str] = METRICS) -> Scores:
        """The mean of `score_set` between a drawn set and the other."""
        theirs, total = facts_of(frozenset(other)), self._weights.sum()
        shared = np.bitwise_count(self._sets.notes & theirs.notes).astype(np.int64)
        return {
            name: float((self._weights @ FORMULAS[name](self._sets, theirs, shared)) / total)
            for name in metrics
        }
