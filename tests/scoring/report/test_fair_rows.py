"""What a row is made of: forfeits, earlier attempts, namesakes and unusable replies."""

import copy
import csv
import io
import random

import pytest

from middleham.records import Record
from scoring.recording import Recording
from scoring.report.compare import compare, in_words
from scoring.report.publish import build_report
from scoring.report.spreadsheet import csv_text
from tests.scoring.made_records import IDLE, WINNING, played, save_all, save_run, save_table
from tests.scoring.report.jazz_records import house, perfect, sat_in
from tests.support.solo import Solo
from tests.support.toy import toy_installed
from world.contract import Move
from world.jazz.rule_set import task_deal
from world.registry import rule_set

PROVIDERS = {"outcome": "error", "error": "overloaded", "fault": "provider"}
CRASH = {"outcome": "error", "error": "it raised", "fault": "agent"}


def read(*paths):
    report = build_report(paths).to_json()
    said = [*report["notices"], *(warning for one in report["sections"] for warning in one["warnings"])]
    return {agent["name"]: agent for agent in report["agents"]}, " ".join(said)


def stopped(end, turns=3, **options):
    record = played(lines=IDLE[:turns], **options)
    record.end |= end
    return record


@pytest.mark.parametrize("end", [{}, CRASH, {"outcome": "error", "error": "the agent left before the end"}])
@pytest.mark.parametrize("turns", [0, 49])
def test_giving_up_a_losing_episode_scores_less_than_playing_it_out(tmp_path, end, turns):
    records = [played(name, WINNING, cost=1) for name in ("quitter", "stayer")]
    records.append(played("stayer", IDLE, seed=2))
    errors = [stopped(end, turns, name="quitter", seed=2), stopped(PROVIDERS, 0, name="stayer", seed=3)]
    agents, said = read(save_run(tmp_path, records, errors))
    quitter, won = agents["quitter"], records[0].end["scores"]
    assert (quitter["hard"], quitter["full"]) == pytest.approx(
        ((won["hard"] + 1) / 2, (won["total"] + 1) / 2)
    )
    fields = ("hard_rank", "success_rate", "episodes", "forfeits", "left_out")
    assert [[agent[key] for key in fields] for agent in agents.values()] == [
        [1, 0.5, 2, 0, 1],
        [2, 0.5, 2, 1, 0],
    ]
    assert (quitter["left"], quitter["errors"]) == ((0, 1) if end else (1, 0))
    assert quitter["cost_per_episode"] == quitter["cost"]
    assert "1 forfeit (quitter 1)" in said


def test_a_jazz_task_that_is_given_up_is_no_better_on_any_metric_than_a_poor_answer(tmp_path):
    task = house().tasks[0]
    quitter = Solo(**task_deal(house(), task)).record(id="q", judge=None)
    poor = sat_in("poor", task, lambda task: [(1,)] * 4)
    agents, _ = read(save_all(tmp_path, [quitter, poor, sat_in("bird", task, perfect)]))
    assert [agents["ada"][key] for key in ("forfeits", "tasks", "jaccard", "phi")] == [1, 1, 0, -1]
    for metric in ("interval_distance", "complexity_error", "dissonance_error"):
        assert agents["ada"][metric] >= agents["poor"][metric]


def test_the_servers_copy_does_not_turn_a_providers_failure_into_a_forfeit(tmp_path):
    servers = stopped({})
    clients = copy.deepcopy(servers)
    clients.end |= PROVIDERS
    agents, _ = read(save_all(tmp_path / "a", [servers]), save_run(tmp_path / "run", [], [clients]))
    assert (agents["ada"]["forfeits"], agents["ada"]["left_out"]) == (0, 1)


def test_earlier_attempts_are_counted_and_no_call_twice(tmp_path):
    earlier = [stopped(PROVIDERS, turns, seed=seed, cost=1) for seed in (1, 2) for turns in (3, 7)]
    save_all(tmp_path / "attempts", earlier)
    agents, said = read(save_run(tmp_path, [played(lines=IDLE, cost=1)]))
    assert [agents["ada"][key] for key in ("episodes", "errors", "failed_attempts", "cost")] == [
        1,
        0,
        4,
        50 + 7,
    ]
    assert "4 earlier attempts" in said


def test_a_forfeit_that_was_played_again_still_counts(tmp_path):
    forfeit, later = stopped(CRASH, cost=1), played(lines=WINNING, cost=1)
    forfeit.header["id"] = later.header["id"]
    agents, said = read(save_run(tmp_path, [later], [forfeit]))
    assert [agents["ada"][key] for key in ("episodes", "hard", "cost")] == [1, 1, len(later.turns)]
    assert "1 forfeit had been played again" in said


def test_a_name_alone_pools_nothing(tmp_path):
    run = save_run(tmp_path / "run", [played("reader", WINNING, agent={})])
    alone = read(run)[0]["reader"]
    renamed = save_run(tmp_path / "other", [played("reader", IDLE)], agents={"reader": {"built_in": "blind"}})
    owner = played(lines=IDLE, player={"name": "reader", "kind": "agent", "account": "Dice"})
    town = save_all(tmp_path / "town", [played("reader", IDLE), stopped({}, name="reader"), owner])
    agents, said = read(run, town, save_all(tmp_path / "town2", [played("reader", IDLE)]))
    assert (agents["reader"]["hard"], agents["reader"]["episodes"]) == (alone["hard"], 1)
    assert sorted(agent["episodes"] for agent in agents.values()) == [1, 1, 1, 2]
    assert agents["Dice"]["episodes"] == 1
    assert all(part in said for part in ("from town2", "Known only by the name"))
    assert len(read(run, renamed)[0]) == 2
    assert len(read(run, save_run(tmp_path / "more", [played("reader", IDLE, seed=2, agent={})]))[0]) == 1
    assert len(read(*(save_table(tmp_path / f"{score}.csv", {"gpt": [score]}) for score in (2, 3)))[0]) == 2


def test_a_model_that_never_answers_is_marked_everywhere_and_comes_last(tmp_path):
    records = [played(name, IDLE, seed=seed, cost=0) for name in ("a-mute", "idler") for seed in (1, 2)]
    for record in records[:2]:
        for turn in record.turns:
            turn["parse_failure"] = "refused" if turn["turn"] <= 10 else "empty"
            turn["calls"][0]["model"] = "silence"
    records[2].turns[0]["calls"][0]["answered_by"] = "idler-2"
    run = save_run(tmp_path / "run", records)
    agents, said = read(run)
    assert [(name, one["hard_rank"], one["mostly_unusable"]) for name, one in agents.items()] == [
        ("idler", 1, False),
        ("a-mute", 2, True),
    ]
    assert "(empty 80, refused 20)" in said
    assert "answered for idler changed, and its row pools idler, idler-2" in said
    report = build_report([run])
    mute = list(csv.DictReader(io.StringIO(csv_text(report))))[1]
    assert (mute["mostly_unusable"], mute["unusable_replies.refused"]) == ("true", "20")
    cells = [cell for table in report.sections[0].tables().values() for row in table.rows for cell in row]
    assert {cell.rpartition("a-mute")[2] for cell in cells if "a-mute" in cell} == {" [unusable replies]"}
    assert "a-mute [unusable replies] less idler" in in_words(compare([run], "a-mute", "idler"))[0]
    assert read(save_run(tmp_path / "alone", records[:2]))[0]["a-mute"]["hard_rank"] is None


def at_a_table(seed, north, south, leaver=None):
    """Each player bids the length of its name."""
    rules, names = rule_set("bids"), {"north": north, "south": south}
    recording = Recording.of(rules, rules.deal({"seed": seed}, None, random.Random(0)))
    players = {seat: {"name": name, "kind": "agent"} for seat, name in names.items()}
    header = recording.header({"id": f"{seed}-{north}-{south}"}, players, {})
    entries = recording.leave(leaver) if leaver else []
    for seat in [*names] * 3:
        bid = len(names[seat])
        entries += recording.move(seat, Move({"bid": bid}), line=f"bid {bid}")
    return Record(header, entries, recording.end())


def test_at_a_table_the_cell_is_the_deal_and_other_company_changes_nothing(tmp_path):
    with toy_installed():
        both = [at_a_table(seed, *names) for seed in (1, 2, 3) for names in (("ada", "bo"), ("bo", "ada"))]
        others = [at_a_table(1, "ada", "cyril"), at_a_table(2, "cyril", "bo", leaver="north")]
        pair = compare([save_run(tmp_path / "two", both)], "ada", "bo")
        assert compare([save_run(tmp_path / "three", both + others)], "ada", "bo") == pair
        gains = [end["scores"]["gain"] for record in both for end in record.end["seats"].values()]
        assert (pair["cells"], pair["difference"]) == (3, pytest.approx(sum(gains) / 6))
        left = compare([tmp_path / "three"], "cyril", "bo")
        assert (left["difference"], left["cells_from_other_seats"]) == (-89 * 3, 1)
