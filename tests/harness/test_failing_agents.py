"""Models whose replies are unusable, and episodes that are tried again."""

import random

import pytest

from middleham.errors import Forfeit
from middleham.records import read_record
from middleham.unusable import STOPPING_LEAD, ReplyTally
from scoring.report.publish import build_report
from tests.harness.test_bench import A_CENT
from tests.support.processes import middleham
from tests.support.stub_model import Answer, move


def records(run, part="episodes", agent=""):
    return [read_record(path) for path in sorted(run.folder.path.glob(f"{part}/{agent}*.jsonl"))]


def test_a_mute_model_is_stopped_and_a_weak_one_plays_on(stub, run_here):
    def respond(request):
        is_weak_turn = request["model"] == "weak" and "0 of 50" not in request["messages"][1]["content"]
        return move("look") if is_weak_turn else "Hmm."

    stub.respond = respond
    run = run_here(agents=[{"model": "openai/mute", "concurrency": 1}, "openai/weak"], seeds=1, repeats=1)
    assert (run.run(), run.meter.halt, list(run.stopped)) == (1, None, ["openai/mute"])
    assert sum(request["model"] == "mute" for request in stub.requests) == STOPPING_LEAD
    (mute,) = records(run, agent="openai-mute")
    assert (mute.end["outcome"], mute.end["fault"], len(mute.calls())) == ("error", "agent", STOPPING_LEAD)
    assert "15 of 15, most often no_command" in mute.end["error"]
    assert [len(record.turns) for record in records(run, agent="openai-weak")] == [50, 50]


def test_in_jazz_the_count_goes_on_across_tasks(stub, run_here):
    stub.answer_with("play C E G | D | E | F", "play C E G", "")
    run = run_here(suite="jazz", agents=["openai/m"], seeds=40, concurrency=1)
    assert (run.run(), len(stub.requests)) == (1, 2 + 2 + STOPPING_LEAD)
    assert [record.end["fault"] for record in records(run) if record.forfeits()] == ["agent"]
    assert len(records(run)) == len(stub.requests)


@pytest.mark.parametrize(("share", "least", "most"), [(0.4, 0, 2), (0.6, 200, 200)])
def test_the_rule_tells_a_weak_model_from_one_that_is_mostly_unusable(share, least, most):
    dice, stops = random.Random(1), 0
    for _ in range(200):
        tally = ReplyTally()
        try:
            for _ in range(500):
                tally.add("empty" if dice.random() < share else None)
        except Forfeit:
            stops += 1
    assert least <= stops <= most


def test_each_earlier_attempt_is_kept_and_no_call_is_counted_twice(stub, run_here):
    stub.respond = lambda request: Answer("no", status=400) if len(stub.requests) in (3, 6) else move("look")
    for errors in (1, 1, 0):
        run = run_here(
            agents=[{"model": "openai/m", **A_CENT}], objectives=["gain_watch_trust"], seeds=1, repeats=1
        )
        assert run.run() == errors
    attempts = records(run, "attempts")
    assert sorted((len(one.turns), one.end["fault"]) for one in attempts) == [
        (2, "provider"),
        (4, "provider"),
    ]
    (reported,) = build_report([run.folder.path]).agents()
    assert reported["cost"] == pytest.approx(run.meter.spent) == 0.5
    assert records(run, "errors") == []


def test_an_overflow_is_marked_and_no_rerun_is_advised(stub, tmp_path):
    too_long = Answer("This model's maximum context length is 2048 tokens", status=400)
    stub.respond = lambda request: too_long if len(stub.requests) > 2 else move("look")
    plan = tmp_path / "plan.toml"
    plan.write_text(
        'seeds = 1\nrepeats = 1\nobjectives = ["gain_watch_trust"]\n'
        f'[[agents]]\nmodel = "openai/m"\napi_base = "{stub.url}"\n'
    )
    done = middleham("bench", plan, "--out", tmp_path / "run")
    assert done.returncode == 1
    assert "openai/m [1 left out]" in done.stdout
    assert all("again won't help" in said for said in (done.stdout, done.stderr))
    assert "tries them again" not in done.stderr
