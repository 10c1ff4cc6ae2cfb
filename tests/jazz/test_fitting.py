from dataclasses import replace

import pytest

from jazz import BASELINES, RELEASED_METRICS, released_scores
from jazz.fitting import score_baselines
from tests.shared_data import CHECKOUT

FIGURES = {
    "random": (0.3091, 4.2755, 7.5428, 2.6764, 0.0128, 0.0028, 0.1101),
    "most-frequent": (0.3702, 3.5604, 5.7307, 1.9859, 0.0319, 0.0106, 0.2242),
    "markov": (0.3181, 4.2742, 7.4944, 2.6596, 0.0140, 0.0045, 0.1258),
    "all-twelve": (0.4023, 23.1729, 55.5888, 19.5384, 0.0000, 0.0000, 0.0000),
    "chord-scale": (0.5083, 6.1493, 11.8745, 2.9932, 0.0164, 0.0125, 0.3970),
    "likeliest-five": (0.4901, 3.5195, 5.7220, 1.9361, 0.0203, 0.0174, 0.4020),
    "likeliest": (0.5207, 5.4789, 10.5261, 2.8395, 0.0222, 0.0203, 0.4211),
}


@pytest.mark.parametrize("name", BASELINES)
def test_the_omnibook_figures(omnibook, name):
    expected = dict(zip(RELEASED_METRICS, FIGURES[name], strict=True))
    assert released_scores(omnibook.baseline_means()[name]) == pytest.approx(expected, abs=0.0005)


@pytest.mark.parametrize("corpus", ["omnibook", "house"])
def test_the_docs_give_the_current_figures(request, corpus):
    page = (CHECKOUT / "docs" / "jazz.md").read_text(encoding="utf-8")
    for name, scores in request.getfixturevalue(corpus).baseline_means().items():
        cells = " | ".join(f"{value:.4f}" for value in released_scores(scores).values())
        assert f"| `{name}` | {cells} |" in page


def test_no_baseline_learns_from_another_take_of_the_tune(house, blues):
    tune = next(tune for tune in house.tunes if tune.title == blues.title)
    take = replace(tune, segments=tune.segments * 5)
    assert score_baselines([*house.tunes, take])[blues.id] == house.baseline_scores(blues)
    leaked = score_baselines([*house.tunes, replace(take, group="other")])[blues.id]
    assert leaked["most-frequent"]["jaccard"] > house.baseline_scores(blues)["most-frequent"]["jaccard"]


def test_a_transposed_task_has_the_same_baseline_scores(house, blues):
    assert house.baseline_scores(blues.transposed(4)) == house.baseline_scores(blues)
