import shutil

import pytest

import jazz
from middleham.errors import BadInput
from scoring.replay import replay_file
from tests.harness.test_bench import bench
from tests.shared_data import shared


def replays(folder, agent):
    return [replay_file(path) for path in (folder / "episodes").glob(f"{agent}*")]


def test_chord_scale_scores_as_its_baseline_and_its_records_need_no_corpus(tmp_path):
    corpus = shutil.copy(shared("omnibook/omnibook_xml.zip"), tmp_path / "solos.zip")
    assert bench(tmp_path / "run", suite="jazz", corpus=corpus).run() == 0
    corpus.unlink()
    played = replays(tmp_path / "run", "chord-scale")
    assert len({each.setup["task"]["id"] for each in played}) == len(played) == 259
    for each in played:
        assert each.difference is None
        assert each.result["scores"] == pytest.approx(each.setup["baselines"]["chord-scale"])
    assert jazz.mean_scores([each.result["scores"] for each in played])["jaccard"] == pytest.approx(
        0.5083, abs=5e-4
    )
    with pytest.raises(BadInput, match="corpus was"):
        bench(tmp_path / "run", suite="jazz")


def test_a_model_gets_one_fresh_transposed_chart_a_request_and_nonsense_scores_as_empty(stub, tmp_path):
    stub.answer_with("Jazz is freedom.", "play C E G | D F A | E G B | F A C")
    assert (
        bench(tmp_path, stub, suite="jazz", agents=["openai/a", "chord-scale"], seeds=6, transpose=True).run()
        == 0
    )
    played = replays(tmp_path, "openai-a")
    assert len(played) == len(stub.requests) == 6
    for request in stub.requests:
        _, chart = request["messages"]
        assert chart["content"].count("Key:") == 1
        assert not any(task.title in chart["content"] for task in jazz.house_book().tasks)
    keys = [
        {each.setup["task"]["id"]: each.setup["task"]["shift"] for each in replays(tmp_path, agent)}
        for agent in "oc"
    ]
    assert keys[0] == keys[1]
    assert 0 not in keys[0].values()
    (unusable,) = [each for each in played if each.record.turns[0].get("parse_failure")]
    assert (unusable.result["answer"], unusable.result["scores"]["jaccard"]) == ([[], [], [], []], 0)
    with pytest.raises(BadInput, match="transpose was true"):
        bench(tmp_path, stub, suite="jazz")
