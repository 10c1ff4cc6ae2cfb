"""The ways to compare a predicted set of pitch classes with the one that was played.

A metric is one function under `@metric`. To score a random baseline exactly, the function is given many
predicted sets at once, with an array for each number. So it uses operators, `abs`, `sum` and `ratio`,
and no `if`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from math import fsum
from operator import mul, sub
from typing import Any, NamedTuple

from jazz.pitch import PitchSet, pitch_set
from jazz.set_classes import interval_vector, shape

Scores = dict[str, float]
"""A value for each key of METRICS."""

Number = Any
"""One number, or a numpy array of them."""


class SetFacts(NamedTuple):
    """What a metric knows of a set of pitch classes."""

    size: Number
    notes: Number
    """A bit for each pitch class."""
    shape: Number
    """Equal for two sets just when one is a transposition of the other."""
    intervals: Sequence[Number]
    """The interval vector."""


class Metric(NamedTuple):
    label: str
    higher_is_better: bool
    meaning: str


Formula = Callable[[SetFacts, SetFacts, Number], Number]
"""Takes the predicted set, the played one, and how many notes they share."""

METRICS: dict[str, Metric] = {}
FORMULAS: dict[str, Formula] = {}


def metric(label: str, meaning: str, *, higher_is_better: bool) -> Callable[[Formula], Formula]:
    """Registers a metric under its function's name."""

    def register(formula: Formula) -> Formula:
        if formula.__name__ in METRICS:
            raise ValueError(f"there is already a metric named {formula.__name__}")
        METRICS[formula.__name__] = Metric(label, higher_is_better, meaning)
        FORMULAS[formula.__name__] = formula
        return formula

    return register


def ratio(part: Number, whole: Number, *, if_none: float = 0.0) -> Number:
    """`part / whole`, or `if_none` where the whole is 0."""
    none = whole == 0
    return part / (whole + none) * (whole != 0) + if_none * none


@metric("Overlap", "notes you both played, out of all that either of you played", higher_is_better=True)
def jaccard(ours: SetFacts, theirs: SetFacts, shared: Number) -> Number:
    return ratio(shared, ours.size + theirs.size - shared, if_none=1.0)


@metric("Intervals", "how far apart the two mixes of intervals are", higher_is_better=False)
def interval_distance(ours: SetFacts, theirs: SetFacts, shared: Number) -> Number:
    gaps = list(map(sub, ours.intervals, theirs.intervals))
    return sum(map(mul, gaps, gaps)) ** 0.5


@metric("Density", "the gap in how many pairs of notes there are", higher_is_better=False)
def complexity_error(ours: SetFacts, theirs: SetFacts, shared: Number) -> Number:
    return abs(sum(ours.intervals) - sum(theirs.intervals))


@metric("Tension", "the gap in semitones, whole tones and tritones", higher_is_better=False)
def dissonance_error(ours: SetFacts, theirs: SetFacts, shared: Number) -> Number:
    return abs(_dissonance(ours.intervals) - _dissonance(theirs.intervals))


def _dissonance(intervals: Sequence[Number]) -> Number:
    return intervals[0] + 0.5 * intervals[1] + 0.8 * intervals[5]


@metric("Shape", "share of chords with the same shape, in any key", higher_is_better=True)
def forte_match(ours: SetFacts, theirs: SetFacts, shared: Number) -> Number:
    return ours.shape == theirs.shape


@metric("Exact", "share of chords with just the same notes", higher_is_better=True)
def exact_match(ours: SetFacts, theirs: SetFacts, shared: Number) -> Number:
    return ours.notes == theirs.notes


@metric(
    "Phi", "agreement on what to play and what to leave out; all twelve notes get 0", higher_is_better=True
)
def phi(ours: SetFacts, theirs: SetFacts, shared: Number) -> Number:
    spread = (ours.size * (12 - ours.size) * theirs.size * (12 - theirs.size)) ** 0.5
    return ratio(12 * shared - ours.size * theirs.size, spread)


_RELEASED = "jaccard interval_distance complexity_error dissonance_error forte_match exact_match phi"
RELEASED_METRICS = {name: METRICS[name] for name in _RELEASED.split()}
"""Those of the `jazz` rule set, which never changes."""


def released_scores(scores: Scores) -> Scores:
    return {name: scores[name] for name in RELEASED_METRICS}


@lru_cache(maxsize=2**13)
def facts_of(pitches: frozenset[int]) -> SetFacts:
    pcs = pitch_set(pitches)
    return SetFacts(len(pcs), _bits(pcs), _bits(shape(pcs)), interval_vector(pcs))


def _bits(pcs: PitchSet) -> int:
    return sum(1 << pitch for pitch in pcs)


def score_set(predicted: Iterable[int], played: Iterable[int]) -> Scores:
    ours, theirs = facts_of(frozenset(predicted)), facts_of(frozenset(played))
    shared = (ours.notes & theirs.notes).bit_count()
    return {name: float(formula(ours, theirs, shared)) for name, formula in FORMULAS.items()}


def mean_scores(scores: Sequence[Scores]) -> Scores:
    """The mean of each metric that the scores hold, which in a record may be fewer than METRICS."""
    return {name: fsum(each[name] for each in scores) / len(scores) for name in METRICS if name in scores[0]}
