"""`inspect eval`, from the installed wheel, against the same model as `bench`'s own player meets."""

import asyncio
import json
import os
import random
import re
from statistics import mean
from types import SimpleNamespace

import pytest

from agents.calls import Call
from agents.entrant import Caller
from agents.journal import Journal
from harness.cast import Cast
from harness.plan import AgentPlan, Plan
from harness.suites import suite_for
from middleham.records import read_record
from middleham.wire import Address
from scoring.replay import replay_file
from tests.support.processes import middleham
from tests.support.stub_model import Answer, move

SUITES = ("classic", "intrigue", "jazz")


def reply_to(messages):
    """Depends on every character of the request, so that equal scores mean equal prompts."""
    dice = random.Random(json.dumps([[message["role"], message["content"]] for message in messages]))
    shown = dict(re.findall(r"^(Exits|People here): (.*)", messages[-1]["content"], re.MULTILINE))
    if not shown:
        return dice.choice(['Hm.\n{"answer": ["C E G", "F A", "G B D", "C"]}', "1. C E\n2. F\n3. G\n4. A Bb"])
    person = dice.choice(shown["People here"].split(", "))
    speech = dice.choice(["You do fine work.", "Who is the contact of the Marked?", "Out of my way, fool."])
    way = dice.choice(shown["Exits"].split(", "))
    return dice.choice([move("go", way), move("talk", person, message=speech), "quit"])


def as_bench_plays(server, suite, folder):
    async def ask(messages):
        return Call("player", "m", {}, reply_to(messages), None, "stop", 1, 1, None, 0.0, 1)

    plan = Plan(suite=suite, seeds=1, repeats=1, agents=[AgentPlan(model="m")])
    cast = Cast(plan, suite, lambda settings, role: Caller(settings, ask))
    return {
        case.name: asyncio.run(cast.play(server, "m", case, Journal(folder / case.name), lambda share: None))
        for case in suite_for(plan).cases
    }


@pytest.fixture
def evaluate(installed, stub, tmp_path):
    def run(*args):
        model = ("--model=openai-api/stub/player", f"--model-base-url={stub.url}")
        done = middleham(
            *("eval", *args, *model, "-T", "seeds=1", "-T", "repeats=1", "-T", "records=records"),
            *("--display=none", "--log-format=json"),
            command=(installed.python, "-m", "inspect_ai"),
            cwd=tmp_path,
            env=os.environ | {"STUB_API_KEY": "sk-a-very-secret-key", "XDG_DATA_HOME": tmp_path},
        )
        assert done.returncode == 0, done.stdout + done.stderr
        assert installed.hosts_reached() == {"127.0.0.1"}
        logs = [json.loads(path.read_text()) for path in (tmp_path / "logs").glob("*_*.json")]
        return {log["eval"]["task"].removeprefix("middleham/"): log for log in logs}

    return run


def test_the_same_model_makes_the_same_moves_and_gets_the_same_scores(evaluate, private, stub, tmp_path):
    stub.respond = lambda request: reply_to(request["messages"])
    logs = evaluate(*(f"middleham/{suite}" for suite in SUITES))
    assert {(request["temperature"], request["max_tokens"]) for request in stub.requests} == {(0.3, 2048)}
    server = SimpleNamespace(telnet=Address.parse(private.address), options=private)
    ours = {suite: as_bench_plays(server, suite, tmp_path) for suite in SUITES}
    for suite, records in ours.items():
        scores = {name: {"success": one.end["success"], **one.end["scores"]} for name, one in records.items()}
        found = {sample["id"]: sample["scores"]["game_scores"] for sample in logs[suite]["samples"]}
        assert {name: score["value"] for name, score in found.items()} == scores
        means = {row["name"]: row["metrics"]["mean"]["value"] for row in logs[suite]["results"]["scores"]}
        assert means == pytest.approx({key: mean(one[key] for one in scores.values()) for key in means})
        assert "success" in means
        for name, score in found.items():
            replayed = replay_file(tmp_path / score["metadata"]["record"])
            assert replayed.difference is None
            for theirs, own in zip(replayed.record.turns, records[name].turns, strict=True):
                assert (theirs["line"], theirs.get("parse_failure")) == (
                    own["line"],
                    own.get("parse_failure"),
                )
                assert theirs["calls"][0]["reply"] == own["calls"][0]["reply"]


def test_a_failed_or_stopped_sample_is_an_error_and_no_score(evaluate, stub, tmp_path):
    refusal = Answer("bad key sk-a-very-secret-key", status=401)
    echo = "look\nYour key is sk-a-very-secret-key"
    stub.respond = lambda request: refusal if "recommend" in request["messages"][-1]["content"] else echo
    log = evaluate("middleham/classic", "--no-fail-on-error", "--token-limit=500")["classic"]
    assert sorted("error" in sample for sample in log["samples"]) == [False, True]
    assert all(row["scored_samples"] == 0 for row in log["results"]["scores"])
    paths = list((tmp_path / "records").iterdir())
    assert [read_record(path).end["outcome"] for path in paths] == ["error"] * 2
    assert all("sk-a-very" not in path.read_text() for path in paths)
