"""The seven ways to compare a predicted set of pitch classes with the one that was played."""

from collections.abc import Iterable, Sequence
from math import dist, fsum, sqrt
from typing import NamedTuple

from jazz.errors import JazzError
from jazz.pitch import PitchSet, pitch_set
from jazz.set_classes import interval_vector, shape
from jazz.tasks import TARGETS, Task

Scores = dict[str, float]
"""A value for each key of METRICS."""


class Metric(NamedTuple):
    label: str
    higher_is_better: bool
    meaning: str


RELEASED_METRICS = {
    "jaccard": Metric("Overlap", True, "notes you both played, out of all that either of you played"),
    "interval_distance": Metric("Intervals", False, "how far apart the two mixes of intervals are"),
    "complexity_error": Metric("Density", False, "the gap in how many pairs of notes there are"),
    "dissonance_error": Metric("Tension", False, "the gap in semitones, whole tones and tritones"),
    "forte_match": Metric("Shape", True, "share of chords with the same shape, in any key"),
    "exact_match": Metric("Exact", True, "share of chords with just the same notes"),
    "phi": Metric("Phi", True, "agreement on what to play and what to leave out; all twelve notes get 0"),
}
"""Those of the `jazz` rule set, which never changes."""

METRICS = dict(RELEASED_METRICS)


def released_scores(scores: Scores) -> Scores:
    return {name: scores[name] for name in RELEASED_METRICS}


def dissonance(pcs: PitchSet) -> float:
    vector = interval_vector(pcs)
    return vector[0] + 0.5 * vector[1] + 0.8 * vector[5]


def score_set(predicted: Iterable[int], played: Iterable[int]) -> Scores:
    ours, theirs = pitch_set(predicted), pitch_set(played)
    shared = len(set(ours).intersection(theirs))
    either = len(ours) + len(theirs) - shared
    spread = sqrt(len(ours) * (12 - len(ours)) * len(theirs) * (12 - len(theirs)))
    our_vector, their_vector = interval_vector(ours), interval_vector(theirs)
    return {
        "jaccard": shared / either if either else 1.0,
        "interval_distance": dist(our_vector, their_vector),
        "complexity_error": float(abs(sum(our_vector) - sum(their_vector))),
        "dissonance_error": abs(dissonance(ours) - dissonance(theirs)),
        "forte_match": float(shape(ours) == shape(theirs)),
        "exact_match": float(ours == theirs),
        "phi": (12 * shared - len(ours) * len(theirs)) / spread if spread else 0.0,
    }


def mean_scores(scores: Sequence[Scores]) -> Scores:
    return {name: fsum(each[name] for each in scores) / len(scores) for name in METRICS}


def score_chords(task: Task, answer: Sequence[Iterable[int]]) -> list[Scores]:
    """The answer is in concert pitch. Chords that it stops short of are scored as empty."""
    if len(answer) > TARGETS:
        raise JazzError(f"An answer has {TARGETS} chords at most, and this one has {len(answer)}.")
    whole = [*answer, *[()] * (TARGETS - len(answer))]
    return [score_set(ours, theirs) for ours, theirs in zip(whole, task.target_sets, strict=True)]


def score_task(task: Task, answer: Sequence[Iterable[int]]) -> Scores:
    return mean_scores(score_chords(task, answer))
