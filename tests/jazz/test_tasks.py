import json

import pytest

from jazz import JazzError, Task, released_scores
from jazz.pitch import pitch_set
from jazz.stored import checked_baselines


def through_json(data):
    return json.loads(json.dumps(data))


@pytest.mark.parametrize("corpus", ["omnibook", "house"])
def test_tasks_and_their_scores_survive_json(request, corpus):
    corpus = request.getfixturevalue(corpus)
    for index, original in enumerate(corpus.tasks):
        task = original.transposed(index)
        scores = {name: released_scores(each) for name, each in corpus.baseline_scores(original).items()}
        restored = Task.from_json(through_json(task.to_json()))
        assert (restored, hash(restored)) == (task, hash(task))
        assert checked_baselines(through_json(scores)) == scores


@pytest.mark.parametrize("tonic", range(12))
def test_a_task_moves_to_any_key_and_back(blues, tonic):
    moved = blues.in_key(tonic)
    assert (moved.id, moved.key.tonic, moved.bars) == (blues.id, tonic, (1, 10))
    assert moved.shown_sets == tuple(pitch_set(pcs, tonic - 5) for pcs in blues.shown_sets)
    assert moved.in_key(5) == blues


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda task: task.update(version=2), "upgrade Middleham"),
        (lambda task: task.pop("title"), "title"),
        (lambda task: task.update(key="Q"), "not a key"),
        (lambda task: task.update(shift=40), "shift"),
        (lambda task: task["targets"].pop(), "targets"),
        (lambda task: task["shown"][1].update(root=12), "shown.1.root"),
        (lambda task: task["shown"][1].update(root=True), "shown.1.root"),
        (lambda task: task["shown"][0].update(quality="\x1b[2J"), "quality"),
        (lambda task: task["shown"][0].update(length=float("nan")), "length"),
        (lambda task: task["targets"][0].update(notes=[]), "fewer than 3"),
    ],
)
def test_an_edited_task_is_refused(blues, change, reason):
    data = through_json(blues.to_json())
    change(data)
    with pytest.raises(JazzError, match=reason):
        Task.from_json(data)


@pytest.mark.parametrize("data", [None, [], "task", {"random": {"jaccard": 1}}, {"random": {"phi": "1"}}])
@pytest.mark.parametrize("read", [Task.from_json, checked_baselines])
def test_other_json_is_refused(read, data):
    with pytest.raises(JazzError):
        read(data)


def test_a_stored_title_loses_its_control_characters(blues):
    assert Task.from_json(blues.to_json() | {"title": "A\x1b[31m\r\nB\x00"}).title == "A B"
