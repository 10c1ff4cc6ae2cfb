"""Episodes that are left out must not flatter an agent, and none may pass for left out that was played."""

import csv
import io
import json
from pathlib import Path

import pytest

from agents.calls import RequestFailed
from middleham.errors import Forfeit
from middleham.records import Record
from middleham.unusable import STOPPING_LEAD, ReplyTally
from scoring.estimates import mean_interval
from scoring.replay import replay
from scoring.report.compare import compare, in_words
from scoring.report.publish import build_report, publish
from scoring.report.spreadsheet import csv_text
from scoring.report.summary import summarise
from scoring.report.wording import signed_span, span
from tests.scoring.made_records import IDLE, WINNING, played, save_all, save_run, save_table
from tests.scoring.report.jazz_records import house, perfect, sat_in, silent, whole_book
from tests.scoring.report.test_fair_rows import PROVIDERS, at_a_table, read, stopped
from tests.support.solo import Solo
from tests.support.toy import toy_installed
from world.jazz.rule_set import task_deal

SEEDS = range(1, 7)
OVERFLOW = PROVIDERS | {"error": str(RequestFailed("m: no", kind="overflow").refusal())}


def games(name, wins, losses=0, dropped=0):
    """So many of each on every seed."""
    lines = [WINNING] * wins + [IDLE] * losses
    return [played(name, one, seed=seed) for seed in SEEDS for one in lines] + [
        stopped(OVERFLOW, name=name, seed=seed) for seed in SEEDS for _ in range(dropped)
    ]


def unanswered(name, task, end):
    record = Solo(**task_deal(house(), task)).record(id=name + task.id, judge=None, practice=False)
    record.header["player"] = {"name": name, "kind": "agent"}
    record.end |= end
    return record


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """`short` wins a third of its episodes and overflows in the rest, and `long` wins two thirds."""
    records = [*games("short", 1, dropped=2), *games("long", 2, 1), *games("idle", 0, 1)]
    parts = [[one for one in records if (one.end["outcome"] == "error") == wanted] for wanted in (0, 1)]
    return save_run(tmp_path_factory.mktemp("run"), *parts, planned={"short": 18})


def test_a_model_whose_losses_overflow_has_no_rank_and_no_settled_lead(run):
    report = build_report([run])
    agents = {agent["name"]: agent for agent in report.agents()}
    short = agents["short"]
    assert {name: one["hard_rank"] for name, one in agents.items()} == {"long": 1, "idle": 2, "short": None}
    assert (short["success_rate"], short["left_out_in_play"]) == (1, 12)
    assert (short["success_rate_if_lost"], short["hard_if_lost"]) == pytest.approx(
        (1 / 3, (short["hard"] + 2) / 3)
    )
    assert agents["long"]["hard_if_lost"] is None
    tables = report.sections[0].tables()
    verdicts = {row[0]: row[-1] for row in tables["paired-hard"].rows}
    assert verdicts["long less short [12 left out]"] == "in doubt"
    assert verdicts["long less idle"] == "settled"
    assert tables["left-out"].rows[0][-2:] == ["100%", "33%"]
    cells = [cell for key, table in tables.items() if key != "errors" for row in table.rows for cell in row]
    assert all("short [12 left out]" in cell for cell in cells if "short" in cell)
    said = " ".join(report.sections[0].warnings)
    assert all(part in said for part in ("long, losing episodes", "again won't help", "`history`"))
    row = list(csv.DictReader(io.StringIO(csv_text(report))))[-1]
    assert (row["left_out_in_play"], row["hard_rank"], row["hard_ahead_of"]) == ("12", "", "")
    assert float(row["hard_if_lost"]) == short["hard_if_lost"]


def test_episodes_that_a_budget_halted_count_as_left_out_with_their_cost(tmp_path):
    run = save_run(tmp_path, games("idle", 0, 1))
    (run / "journal").mkdir()
    for seed in SEEDS:
        won = played("half", WINNING, seed=seed)
        name = f"half--{won.header['objective']}--{seed}"
        won.save(run / "episodes" / f"{name}--0.jsonl")
        (run / "journal" / f"{name}--1.jsonl").write_text('{"call": {"cost": 0.5}}\n{"call": {"co')
    half = next(agent for agent in build_report([run]).agents() if agent["name"] == "half")
    assert (half["success_rate"], half["success_rate_if_lost"], half["left_out_in_play"]) == (1, 0.5, 6)
    assert (half["cost"], half["errors"]) == (3, 0)


def test_the_houses_moves_for_a_stopped_model_are_not_its_replies():
    asked = [{"action": {}, "parse_failure": "empty"}] * 2
    record = Record(
        {"seat": "north"}, [*asked, *[{"action": {}}] * 20], {"outcome": "error", "fault": "agent"}
    )
    assert summarise(record, "made", "", {}).replies == 2


def test_compare_and_the_page_give_both_ways(run, tmp_path):
    pair = compare([run], "short", "long")
    assert pair["difference"] > 0 > pair["if_lost"]["difference"]
    assert (pair["in_doubt"], pair["more_units"]) == (True, None)
    said = "\n".join(in_words(pair))
    assert all(part in said for part in ("short [12 left out] less", "and wins 33%", "is in doubt"))
    assert "is ahead" not in said
    publish([run], html=tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert all(part in page for part in ("<h3>If the episodes left out", "short [12 left out]"))


@pytest.mark.parametrize(
    ("end", "turns", "marked"), [(PROVIDERS, 3, 1), (PROVIDERS, 0, 0), ({"fault": "user"}, 3, 1)]
)
def test_a_lead_that_holds_both_ways_stands(tmp_path, end, turns, marked):
    save_run(tmp_path, [*games("good", 1), *games("idle", 0, 1)], [stopped(end, turns, name="good", seed=9)])
    good = read(tmp_path)[0]["good"]
    assert (good["left_out"], good["left_out_in_play"]) == (1, marked)
    assert (
        in_words(compare([tmp_path], "good", "idle")).count(f"good{' [1 left out]' * marked} is ahead.") == 1
    )


def test_a_rank_that_holds_both_ways_stands(tmp_path):
    save_run(tmp_path, [*games("good", 1), *games("idle", 0, 1)], [stopped(PROVIDERS, name="good")])
    report = build_report([tmp_path]).to_json()
    assert [(one["hard_rank"], one["left_out_in_play"]) for one in report["agents"]] == [(1, 1), (2, 0)]
    assert report["sections"][0]["comparisons"]["hard"]["distinguishable_pairs"] == 1


def test_a_jazz_model_that_fails_on_half_the_tasks_beats_nobody(tmp_path):
    tasks = house().tasks
    answered = [sat_in("picky", task, perfect) for task in tasks[::2]]
    failed = [unanswered("picky", task, PROVIDERS) for task in tasks[1::2]]
    report = build_report([save_run(tmp_path, answered + whole_book("steady"), failed)]).to_json()
    picky = report["agents"][0]
    assert (picky["jaccard"], picky["jaccard_if_lost"]) == pytest.approx((1, 17 / 33))
    assert (picky["verdict"], report["paired"][0]["in_doubt"]) == ("in doubt", True)
    assert report["sections"][0]["comparisons"]["jaccard"]["distinguishable_pairs"] == 0
    assert compare([tmp_path], "picky", "likeliest")["in_doubt"]


def test_naming_part_of_a_run_hides_nothing(run, monkeypatch):
    whole = compare([run], "short", "long")
    assert "incomplete" in whole["notices"][0]
    assert compare([run / "episodes"], "short", "long") == whole
    (notice,) = build_report(sorted(run.glob("episodes/*"))[:2]).notices
    assert f"For the whole of it, name {run}." in notice
    monkeypatch.chdir(run / "episodes")
    assert compare([Path()], "short", "long") == whole


@pytest.mark.parametrize(
    ("end", "differs"),
    [(PROVIDERS | {"scores": None}, True), ({"outcome": "left", "scores": None}, True), (PROVIDERS, False)],
)
@pytest.mark.parametrize("rules", ["classic", "jazz"])
def test_an_episode_whose_moves_reach_an_ending_is_scored(tmp_path, rules, end, differs):
    """A client's own late failure leaves the server's scores in the record."""
    record = played(lines=IDLE) if rules == "classic" else sat_in("ada", house().tasks[0], silent)
    key = "hard" if rules == "classic" else "jaccard"
    score = record.end["scores"][key]
    record.end |= end
    assert ("reach an ending" in str(replay(record).difference)) == differs == bool(replay(record).difference)
    ada = read(save_run(tmp_path, [], [record]))[0]["ada"]
    assert [ada[field] for field in ("episodes", "left_out", "forfeits", "mismatches")] == [1, 0, 0, differs]
    assert ada[key] == pytest.approx(score)


def test_a_table_is_an_error_only_if_the_seat_that_failed_was_given_up(tmp_path):
    with toy_installed():
        real, relabelled = at_a_table(1, "ada", "bo", leaver="north"), at_a_table(2, "ada", "bo")
        for record in (real, relabelled):
            record.mark_failed("north", "overloaded", "provider")
            record.end_of("north")["scores"] = None
        assert [bool(replay(record).difference) for record in (real, relabelled)] == [False, True]
        agents, _ = read(save_run(tmp_path, [], [real, relabelled]))
    assert [(one["episodes"], one["left_out_in_play"]) for one in agents.values()] == [(1, 1)] * 2


def without_end(folder, record):
    (folder / f"open-{record.header['id']}.jsonl").write_text("".join(record.text().splitlines(True)[:-1]))


def test_the_human_baseline_owns_up_to_episodes_that_were_dropped(tmp_path):
    person = {"name": "Ann", "kind": "person"}
    save_all(tmp_path / "records", [played(lines=WINNING, player=person), stopped({}, player=person)])
    for turns in (0, 2):
        without_end(tmp_path / "records", stopped({}, turns, player=person))
    report = publish([tmp_path], html=tmp_path / "page.html").to_json()
    (people,) = report["agents"]
    fields = ("forfeits", "left_out_in_play", "success_rate", "success_rate_if_lost")
    assert [people[field] for field in fields] == [1, 2, 1 / 2, 1 / 4]
    assert "leaderboards count such an episode as a loss" in report["notices"][0]


def test_a_seat_that_was_given_up_is_a_loss_while_its_table_plays_on(tmp_path):
    with toy_installed():
        record = at_a_table(1, "ada", "bo", leaver="north")
        del record.turns[4:]
        without_end(tmp_path, record)
        agents, _ = read(tmp_path)
    assert [(agents[name]["forfeits"], agents[name]["left_out_in_play"]) for name in ("ada", "bo")] == [
        (1, 0),
        (0, 1),
    ]


def test_a_towns_rows_go_by_account(tmp_path):
    owner = [
        played(lines=WINNING, player={"name": name, "kind": "agent", "account": "Walker"}) for name in "xy"
    ]
    others = [played(name, IDLE) for name in ("Walker", "Wa1ker")]
    report = build_report([save_all(tmp_path, [*owner, *others])])
    assert [row[:2] for row in report.sections[0].tables()["leaderboard"].rows] == [
        ["Walker", "2"],
        ["Wa1ker (unverified agent)", "1"],
        ["Walker (unverified agent)", "1"],
    ]
    assert [agent["unverified"] for agent in report.agents()] == [False, True, True]
    assert in_words(compare([tmp_path], "Walker", "Wa1ker"))[0].startswith("Walker less Wa1ker (unverified")


def test_an_agent_named_like_a_baseline_is_told_from_it(tmp_path):
    run = save_run(tmp_path, whole_book("likeliest", perfect))
    pair = compare([run], "likeliest", "likeliest (baseline)")
    assert pair["difference"] == pytest.approx(0.3215, abs=5e-4)
    assert 'For the baseline, name "likeliest (baseline)".' in " ".join(pair["warnings"])
    assert "is named likeliest, like the baseline" in " ".join(build_report([run]).sections[0].warnings)


def test_a_stopped_models_phi_does_not_hang_on_the_tasks_in_flight(tmp_path):
    tally, tasks = ReplyTally(), house().tasks
    for _ in range(STOPPING_LEAD - 1):
        tally.add("empty")
    with pytest.raises(Forfeit) as stop:
        tally.add("empty")
    end, records = {"outcome": "error", "error": str(stop.value), "fault": "agent"}, []
    for name, in_flight in (("few", 1), ("many", 7)):
        records += [sat_in(name, task, silent, turn={"parse_failure": "empty"}) for task in tasks[:3]]
        records += [unanswered(name, task, end) for task in tasks[3 : 3 + in_flight]]
    report = build_report([save_run(tmp_path, records)])
    assert [(agent["phi"], agent["jaccard"]) for agent in report.agents()] == [(0, 0)] * 2
    assert "hangs on timing" in " ".join(report.sections[0].warnings)


def test_no_interval_is_shown_as_one_point(tmp_path):
    report = build_report([save_table(tmp_path / "same.csv", {"ada": [3.84] * 3, "bob": [2] * 3})])
    low, high = report.agents()[0]["hard_t_interval"]
    assert low < 3 < 4 < high
    assert mean_interval([[3.84]] * 30, 30, 1, 5)[0] > low
    shown = json.dumps([table.rows for table in report.sections[0].tables().values()], ensure_ascii=False)
    assert "3.84–3.84" not in shown
    assert "+1.840 to +1.840" not in shown
    assert (span((3.841, 3.844)), signed_span((0.0, 0.0))) == ("3.841–3.844", "no spread")
