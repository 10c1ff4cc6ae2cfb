import json
import shutil
from contextlib import ExitStack, nullcontext
from functools import cache
from itertools import product
from pathlib import Path

import pytest

from benchmarks.coverage import LINES_RUNS, false_alarms
from harness import bench
from harness.plan import make_plan
from harness.suites import suite_for
from jazz import weimar_install
from jazz.lines.book import book_in_use
from middleham.errors import BadInput
from scoring.estimates import rate_difference
from scoring.report.breakdown import Origin, breakdown
from scoring.report.lines.figures import Answer, Tasks, position_figures, task_scores
from scoring.report.publish import report_run
from server.launcher.processes import private_server
from tests.support.weimar import house_rows, publish
from world.suites import SuiteOptions


def answers(choose, tasks=80):
    """Ten tunes. The right phrase is in each position as often."""
    return [
        Answer(
            f"{n:02}", "hard", "", Origin(str(n // 8), "", ""), False, n % 4 + 1, choose(n), {"chance": 0.25}
        )
        for n in range(tasks)
    ]


@pytest.fixture
def shared_servers(monkeypatch):
    """Runs that ask for the same server get the same one."""
    with ExitStack() as servers:
        started = cache(lambda *content: servers.enter_context(private_server(*content)))
        monkeypatch.setattr(
            bench, "private_server", lambda *content, **options: nullcontext(started(*content))
        )
        yield


@pytest.mark.usefixtures("shared_servers")
def test_both_suites_play_the_installed_solos_and_report_by_player_and_style(stub, tmp_path, monkeypatch):
    monkeypatch.setenv("MIDDLEHAM_HOME", str(data := tmp_path / "data"))
    tables = weimar_install.local_tables(publish(tmp_path / "tables", monkeypatch, *house_rows()))
    weimar_install.install_weimar(data, tables)
    book = book_in_use(data)
    stub.answer_with("I can't hear.", "The last one, so I choose 4.")
    agents = ["openai/a", "nearest-note", "random"]
    for suite, flags in (("lines", {"agents": agents}), ("jazz", {"corpus": Path("weimar"), "seeds": 8})):
        assert bench.Bench(make_plan(None, {"suite": suite} | flags, {"api_base": stub.url})).run() == 0
    # Records are all that a report needs.
    shutil.rmtree(data / "jazz")
    lines, jazz = (report_of(data / "runs" / f"{suite}-weimar") for suite in ("lines", "jazz"))

    tasks = book.tasks["easy"] + book.tasks["hard"]
    assert len(stub.requests) == len(tasks)
    for request in stub.requests:
        system, question = (message["content"] for message in request["messages"])
        assert "middle C" in system
        assert not any(words in question for words in ("middle C", "Player", *(task["id"] for task in tasks)))
    model, nearest = (next(one for one in lines["agents"] if one["name"] == name) for name in agents[:2])
    assert (model["episodes"], model["errors"], model["parse_failures"]) == (len(tasks), 0, 1)
    assert round(model["score"] * len(tasks)) - sum(task["answer"] == 4 for task in tasks) in (0, -1)
    assert model["score_interval"][0] < model["score"] < model["score_interval"][1]
    assert model["positions"]["chosen"] == [0, 0, 0, 1]
    sure = [task["baselines"]["nearest-note"] for task in tasks]
    assert sure.count(1) <= round(nearest["score"] * len(tasks)) <= len(tasks) - sure.count(0)
    baselines = {one["name"]: one["by_level"]["hard"]["score"] for one in lines["baselines"]}
    assert baselines == {"nearest-note": 0.25, "chance": 0.25}
    assert any("too small to fit the listener" in limit for limit in lines["sections"][0]["limits"])
    for agent, score in ((model, "score"), (jazz["agents"][0], "jaccard")):
        assert (set(agent["by_style"]), len(agent["by_player"])) == ({"Bebop", "Cool"}, 3)
        total = sum(part["tasks"] * part["score"] for part in agent["by_player"].values())
        assert total / agent["tasks"] == pytest.approx(agent[score])


def report_of(run):
    report = report_run(run)
    page = (run / "report.html").read_text()
    assert all(words in page for words in ("by player", "by style", "Jazzomat"))
    return json.loads(json.dumps(report.to_json(), allow_nan=False))


def test_a_level_with_no_task_is_left_out_with_a_notice_unless_it_was_asked_for(tmp_path):
    for note in ("B", "D", "E", "Eb"):
        (tmp_path / f"{note}.solo").write_text("key: F\n" + f"[F7] {note}5 A F G G# A C Bb |" * 6)
    plan = {"suite": "lines", "corpus": tmp_path}
    suite = suite_for(make_plan(None, plan, {}))
    assert [case.start["level"] for case in suite.cases] == ["easy"]
    (case,) = suite.cases
    assert suite.rules.suite(SuiteOptions(), suite.sources).groups == {
        case.cell: suite.opened(case).task.source.tune
    }
    assert "gives no hard task" in suite.notices[-1]
    with pytest.raises(BadInput, match="gives no hard task"):
        suite_for(make_plan(None, plan | {"levels": ["hard"]}, {}))


def test_an_interval_is_wider_where_right_answers_come_tune_by_tune():
    def width(is_right):
        given = answers(lambda n: n % 4 + 1 if is_right(n) else 0)
        figures = Tasks(given).standing(task_scores(given))
        assert (figures["score"], figures["by_level"]["hard"]["less"]["chance"]["difference"]) == (0.5, 0.25)
        return figures["score_interval"][1] - figures["score_interval"][0]

    assert width(lambda n: n < 40) > 2 * width(lambda n: n % 2)
    assert breakdown({"a": 1.0}, {"a": Origin("Kim", "Parker", "")}) == {}


def test_a_lean_is_found_only_where_there_is_one_and_repeats_dont_make_one():
    assert position_figures(answers(lambda n: n % 4 + 1))["p"] == pytest.approx(1)
    leaning = position_figures(answers(lambda n: 2 if n < 40 else n % 4 + 1))
    assert (leaning["leans_toward"], leaning["accuracy"]) == (2, [0.5, 1, 0.5, 0.5])
    slight = answers(lambda n: 2 if n < 4 else n % 4 + 1)
    assert position_figures(slight * 50) == position_figures(slight)
    assert position_figures(answers(lambda n: 1, tasks=19))["p"] is None


def test_a_few_lucky_answers_settle_nothing_and_no_lead_passes_its_bounds():
    assert rate_difference([[1.0]] * 4 + [[0.0]] * 6).p > 0.05
    assert rate_difference([[1.0]] * 9 + [[0.0]]).p < 0.01
    for tunes, against_chance in product(LINES_RUNS[:3], (False, True)):
        assert false_alarms(tunes, 0.25, 300, against_chance=against_chance) <= 0.05
    given = answers(lambda n: n % 4 + 1 if n else 0, tasks=40)[::8]
    lead = Tasks(given).standing(task_scores(given))["by_level"]["hard"]["less"]["chance"]
    assert -0.25 <= lead["interval"][0] < lead["difference"] == 0.55 < lead["interval"][1] == 0.75
