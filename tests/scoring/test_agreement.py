import pytest

from scoring.agreement import Agreement, agreement


def test_the_published_probe_counts_give_the_published_kappa():
    counts = {(True, True): 363, (True, False): 379, (False, True): 24, (False, False): 44}
    found = agreement(pair for pair, times in counts.items() for _ in range(times))
    assert found.pairs == 810
    assert found.share == pytest.approx(407 / 810)
    assert found.kappa == pytest.approx(0.0404, abs=5e-5)


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("", "", Agreement(0, None, None)),
        ("aaa", "aaa", Agreement(3, 1, None)),
        ("abc", "abc", Agreement(3, 1, 1)),
        ("ab", "ba", Agreement(2, 0, -1)),
        ("aa", "bb", Agreement(2, 0, 0)),
    ],
)
def test_edges(first, second, expected):
    assert agreement(zip(first, second, strict=True)) == expected
