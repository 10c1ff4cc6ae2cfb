"""A new metric reaches the scores and the baselines, and nothing that is released."""

import pytest

import jazz
from jazz import metrics
from jazz.stored import checked_baselines


def notes_found(ours, theirs, shared):
    return metrics.ratio(shared, theirs.size)


@pytest.fixture
def add_metric():
    yield lambda: metrics.metric("Found", "share of the notes that you found", higher_is_better=True)(
        notes_found
    )
    del metrics.METRICS["notes_found"], metrics.FORMULAS["notes_found"]


def released(baselines):
    return {name: jazz.released_scores(scores) for name, scores in baselines.items()}


def test_it_is_scored_and_fitted_and_the_released_ones_stay(add_metric, blues, tmp_path):
    answer = [(0, 4, 7)] * 4
    before = jazz.house_book(tmp_path).baseline_scores(blues)
    text = jazz.render_result(blues, answer, before)
    [entry] = tmp_path.iterdir()
    cached = entry.read_bytes()

    add_metric()
    after = jazz.house_book(tmp_path).baseline_scores(blues)
    assert jazz.METRICS["notes_found"].label == "Found"
    assert jazz.score_set([0, 4], [0, 4, 7, 10])["notes_found"] == 0.5
    assert jazz.score_task(blues, blues.target_sets[:1])["notes_found"] == 0.25
    assert after["all-twelve"]["notes_found"] == 1
    assert after["random"]["jaccard"] < after["random"]["notes_found"] < 1

    assert "notes_found" not in jazz.RELEASED_METRICS
    assert checked_baselines(released(after)) == released(before)
    assert jazz.mean_scores([before["random"]]) == before["random"]
    assert jazz.render_result(blues, answer, after) == text
    assert (entry.read_bytes(), len(list(tmp_path.iterdir()))) == (cached, 2)


def test_it_cannot_take_the_name_of_another():
    with pytest.raises(ValueError, match="already a metric named phi"):
        metrics.metric("Phi", "again", higher_is_better=True)(metrics.phi)
