from itertools import combinations
from math import sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from music21.chord import Chord
from music21.note import Note

from jazz import METRICS, JazzError, forte_label, interval_vector, released_scores, score_set, score_task
from jazz.expectation import Lottery
from jazz.pitch import pitch_set

seeded = settings(derandomize=True, deadline=None, database=None)
sets = st.sets(st.integers(0, 11), min_size=1).map(pitch_set)


def test_vectors_and_labels_agree_with_music21_for_all_4096_sets():
    assert (interval_vector(()), forte_label(())) == (tuple(Chord().intervalVector), "0-1")
    # Given numbers, music21 would spend most of a minute choosing spellings.
    notes = [Note(60 + pitch) for pitch in range(12)]
    for size in range(1, 13):
        for pcs in combinations(range(12), size):
            chord = Chord([notes[pitch] for pitch in pcs])
            assert (list(interval_vector(pcs)), forte_label(pcs)) == (
                chord.intervalVector,
                chord.forteClassTn,
            )


def test_a_worked_example():
    assert released_scores(score_set([0, 4, 7], [0, 4, 7, 10])) == pytest.approx(
        {
            "jaccard": 0.75,
            "interval_distance": sqrt(3),
            "complexity_error": 3,
            "dissonance_error": 1.3,
            "forte_match": 0,
            "exact_match": 0,
            "phi": 24 / sqrt(27 * 32),
        }
    )


@pytest.mark.parametrize(("other", "same"), [((2, 6, 9), 1), ((0, 3, 7), 0)])
def test_forte_match_allows_transposition_but_not_inversion(other, same):
    assert score_set((0, 4, 7), other)["forte_match"] == same


@seeded
@given(sets, sets, st.integers(0, 11))
def test_no_metric_changes_with_the_key(ours, theirs, shift):
    assert score_set(pitch_set(ours, shift), pitch_set(theirs, shift)) == score_set(ours, theirs)


@seeded
@given(sets, sets)
def test_phi_is_the_correlation_over_twelve_notes(ours, theirs):
    rows = [[pitch in pcs for pitch in range(12)] for pcs in (ours, theirs)]
    expected = 0 if 12 in (len(ours), len(theirs)) else np.corrcoef(rows)[0, 1]
    assert score_set(ours, theirs)["phi"] == pytest.approx(expected)


@seeded
@given(st.dictionaries(sets, st.integers(1, 9), min_size=1), sets)
def test_expected_scores_are_the_weighted_mean_of_single_ones(weights, target):
    mean = {
        name: np.average([score_set(pcs, target)[name] for pcs in weights], weights=list(weights.values()))
        for name in METRICS
    }
    assert Lottery(weights).expected_scores(target) == pytest.approx(mean)


def test_two_empty_sets_overlap_wholly():
    assert (score_set([], [])["jaccard"], score_set([], [0])["jaccard"]) == (1, 0)


def test_missing_chords_are_scored_as_empty(blues):
    assert score_task(blues, blues.target_sets[:1])["jaccard"] == 0.25
    assert score_task(blues, []) == score_task(blues, [()] * 4)
    with pytest.raises(JazzError, match="4 chords at most"):
        score_task(blues, [()] * 5)
