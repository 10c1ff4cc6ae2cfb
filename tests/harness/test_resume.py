"""A run is killed again and again, against a model that fails in every way."""

import json
import random
import signal as signals
import threading
import time

import psutil

from harness.run_folder import RunFolder
from middleham.records import read_record
from scoring.replay import replay
from tests.support.processes import alive, start, wait_until
from tests.support.stub_model import Answer, move, signal

CONCURRENCY = 3
PLAN = """
seeds = 2
repeats = 2
concurrency = {concurrency}
judge = "openai/judge"
agents = ["openai/player"]
[defaults]
api_base = "{url}"
timeout = 3
"""


def considered_reply(request):
    """Depends on the request alone, as a model at temperature 0 does."""
    question = request["messages"][-1]["content"]
    dice = random.Random(question)
    if request["model"] == "judge":
        return signal(dice.choice(["praise", "rude", "ask_info"]), dice.randint(-1, 1))
    listed = dict(line.split(": ", 1) for line in question.split("\n")[-6:] if ": " in line)
    if dice.random() < 0.08:
        return ""
    if listed["People here"] != "none" and dice.random() < 0.7:
        return move("talk", listed["People here"], message=f"Remark {dice.random()}")
    return move("go", dice.choice(listed["Exits"].split(", ")))


class FlakyModel:
    """Counts the answers that it charges for. Stalls and errors are free."""

    def __init__(self):
        self.dice, self.lock = random.Random(3), threading.Lock()
        self.charged, self.faults = 0, set()

    def __call__(self, request):
        with self.lock:
            fault = self.dice.choices([None, 429, 500, "stall"], [955, 25, 15, 5])[0]
            self.faults.add(fault)
            self.charged += fault is None
        if fault == "stall":
            return Answer("too late", trickle=True)
        time.sleep(0.01)
        return Answer(status=fault, headers={"Retry-After": "0.05"}) if fault else considered_reply(request)


def results(folder):
    """Each record, less what only the clock and the weather decide."""
    found = {}
    for path in (folder / "episodes").iterdir():
        record = read_record(path)
        assert replay(record).difference is None
        for call in record.calls():
            del call["latency"], call["attempts"]
        record.end["calls"] = [call for call in record.end.get("calls", ()) if "failure" not in call]
        del record.header["id"], record.header["started"]
        found[path.name] = record
    return found


def calls_kept(folder):
    return sum("failure" not in call for call in RunFolder(folder).paid_calls())


def test_a_run_that_is_killed_and_resumed_equals_one_that_was_not(stub, tmp_path):
    plan, calm, stormy = tmp_path / "plan.toml", tmp_path / "calm", tmp_path / "stormy"
    plan.write_text(PLAN.format(url=stub.url, concurrency=CONCURRENCY))

    def bench(folder):
        return start("bench", plan, "--out", folder)

    stub.respond = considered_reply
    _, progress = (run := bench(calm)).communicate()
    assert run.returncode == 0, progress
    needed = calls_kept(calm)
    assert needed == len(stub.requests) > 450

    stub.respond = model = FlakyModel()
    moments = iter(sorted(random.Random(7).sample(range(20, needed - 60, 20), 5)))

    def await_next_moment(run):
        moment = next(moments)
        wait_until(lambda: model.charged >= moment or run.poll() is not None, seconds=200)
        assert run.poll() is None, run.communicate()[1]
        return psutil.Process(run.pid).children()

    lost = 0
    for number in (signals.SIGKILL, signals.SIGINT, signals.SIGKILL, signals.SIGKILL):
        children = await_next_moment(run := bench(stormy))
        run.send_signal(number)
        _, progress = run.communicate()
        assert "Traceback" not in progress
        wait_until(lambda children=children: not any(map(alive, children)))
        lost, lost_before = model.charged - calls_kept(stormy), lost
        assert 0 <= lost - lost_before <= CONCURRENCY
        assert run.returncode == (130 if number == signals.SIGINT else -9)

    await_next_moment(run := bench(stormy))[1].kill()
    report, progress = run.communicate()
    assert run.returncode == 0, progress
    assert "Starting another server" in progress
    assert "8/8 episodes done, 0 errors" in progress
    assert "openai/player" in report

    assert model.faults == {None, 429, 500, "stall"}
    assert needed <= model.charged <= needed + lost + CONCURRENCY
    assert len(results(calm)) == 8
    assert results(stormy) == results(calm)
    assert any(
        turn.get("parse_failure") == "empty" for record in results(calm).values() for turn in record.turns
    )
    assert [*stormy.glob("journal/*"), *stormy.glob("errors/*")] == []
    assert json.loads((stormy / "run.json").read_text())["planned"] == {"openai/player": 8}
