import pytest
from scipy import stats

from scoring import statistics


def test_ranks_are_by_mean_and_ties_share_one():
    scores = {"d": [0.1], "b": [0.1, 0.2, 0.3], "a": [0.2], "c": [5], "unplayed": []}
    assert list(statistics.rank_agents(scores).items()) == [("c", 1), ("a", 2), ("b", 2), ("d", 4)]


def test_dunn_on_two_agents_with_ties_is_kruskal_wallis():
    cells = {"low": [1, 2, 2, 3, 3], "high": [3, 3, 4, 5, 5, 6]}
    (pair,) = statistics.dunn_pairs(cells)
    expected = stats.kruskal(*cells.values())
    assert (pair.ahead, pair.distinguishable) == ("high", True)
    assert (pair.z**2, pair.p) == pytest.approx((expected.statistic, expected.pvalue))


def test_equal_scores_show_nothing():
    cells = {"a": [3, 3], "b": [3, 3]}
    assert [pair.p for pair in statistics.dunn_pairs(cells)] == [1]
    assert statistics.kruskal_wallis(cells.values()) is None
    assert statistics.eta_squared(cells.values()) is None


def test_repeats_within_a_cell_do_not_narrow_an_interval():
    once = [[1.0], [2.0], [4.0], [5.0]]
    few, many = statistics.intervals(statistics.resample([once, [cell * 50 for cell in once]]))
    assert few == many


def test_tiers_follow_gaps_and_need_more_agents_than_tiers():
    assert statistics.tiers({"a": 1, "b": 2, "c": 3, "d": 3}) == {}
    found = statistics.tiers({"a": 1, "b": 3, "c": 3.1, "d": 5})
    assert found == {"a": "Floor", "b": "Mid", "c": "Mid", "d": "Top"}
