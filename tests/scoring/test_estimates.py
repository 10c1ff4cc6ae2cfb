import math

import numpy as np
import pytest
from scipy import stats

from benchmarks import coverage
from scoring.estimates import holm, mean_interval, paired_difference, pass_k, rate_interval


def test_equal_units_give_students_t_on_their_means():
    units = [[0.1, 0.5], [0.4, 0.2], [-0.2, 0.1], [0.9, 0.3]]
    expected = stats.ttest_1samp(np.mean(units, axis=1), 0)
    found = paired_difference(units)
    assert (found.p, *found.interval) == pytest.approx((expected.pvalue, *expected.confidence_interval()))
    assert mean_interval([unit * 20 for unit in units], 8) == pytest.approx(found.interval)


def test_no_spread_is_not_taken_for_certainty():
    assert paired_difference([[0.0]] * 9).p == 1
    assert paired_difference([[0.0]] * 9).more_units is None
    assert [paired_difference([[1.0]] * seeds).more_units for seeds in (2, 5, 6)] == [4, 1, 0]
    assert paired_difference([[1 / 3]] * 3).p == 0.25
    assert paired_difference([[0.3, 0.4]]).interval is None
    wilson = stats.binomtest(0, 10).proportion_ci(method="wilson")
    assert rate_interval([[0] * 10] * 5, 10) == pytest.approx(tuple(wilson))


def test_the_seeds_that_are_asked_for_settle_four_comparisons_in_five():
    seen = [0.9, -0.5, 0.4, -0.2, 0.7]
    seeds = len(seen) + paired_difference([[value] for value in seen]).more_units
    runs = np.random.default_rng(0).normal(np.mean(seen), np.std(seen, ddof=1), (4000, seeds))
    assert np.mean(stats.ttest_1samp(runs, 0, axis=1).pvalue < 0.05) == pytest.approx(0.8, abs=0.03)


def test_holm_and_pass_k():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])
    assert [pass_k([[1, 1, 0], [1, 1, 1]], k) for k in (1, 2, 3)] == pytest.approx([5 / 6, 2 / 3, 1 / 2])


@pytest.mark.parametrize(("design", "figure"), [*coverage.cases()], ids=lambda part: part.name)
def test_each_interval_covers_as_the_docs_say(design, figure):
    # The docs name the first as a miss, and win rates at 5 seeds as too wide.
    least = 0.85 if figure.name == "the same, 5% won" else 0.92
    most = 1 if design is coverage.CLASSIC and figure.name.startswith("win rate") else 0.99
    assert least <= coverage.coverage(design, figure, 400) <= most


def test_the_bootstrap_over_ten_cells_is_too_narrow():
    assert coverage.coverage(coverage.CLASSIC, coverage.TOWN_FIGURES[0], 400, bootstrap=True) < 0.9


def test_a_differences_interval_stays_within_what_is_possible():
    wide, bounded = (paired_difference([[1.0], [0.0], [1.0]], widest) for widest in (math.inf, 1))
    assert wide.interval[1] > 1
    assert (bounded.interval, bounded.p) == ((wide.interval[0], 1), wide.p)
