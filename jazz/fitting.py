"""Scores every baseline on every task of a corpus, never learning from the task's own group."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Generic, TypeVar

from jazz.baselines import BASELINES, FEWEST_TO_LEARN_FROM, BaselineScores
from jazz.expectation import Lottery
from jazz.metrics import Scores, mean_scores, score_set
from jazz.pitch import Key, PitchSet, pitch_set
from jazz.set_classes import interval_vector
from jazz.task_format import SHOWN
from jazz.tasks import task_id, windows
from jazz.tunes import Segment, Tune

_Vector = tuple[int, ...]
_Item = TypeVar("_Item")
_ANYWHERE = "anywhere"


class _Tally(Generic[_Item]):
    """Counts of items by context. Leaving a group out subtracts it, so a corpus is counted only once."""

    def __init__(self) -> None:
        self._all: defaultdict[Hashable, Counter[_Item]] = defaultdict(Counter)
        self._by_group: defaultdict[Hashable, Counter[_Item]] = defaultdict(Counter)

    def add(self, group: str, item: _Item, *contexts: Hashable) -> None:
        for context in contexts:
            self._all[context][item] += 1
            self._by_group[group, context][item] += 1

    def without(self, group: str, *contexts: Hashable, fewest: int = 1) -> Counter[_Item]:
        """The counts in the first context that has enough of them, or else in the last."""
        for context in contexts:
            own = self._by_group.get((group, context))
            counts = self._all[context] - own if own else self._all[context]
            if counts.total() >= fewest:
                break
        return counts


class _Counts:
    def __init__(self, tunes: Iterable[Tune]) -> None:
        self.sets: _Tally[PitchSet] = _Tally()
        self.above_root: _Tally[PitchSet] = _Tally()
        self.vectors: _Tally[_Vector] = _Tally()
        for tune in tunes:
            for segment in tune.usable:
                pcs, chord = segment.pcs, segment.chord
                degree, vector = _degree(segment, tune.key), interval_vector(pcs)
                self.sets.add(tune.group, pcs, degree, (degree, vector), vector, _ANYWHERE)
                relative = pitch_set(pcs, -chord.root)
                self.above_root.add(tune.group, relative, (degree, chord.kind), chord.kind, _ANYWHERE)
                self.vectors.add(tune.group, vector, _ANYWHERE)
            for before, after in pairwise(tune.usable):
                self.vectors.add(tune.group, interval_vector(after.pcs), interval_vector(before.pcs))


class _Fit:
    """The baselines that learn, with one group left out. Each part is worked out when first needed."""

    def __init__(self, counts: _Counts, group: str) -> None:
        self._counts, self._group = counts, group
        self._degrees: dict[int, tuple[Lottery, PitchSet]] = {}
        self._successors: dict[_Vector, dict[_Vector, float]] = {}
        self._voicings: dict[tuple[int, _Vector], PitchSet] = {}
        self._rankings: dict[tuple[int, str], tuple[list[int], int]] = {}

    def scores(self, window: Sequence[Segment], key: Key) -> Iterator[dict[str, Scores]]:
        """For each target in turn."""
        state = {interval_vector(window[SHOWN - 1].pcs): 1.0}
        for target in window[SHOWN:]:
            degree, root = _degree(target, key), target.chord.root
            played, commonest = self._on_degree(degree)
            state = self._step(state)
            chain = {self._voicing(degree, vector): chance for vector, chance in state.items()}
            ranking, best_size = self._ranking(degree, target.chord.kind)
            yield {
                "random": played.expected_scores(target.pcs),
                "most-frequent": score_set(commonest, target.pcs),
                "markov": Lottery(chain).expected_scores(target.pcs),
                "likeliest-five": score_set(pitch_set(ranking[:5], root), target.pcs),
                "likeliest": score_set(pitch_set(ranking[:best_size], root), target.pcs),
            }

    def _on_degree(self, degree: int) -> tuple[Lottery, PitchSet]:
        """The sets that are played on this degree, and the commonest of them."""
        if degree not in self._degrees:
            played = self._counts.sets.without(self._group, degree, _ANYWHERE)
            self._degrees[degree] = Lottery(played), _commonest(played)
        return self._degrees[degree]

    def _step(self, state: dict[_Vector, float]) -> dict[_Vector, float]:
        following: defaultdict[_Vector, float] = defaultdict(float)
        for vector, chance in state.items():
            if vector not in self._successors:
                counts = self._counts.vectors.without(self._group, vector, _ANYWHERE)
                total = counts.total()
                self._successors[vector] = {after: count / total for after, count in counts.items()}
            for after, share in self._successors[vector].items():
                following[after] += chance * share
        return following

    def _voicing(self, degree: int, vector: _Vector) -> PitchSet:
        if (degree, vector) not in self._voicings:
            played = self._counts.sets.without(self._group, (degree, vector), vector)
            self._voicings[degree, vector] = _commonest(played)
        return self._voicings[degree, vector]

    def _ranking(self, degree: int, kind: str) -> tuple[list[int], int]:
        """Notes above the root, commonest first, and how many of them give the best mean Jaccard."""
        if (degree, kind) not in self._rankings:
            contexts = ((degree, kind), kind, _ANYWHERE)
            pool = Lottery(
                self._counts.above_root.without(self._group, *contexts, fewest=FEWEST_TO_LEARN_FROM)
            )
            ranking = pool.commonest_notes()
            candidates = (pitch_set(ranking[:size]) for size in range(1, 13))
            # Rounded, so that a tie goes to the smaller set whatever order the sums were made in.
            means = [round(pool.expected_scores(pcs, ["jaccard"])["jaccard"], 12) for pcs in candidates]
            self._rankings[degree, kind] = ranking, means.index(max(means)) + 1
        return self._rankings[degree, kind]


def _degree(segment: Segment, key: Key) -> int:
    return (segment.chord.root - key.tonic) % 12


def _commonest(counts: Counter[PitchSet]) -> PitchSet:
    return min(counts, key=lambda pcs: (-counts[pcs], pcs))


def _unlearned(target: Segment) -> dict[str, Scores]:
    return {
        "all-twelve": score_set(range(12), target.pcs),
        "chord-scale": score_set(target.chord.scale, target.pcs),
    }


def score_baselines(tunes: Sequence[Tune]) -> dict[str, BaselineScores]:
    """By task id. A baseline is given for every task or for none, so that its mean is comparable."""
    groups: defaultdict[str, list[Tune]] = defaultdict(list)
    for tune in tunes:
        if windows(tune):
            groups[tune.group].append(tune)
    counts = _Counts(tunes)
    can_learn = all(
        counts.vectors.without(group, _ANYWHERE).total() >= FEWEST_TO_LEARN_FROM for group in groups
    )
    scores = {}
    for group, takes in groups.items():
        fit = _Fit(counts, group)
        for tune in takes:
            for index, window in enumerate(windows(tune)):
                rows = [_unlearned(target) for target in window[SHOWN:]]
                if can_learn:
                    rows = [row | more for row, more in zip(rows, fit.scores(window, tune.key), strict=True)]
                scores[task_id(tune, index)] = {
                    name: mean_scores([row[name] for row in rows]) for name in BASELINES if name in rows[0]
                }
    return scores
