import json
import shutil

import pytest

from agents import models
from harness.bench import Bench
from harness.estimate import estimate
from harness.plan import make_plan
from harness.run_folder import locked
from middleham.errors import BadInput
from middleham.records import read_record
from scoring.replay import replay_file
from tests.support.processes import middleham
from tests.support.stub_model import Answer, move, signal

# The stub reports 100 prompt tokens and 20 of reply, so that a call costs a cent.
A_CENT = {"input_price": 50, "output_price": 250}
SMALL = {"seeds": 1, "repeats": 1}


@pytest.fixture(autouse=True)
def quick_backoff(monkeypatch):
    monkeypatch.setattr(models, "FIRST_BACKOFF", 0.001)


def bench(folder, stub=None, shared=None, **flags):
    return Bench(make_plan(None, {"out": folder, **flags}, {"api_base": stub and stub.url, **(shared or {})}))


def report(folder):
    return {
        agent["name"]: agent for agent in json.loads(middleham("report", "--json", folder).stdout)["agents"]
    }


@pytest.fixture(scope="module")
def plain_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    done = middleham("bench", "--out", folder)
    assert done.returncode == 0, done.stderr
    assert "Leaderboard" in done.stdout
    assert "100/100 episodes done, 0 errors, $0.0000 spent" in done.stderr
    assert "\x1b" not in done.stderr
    return folder


def scores(folder):
    return {path.name: read_record(path).end for path in (folder / "episodes").iterdir()}


def test_the_default_run_is_the_published_protocol_and_every_record_replays(plain_run):
    replays = [replay_file(path) for path in (plain_run / "episodes").glob("blind--gain_watch_trust-*")]
    assert {each.setup["seed"] for each in replays} == {20260302, 20260399, 20260496, 20260593, 20260690}
    contacts = [each.setup["contact"] for each in replays]
    assert sorted(map(contacts.count, set(contacts))) == [8, 8, 9]
    assert not any(each.record.header["practice"] for each in replays)
    assert middleham("replay", "--json", *(plain_run / "episodes").iterdir()).returncode == 0
    assert report(plain_run)["blind"]["success_rate"] == 1
    manifest = json.loads((plain_run / "run.json").read_text())
    assert manifest["content"] == replays[0].setup["content"]
    assert {"middleham", "evennia", "litellm"} <= manifest["versions"][0].keys()
    assert (plain_run / "report.html").exists()


def test_a_run_grown_by_an_agent_seeds_and_repeats_has_the_scores_of_a_plain_one(plain_run, tmp_path):
    bench(tmp_path, agents=["random"], seeds=2, repeats=2, concurrency=1).run()
    early = {path: path.read_text() for path in (tmp_path / "episodes").iterdir()}
    assert len(early) == 8
    bench(tmp_path).run()
    assert {path: path.read_text() for path in early} == early
    assert scores(tmp_path) == scores(plain_run)


def test_a_second_process_is_refused(plain_run):
    with locked(plain_run):
        done = middleham("bench", "--out", plain_run)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "another process" in done.stderr


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ({"judge": "openai/judge"}, 'judge was "words-1", and is now "openai/judge"'),
        ({"suite": "jazz"}, 'suite was "classic", and is now "jazz"'),
        ({"agents": [{"name": "blind", "model": "random"}]}, "blind's built_in was"),
    ],
)
def test_changed_conditions_are_refused_with_the_reason(plain_run, flags, words):
    with pytest.raises(BadInput, match=words):
        bench(plain_run, **flags)


def test_changed_content_a_newer_run_and_a_strangers_folder_are_refused(plain_run, tmp_path):
    copy = shutil.copytree(plain_run, tmp_path / "copy")
    manifest = json.loads((copy / "run.json").read_text())
    for change, words in (
        ({"content": "other"}, "content was"),
        ({"version": 2}, "newer"),
        ({"agents": 3}, "damaged"),
    ):
        (copy / "run.json").write_text(json.dumps(manifest | change))
        with pytest.raises(BadInput, match=words):
            bench(copy)
    (copy / "run.json").unlink()
    with pytest.raises(BadInput, match="holds results"):
        bench(copy)


def test_a_budget_stops_player_and_judge_and_holds_across_a_resume(stub, tmp_path):
    def respond(request):
        question = request["messages"][-1]["content"]
        if request["model"] == "judge":
            return signal()
        return (
            move("go", "north") if "People here: none" in question else move("talk", "captain", message="Hi")
        )

    def run(budget, shared=A_CENT):
        judge = {"model": "openai/judge", **A_CENT}
        return bench(tmp_path, stub, shared, agents=["openai/player"], judge=judge, budget=budget, **SMALL)

    stub.respond = respond
    (first := run(0.30)).run()
    assert "budget of $0.3 is spent" in str(first.meter.halt)
    assert 30 <= len(stub.requests) <= 30 + 2
    assert first.meter.spent == pytest.approx(len(stub.requests) / 100)
    assert sum(request["model"] == "judge" for request in stub.requests) >= 10
    with pytest.raises(BadInput, match=r"openai/player's temperature was 0\.3, and is now 0\.9"):
        run(5, A_CENT | {"temperature": 0.9})
    with pytest.raises(BadInput, match="openai/player's prompt was"):
        run(5, A_CENT | {"prompt": "Be bold."})
    (last := run(5)).run()
    assert last.meter.halt is None
    assert len(stub.requests) == 2 * (50 + 48)
    assert last.meter.spent == pytest.approx(1.96)


def test_a_budget_with_an_unknown_price_is_refused(stub, tmp_path):
    with pytest.raises(BadInput, match="price of openai/judge is unknown"):
        bench(tmp_path, stub, agents=["blind"], judge="openai/judge", budget=1).run()
    assert stub.requests == []


def test_a_bad_name_costs_one_request_and_does_not_stick_to_the_run(stub, tmp_path):
    stub.answer_with(Answer("The model `typo` does not exist", status=404))
    (run := bench(tmp_path, stub, agents=["openai/typo"])).run()
    assert isinstance(run.meter.halt, BadInput)
    assert "does not exist" in str(run.meter.halt)
    assert len(stub.requests) == 1
    assert [
        row.episodes for row in estimate(bench(tmp_path, stub, {"temperature": 1}, agents=["openai/typo"]))
    ] == [50]


def test_a_limited_model_holds_up_no_other_and_its_errors_are_counted_and_tried_again(stub, tmp_path):
    def respond(request):
        question = request["messages"][-1]["content"]
        if request["model"] == "quick":
            return move("look")
        # The limit lifts only once the other model has played all of its episodes.
        if len(list(tmp_path.glob("episodes/openai-quick*"))) < 4:
            return Answer(status=429, headers={"Retry-After": "0.3"})
        return (
            Answer("too long", status=400)
            if "Turn: 3 of" in question and "Marked" in question
            else move("look")
        )

    def run():
        agents = [{"model": "openai/limited", "attempts": 1000}, {"model": "openai/quick", "history": 0}]
        return bench(tmp_path, stub, agents=agents, seeds=2, repeats=1, concurrency=2).run()

    stub.respond = respond
    assert run() == 2
    limited = report(tmp_path)["openai/limited"]
    assert (limited["episodes"], limited["errors"]) == (2, 2)
    assert [read_record(path).end["scores"] for path in (tmp_path / "errors").iterdir()] == [None, None]
    stub.reset()
    assert run() == 0
    assert len(stub.requests) == 2 * 48
    assert [(agent["episodes"], agent["errors"]) for agent in report(tmp_path).values()] == [(4, 0), (4, 0)]
    assert [read_record(path).end["fault"] for path in (tmp_path / "attempts").iterdir()] == ["provider"] * 2


def test_a_dry_run_needs_no_key_and_writes_nothing(tmp_path):
    run = bench(tmp_path / "run", agents=["gpt-4o-mini", "openai/unpriced", "blind"], judge="gpt-4o-mini")
    priced, unpriced, blind, judge = estimate(run)
    assert (priced.episodes, priced.calls, blind.calls, blind.cost) == (50, 2500, 0, 0)
    assert priced.cost == pytest.approx((priced.prompt_tokens * 0.15 + priced.reply_tokens * 0.6) / 1e6)
    assert 300 < priced.prompt_tokens / priced.calls < 1000
    assert (unpriced.cost, unpriced.most) == (None, None)
    assert 0 < judge.cost < judge.most
    assert not (tmp_path / "run").exists()
