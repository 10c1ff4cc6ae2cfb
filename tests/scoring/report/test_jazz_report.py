import pytest

import jazz
from scoring.report.jazz.statistics import estimate
from scoring.report.publish import build_report
from tests.scoring.made_records import save_all
from tests.scoring.report.jazz_records import house, perfect, sat_in, scales, silent, whole_book


def report_of(folder, records):
    return build_report([save_all(folder, records)]).to_json()


def by_name(rows):
    return {row["name"]: row for row in rows}


def test_agents_stand_beside_every_baseline_with_their_difference_from_likeliest(tmp_path):
    styles = {"bird": perfect, "scales": scales, "twin": scales, "mute": silent}
    report = report_of(tmp_path, [one for name, style in styles.items() for one in whole_book(name, style)])
    agents, baselines = by_name(report["agents"]), by_name(report["baselines"])
    assert (report["tasks"], list(baselines)) == (33, list(jazz.BASELINES))
    assert baselines["likeliest"].keys() == agents["bird"].keys()
    for metric in jazz.RELEASED_METRICS:
        assert agents["scales"][metric] == pytest.approx(baselines["chord-scale"][metric])
        low, high = agents["scales"][f"{metric}_interval"]
        assert low <= agents["scales"][metric] <= high
    assert agents["bird"]["jaccard_difference"] == pytest.approx(1 - 0.6785, abs=5e-4)
    assert [(row["name"], row["verdict"], row["tied_with"]) for row in agents.values()] == [
        ("bird", "ahead", []),
        ("scales", "behind", ["twin"]),
        ("twin", "behind", ["scales"]),
        ("mute", "behind", []),
    ]
    assert "model-composed" in report["sections"][0]["limits"][0]


def test_transposed_tasks_are_never_pooled_and_show_memorising(tmp_path):
    records = whole_book("parrot", perfect) + whole_book("parrot", silent, shift=3)
    agents = by_name(report_of(tmp_path, records)["agents"])
    assert (agents["parrot"]["jaccard"], agents["parrot (transposed)"]["jaccard"]) == (1, 0)
    moved = agents["parrot (transposed)"]
    assert (moved["key_change"], moved["key_change_verdict"]) == (-1, "behind")


def test_corpora_are_never_pooled(tmp_path):
    chorus = "[F7] F4 A C Eb D C A F | [Bb7] Bb4 D F Ab G F D Bb\n" * 6
    (tmp_path / "mine.solo").write_text(f"key: F\n{chorus}")
    own = jazz.corpus_in_use(tmp_path, tmp_path / "mine.solo")
    records = [sat_in("ada", own.tasks[0], corpus=own), *whole_book("ada")]
    report = report_of(tmp_path / "records", records)
    assert sorted(agent["tasks"] for agent in report["agents"]) == [1, 33]
    (small,) = [section for section in report["sections"] if section["tasks"] == 1]
    assert jazz.TOO_SMALL in small["limits"]
    assert small["rival"] == "chord-scale"


def test_one_task_gives_no_interval_and_unequal_tasks_are_compared_on_those_shared(tmp_path):
    task = house().tasks[0]
    report = report_of(tmp_path, [sat_in("once", task), *whole_book("always")])
    once = by_name(report["agents"])["once"]
    assert (once["jaccard_interval"], once["verdict"], once["tied_with"]) == (None, None, [])
    gap = once["jaccard"] - house().baseline_scores(task)["likeliest"]["jaccard"]
    assert once["jaccard_difference"] == pytest.approx(gap)
    limits = " ".join(report["sections"][0]["limits"])
    assert "Not every agent answered all 33 tasks" in limits
    assert "nothing can be concluded about once" in limits


def test_tunes_are_resampled_and_not_their_tasks():
    values = {f"{tune} {number}": float(tune == "a") for tune in "ab" for number in range(100)}
    found = estimate({"x": values}, {task: task[0] for task in values})["x"]
    assert (found.mean, found.interval, found.p) == (0.5, (0, 1), None)


def test_six_tunes_that_agree_have_the_exact_sign_test_p():
    tunes = {tune: tune for tune in "abcdef"}
    assert estimate({"x": dict.fromkeys(tunes, 0.1)}, tunes)["x"].p == 2 / 64
