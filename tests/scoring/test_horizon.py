import math

import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from benchmarks.coverage import horizon_coverage
from scoring.horizon import horizon


def games(wins_by_level, seeds):
    return [(seed, level, seed < wins) for level, wins in wins_by_level.items() for seed in range(seeds)]


def test_it_is_where_another_librarys_curve_crosses_a_half():
    played = games({1: 19, 2: 17, 3: 12, 5: 6, 6: 1}, 20)
    fit = LogisticRegression(C=1e9).fit([[level] for _, level, _ in played], [won for *_, won in played])
    level, (low, high) = horizon(played)
    assert expit(fit.intercept_[0] + fit.coef_[0, 0] * level) == pytest.approx(0.5, abs=0.002)
    assert 1 < low < level < high < 6


@pytest.mark.parametrize(
    ("wins", "expected"),
    [
        ({1: 20, 2: 18, 3: 15}, math.inf),
        ({1: 20, 2: 20, 3: 20}, math.inf),
        ({1: 12, 2: 15, 3: 19}, math.inf),
        ({1: 8, 2: 4, 3: 1}, -math.inf),
        ({1: 1, 2: 4, 3: 11}, -math.inf),
        ({3: 15}, math.inf),
        ({1: 20, 2: 20, 3: 0, 4: 0}, 2.5),
    ],
)
def test_it_is_never_extrapolated(wins, expected):
    assert horizon(games(wins, 20)).level == pytest.approx(expected)


def test_a_few_seeds_all_won_are_no_certainty():
    assert horizon(games({1: 1, 2: 1}, 1)).interval is None
    assert horizon(games({1: 2, 2: 2}, 2)).interval[0] < math.inf
    assert horizon(games({1: 20, 2: 20}, 20)).interval == (math.inf, math.inf)


def test_its_interval_holds_the_truth():
    assert horizon_coverage(3.5, seeds=10, trials=40) >= 0.9
