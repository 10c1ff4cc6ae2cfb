"""The metrics over many sets at once, for the exact expected scores of baselines that play at random."""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from jazz.metrics import Scores, dissonance
from jazz.pitch import PitchSet
from jazz.set_classes import interval_vector, shape

# The columns of a set's row.
_NOTES, _VECTOR, _DISSONANCE, _SHAPE = slice(0, 12), slice(12, 18), 18, 19


@cache
def _row(pcs: PitchSet) -> NDArray[np.float64]:
    shape_code = sum(1 << pitch for pitch in shape(pcs))
    notes = [pitch in pcs for pitch in range(12)]
    return np.array([*notes, *interval_vector(pcs), dissonance(pcs), shape_code], dtype=np.float64)


class Lottery:
    """Non-empty sets, each drawn in proportion to its weight."""

    def __init__(self, weights: Mapping[PitchSet, float]) -> None:
        self._rows = np.array([_row(pcs) for pcs in weights])
        self._weights = np.array(list(weights.values()), dtype=np.float64)

    def commonest_notes(self) -> list[int]:
        """All twelve, commonest first, and of equally common ones the lowest."""
        counts = self._weights @ self._rows[:, _NOTES]
        return sorted(range(12), key=lambda pitch: -counts[pitch])

    def expected_scores(self, other: PitchSet) -> Scores:
        """The mean of `score_set` between a drawn set and the other."""
        rows, row = self._rows, _row(other)
        sizes, size = rows[:, _NOTES].sum(axis=1), len(other)
        shared = rows[:, _NOTES] @ row[_NOTES]
        gaps = rows[:, _VECTOR] - row[_VECTOR]
        spread = np.sqrt(sizes * (12 - sizes) * size * (12 - size))
        values = {
            "jaccard": shared / (sizes + size - shared),
            "interval_distance": np.linalg.norm(gaps, axis=1),
            "complexity_error": np.abs(gaps.sum(axis=1)),
            "dissonance_error": np.abs(rows[:, _DISSONANCE] - row[_DISSONANCE]),
            "forte_match": rows[:, _SHAPE] == row[_SHAPE],
            "exact_match": (shared == size) & (sizes == size),
            "phi": np.divide(12 * shared - sizes * size, spread, out=np.zeros(len(rows)), where=spread > 0),
        }
        total = self._weights.sum()
        return {name: float(self._weights @ value / total) for name, value in values.items()}
