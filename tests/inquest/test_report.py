"""Levels in a plan, and the report's parts for the ladder and the duel."""

import csv
import io
import json

import pytest
from playwright.sync_api import expect

from harness.plan import make_plan
from harness.suites import suite_for
from middleham import BadInput, Client
from middleham.records import SOLO, read_record
from scoring.report.publish import build_report, report_run
from scoring.report.spreadsheet import csv_text
from tests.support.play_page import PHONE


def levels_of(tmp_path, text, **flags):
    (plan := tmp_path / "plan.toml").write_text(f'suite = "inquest"\nseeds = 1\n{text}')
    return [case.start["level"] for case in suite_for(make_plan(plan, flags, {})).cases]


def test_a_plan_chooses_its_levels(tmp_path):
    assert levels_of(tmp_path, "") == [1, 2, 3, 4, 5, 6]
    assert levels_of(tmp_path, "level = 4") == levels_of(tmp_path, 'levels = [" 4", 4]') == [4]
    assert levels_of(tmp_path, "level = 4", levels=["5", "2"]) == [2, 5]
    for text, flags, cause in (
        ("level = 7", {}, "no level '7': the levels are 1, 2"),
        ("level = 1\nlevels = [1]", {}, "not both"),
        ("level = 1", {"suite": "classic"}, "classic rules have no levels"),
    ):
        with pytest.raises(BadInput, match=cause):
            levels_of(tmp_path, text, **flags)


def test_a_client_chooses_its_level(private):
    with Client(private, records=False) as client:
        assert [case.start["level"] for case in client.suite("inquest", seeds=1, levels=2)] == [2]
        assert client.reset(rules="inquest", level=5).state["episode"]["level"] == 5


def test_duels_are_reported_by_side_and_apart_from_the_ladder(run_here):
    flags = {"suite": "inquest", "seeds": 1, "agents": ["random"], "levels": [1]}
    (bench := run_here(**flags, objectives=["find_culprit", "duel"])).run()
    sections = {one.group.conditions.against: one for one in build_report([bench.folder.path]).sections}
    (ladder,), (duel,) = (sections[against].results["agents"] for against in ("", "house"))
    assert (list(ladder["success_by_level"]), "by_seat" in ladder) == (["1"], False)
    assert (duel["success_by_level"], duel["horizon"]) == ({}, None)
    assert [row[1:3] for row in sections["house"].tables()["sides"].rows] == [
        ["culprit", "1"],
        ["investigator", "1"],
    ]


def test_the_ladder_by_level_beside_sleuth_with_its_plot_and_its_false_statements(run_here, request):
    flags = {"suite": "inquest", "levels": [1, 2], "seeds": 3}
    (bench := run_here(**flags, agents=["random"])).run()
    folder = bench.folder.path
    assert "--agent sleuth" in build_report([folder]).sections[0].tables()["levels"].notes[-1]
    run_here(**flags, agents=["random", {"model": "sleuth", "name": "best"}]).run()
    report = report_run(folder)
    agents = {agent["name"]: agent for agent in json.loads(json.dumps(report.to_json()))["agents"]}
    records = {
        (name, level): [read_record(path) for path in sorted(folder.glob(f"episodes/{name}-*level-{level}*"))]
        for name in agents
        for level in "12"
    }

    def mean(name, level, value):
        return sum(value(record.end_of(SOLO)) for record in records[name, level]) / 3

    for level in "12":
        wins = {name: mean(name, level, lambda end: end["success"]) for name in agents}
        scores = {name: mean(name, level, lambda end: end["scores"]["score"]) for name in agents}
        assert {name: agents[name]["success_by_level"][level] for name in agents} == pytest.approx(wins)
        paired = agents["random"]["by_level"][level]["less_reference"]
        differences = (3, wins["random"] - wins["best"], scores["random"] - scores["best"])
        assert (paired["cases"], paired["success"], paired["score"]) == pytest.approx(differences, abs=1e-6)
    sure = sum(mean("best", level, lambda end: end["confidence"]) for level in "12") / 2
    assert agents["best"]["calibration"]["overconfidence"] == pytest.approx(
        sure - agents["best"]["success_rate"], abs=1e-9
    )
    assert (agents["best"]["horizon"], agents["best"]["episodes"]) == ("above level 2", 6)
    assert next(csv.DictReader(io.StringIO(csv_text(report))))["horizon"] == "above level 2"

    # No run can be made once Playwright has its event loop.
    page = request.getfixturevalue("browser").new_page(**PHONE)
    page.goto((folder / "report.html").as_uri())
    expect(page.get_by_role("img", name="Calibration of best").locator("circle").first).to_be_visible()
    page.locator("select[name=level]").select_option("2")
    expect(page.locator(".episodes tbody tr")).to_have_count(6)
    page.locator(".episodes tbody tr", has_text="best").first.get_by_role("link").first.click()
    *_, last = records["best", "2"][0].turns
    false = [one for one in last["events"][-1]["statements"] if one["false"]]
    expect(page.locator(".viewer-falsehoods li span")).to_have_text(
        [f"{one['text']} {one['why']}" for one in false]
    )
    expect(page.locator(".viewer-false")).to_have_count(sum(bool(one["turn"]) for one in false))
