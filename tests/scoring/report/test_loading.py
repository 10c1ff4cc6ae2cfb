import copy
import json

import pytest

from middleham.errors import BadInput
from scoring.report.publish import build_report
from tests.scoring.made_records import IDLE, WINNING, errored, played, save_all, save_run


def report_of(*paths):
    return build_report(paths).to_json()


def test_a_run_counts_its_errors_and_says_that_it_is_incomplete(tmp_path):
    won, mended = played(lines=WINNING, cost=0.5, agent={"history": 6}), errored()
    mended.header["id"] = won.header["id"]
    errors = [mended, errored(calls=[{"cost": 2}]), errored("bob", "bad key")]
    save_run(tmp_path, [won], errors, planned={"ada": 2, "bob": 1, "cy": 1})
    save_all(tmp_path / "journal", [played("ghost")])
    report = report_of(tmp_path)
    (section,), (ada, bob) = report["sections"], report["agents"]
    assert (ada["episodes"], ada["errors"], ada["success_rate"]) == (1, 1, 1)
    assert (ada["cost"], ada["cost_per_episode"]) == (len(won.turns) / 2 + 2, len(won.turns) / 2)
    assert (bob["episodes"], bob["errors"], bob["hard"], bob["success_rate"]) == (0, 1, None, None)
    assert [cause["cause"] for cause in section["error_causes"]] == ["the model timed out", "bad key"]
    assert "incomplete. Episodes finished: ada 1 of 2, bob 0 of 1, cy 0 of 1" in report["notices"][0]


def test_a_newer_run_is_refused(tmp_path):
    with pytest.raises(BadInput, match="run version 2 is newer"):
        report_of(save_run(tmp_path, [played()], version=2))


def test_the_order_of_paths_changes_nothing(tmp_path):
    records = [played(name, seed=seed, luck=luck) for name in "ab" for seed in (1, 2, 3) for luck in (0, 1)]
    files = sorted(save_all(tmp_path, records).iterdir())
    assert report_of(*files) == report_of(*reversed(files)) == report_of(tmp_path)


@pytest.mark.parametrize("client_folder", ["a", "z"])
def test_the_servers_copy_and_the_clients_count_once_with_the_cost(tmp_path, client_folder):
    servers = played(lines=IDLE)
    clients = copy.deepcopy(servers)
    clients.header["agent"] = {"history": 6}
    clients.turns[0] |= {"calls": [{"role": "player", "cost": 0.25}], "parse_failure": "empty"}
    save_all(tmp_path / "records", [servers])
    assert report_of(tmp_path)["agents"][0]["cost"] is None
    save_all(tmp_path / client_folder, [clients])
    report = report_of(tmp_path)
    (agent,) = report["agents"]
    assert (agent["episodes"], agent["cost"], agent["parse_failures"]) == (1, 0.25, 1)
    assert "1 duplicate" in report["notices"][0]


def test_no_calls_are_free_and_an_unpriced_call_is_unknown(tmp_path):
    unpriced = played("model", IDLE, cost=0.1)
    unpriced.turns[7]["calls"][0]["cost"] = None
    report = report_of(save_run(tmp_path, [played("blind", IDLE), played("blind", IDLE), unpriced]))
    found = {agent["name"]: (agent["episodes"], agent["cost"]) for agent in report["agents"]}
    assert found == {"blind": (2, 0), "model": (1, None)}


@pytest.mark.parametrize("other", [{"judge": "a model"}, {"content": "edited"}, {"practice": True}])
def test_other_conditions_get_their_own_section(tmp_path, other):
    report = report_of(save_all(tmp_path, [played(), played(seed=2), played(**other)]))
    assert [(agent["section"], agent["episodes"]) for agent in report["agents"]] == [(0, 2), (1, 1)]
    assert other.items() <= report["sections"][1].items()
    assert "2 sections" in report["notices"][0]


def test_one_name_with_two_settings_is_two_agents(tmp_path):
    report = report_of(save_all(tmp_path, [played(agent={"history": turns}) for turns in (6, 6, 20)]))
    assert {agent["settings"]["history"]: agent["episodes"] for agent in report["agents"]} == {6: 2, 20: 1}
    assert len({agent["name"] for agent in report["agents"]}) == 2
    assert "kept apart" in report["sections"][0]["warnings"][0]


def test_scores_come_from_the_replay(tmp_path):
    flattered, shortened = played(lines=IDLE), played(lines=WINNING)
    true_score = flattered.end["scores"]["hard"]
    flattered.end["scores"]["hard"] = 5
    del shortened.turns[3:]
    report = report_of(save_all(tmp_path, [flattered, shortened]))
    (agent,) = report["agents"]
    assert (agent["episodes"], agent["mismatches"], agent["success_rate"]) == (1, 2, 0)
    assert agent["hard"] == pytest.approx(true_score)
    assert "2 records did not replay" in report["sections"][0]["warnings"][0]


def test_a_bad_file_is_skipped_in_a_folder_and_refused_by_name(tmp_path):
    cut = tmp_path / "playing.jsonl"
    cut.write_text(played().text()[:3000])
    (tmp_path / "settings.json").write_text(json.dumps({"theme": "dark"}))
    save_all(tmp_path / "deep" / "down", [played(), played(rules="chess")])
    report = report_of(tmp_path)
    assert report["agents"][0]["episodes"] == 1
    assert "Skipped 3 files" in report["notices"][0]
    with pytest.raises(BadInput, match="cut off"):
        report_of(cut)


def test_a_record_is_known_whatever_the_order_of_its_keys(tmp_path):
    record = played()
    record.header = dict(reversed(record.header.items()))
    assert report_of(save_all(tmp_path, [record]))["agents"][0]["episodes"] == 1
