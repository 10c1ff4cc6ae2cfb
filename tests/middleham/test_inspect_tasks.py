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
from harness.call_checks import check_calls
from harness.plan import AgentPlan, Plan
from harness.run_players import RunPlayers
from harness.suites import suite_for
from middleham.chat import mode_of
from middleham.private_server import shared_servers
from middleham.records import read_record
from middleham.wire import Address
from scoring.recorded_chat import requests_of
from scoring.replay import replay_file
from tests.support import chatty_model
from tests.support.processes import middleham
from tests.support.providers import error, openai
from tests.support.stub_model import Answer, move

KEY = "sk-a-very-secret-key"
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
    planned = suite_for(plan)
    players = RunPlayers(plan, planned.rules, lambda settings, role: Caller(settings, ask))
    return {
        episode.case.name: asyncio.run(
            players.play(server, episode, Journal(folder / episode.name), lambda share: None)
        )
        for episode in planned.episodes(["m"], together=False)
    }


def respond(request):
    """The model `broken` is refused for one objective, and otherwise soon passes the limit of tokens."""
    if request["model"] == "player":
        return reply_to(request["messages"])
    if "Watch's officer" in request["messages"][-1]["content"]:
        return Answer(f"bad key {KEY}", status=401)
    return Answer(f"look\nYour key is {KEY}", prompt_tokens=600_000)


@pytest.fixture(scope="module")
def evaluated(installed, stub_server, tmp_path_factory):
    """One run of every task with both models: its folder, its logs by model and suite, and its requests."""
    folder = tmp_path_factory.mktemp("inspect")
    stub_server.reset()
    stub_server.respond = respond
    installed.hosts_reached()
    done = middleham(
        *("eval", *(f"middleham/{suite}" for suite in SUITES)),
        *("--model=openai-api/stub/player,openai-api/stub/broken", f"--model-base-url={stub_server.url}"),
        *("-T", "seeds=1", "-T", "repeats=1", "-T", "records=records"),
        *("--no-fail-on-error", "--token-limit=1000000", "--display=none", "--log-format=json"),
        command=(installed.python, "-m", "inspect_ai"),
        cwd=folder,
        env=os.environ | {"STUB_API_KEY": KEY, "XDG_DATA_HOME": folder},
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert installed.hosts_reached() == {"127.0.0.1"}
    logs = {"player": {}, "broken": {}}
    for path in (folder / "logs").glob("*_*.json"):
        log = json.loads(path.read_text())
        logs[log["eval"]["model"].rpartition("/")[2]][log["eval"]["task"].removeprefix("middleham/")] = log
    return folder, logs, list(stub_server.requests)


def test_the_same_model_makes_the_same_moves_and_gets_the_same_scores(evaluated, private, tmp_path):
    folder, by_model, requests = evaluated
    logs = by_model["player"]
    assert {(request["temperature"], request["max_tokens"]) for request in requests} == {(0.3, 2048)}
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
            replayed = replay_file(folder / score["metadata"]["record"], check_calls)
            assert replayed.difference is None
            for theirs, own in zip(replayed.record.turns, records[name].turns, strict=True):
                assert (theirs["line"], theirs.get("parse_failure")) == (
                    own["line"],
                    own.get("parse_failure"),
                )
                assert theirs["calls"][0]["reply"] == own["calls"][0]["reply"]


def test_a_failed_or_stopped_sample_is_an_error_and_no_score(evaluated):
    folder, logs, _ = evaluated
    log = logs["broken"]["classic"]
    assert sorted("error" in sample for sample in log["samples"]) == [False, True]
    assert {row["scored_samples"] for row in log["results"]["scores"]} == {0}
    records = [read_record(path) for path in (folder / "records").iterdir()]
    broken = [one for one in records if one.header["player"]["name"].endswith("broken")]
    assert [one.end["outcome"] for one in broken if one.header["rules"] == "classic"] == ["error"] * 2
    assert {one.end["fault"] for one in broken if one.header["rules"] == "classic"} == {"provider", "user"}
    assert any("Your key is [key]" in one.text() for one in broken)
    assert not any(KEY in one.text() for one in records)


def evaluate(stub, folder, task, **options):
    """In this process. Gives the log and the records."""
    import inspect_ai
    from inspect_ai.model import get_model

    from middleham import inspect_tasks

    model = get_model("openai-api/stub/m", base_url=stub.url, api_key="none", memoize=False)
    made = getattr(inspect_tasks, task)(seeds=1, records=str(folder / "records"), **options)
    (log,) = inspect_ai.eval(
        made, model=model, log_dir=str(folder), display="none", fail_on_error=False, max_samples=1
    )
    return log, list((folder / "records").iterdir())


@pytest.fixture
def shared(private, monkeypatch):
    monkeypatch.setattr(shared_servers, "take", lambda corpus, scenario: private)


@pytest.mark.parametrize(
    ("task", "options", "samples"),
    [
        ("market", {"mode": "conversation"}, 4),
        ("inquest", {"mode": "tools", "level": 1}, 1),
        ("inquest", {"objectives": "duel"}, 2),
        ("lines", {"mode": "tools", "level": "hard", "split": "test"}, 1),
    ],
)
def test_the_newer_games_in_each_mode(task, options, samples, stub, shared, tmp_path):
    stub.respond = chatty_model.respond
    log, paths = evaluate(stub, tmp_path, task, **options)
    assert [sample.error for sample in log.samples] == [None] * samples
    rebuilt, scores = [], []
    for replayed in (replay_file(path, check_calls) for path in paths):
        record = replayed.record
        (seat,) = (seat for seat, head in record.header["seats"].items() if "agent" in head)
        assert (replayed.difference, mode_of(record.head_of(seat))) == (None, options.get("mode", "prompt"))
        rebuilt += [[message["content"] for message in one.messages] for one in requests_of(record, seat)]
        scores.append(record.end_of(seat)["scores"]["score"])
    sent = [[message["content"] or "" for message in request["messages"]] for request in stub.requests]
    assert sorted(sent) == sorted(rebuilt)
    assert ("tools" in stub.requests[0]) == (options.get("mode") == "tools")
    assert sorted(sample.scores["game_scores"].value["score"] for sample in log.samples) == sorted(scores)


def test_what_is_no_move_has_the_same_name_and_outcome_as_in_bench(stub, shared, run_here, tmp_path):
    tool = {"id": "1", "type": "function", "function": {"name": "go", "arguments": "{}"}}
    answers = (
        move("inventory"),
        openai(None, refusal="go north is not something that I can do"),
        openai("go north", "content_filter"),
        error(400, "go north\nThe prompt was filtered.", code="content_filter"),
        openai(None, "tool_calls", tool_calls=[tool]),
        openai("go north", "abort"),
        openai("go north\nand th", "length"),
        error(400, "look\nThis model's maximum context length is 9 tokens.", code="context_length_exceeded"),
    )
    options = {"objectives": ["gain_watch_trust"], "repeats": 1}
    stub.answer_with(*answers)
    log, paths = evaluate(stub, tmp_path, "classic", free_commands=True, **options)
    assert "longer than it can read" in log.samples[0].error.message
    stub.answer_with(*answers)
    run_here(agents=[{"model": "openai/m", "free_commands": True}], seeds=1, **options).run()
    asked = [request["messages"] for request in stub.requests]
    assert asked[: len(answers)] == asked[len(answers) :]
    for path in (*paths, *tmp_path.glob("run/errors/*")):
        replayed = replay_file(path, check_calls)
        record = replayed.record
        assert [(turn["line"], turn.get("parse_failure")) for turn in record.turns] == [
            *(("look", name) for name in ("refused", "filtered", "filtered", "tool_call")),
            ("go north", None),
        ]
        assert (record.end["outcome"], record.end["fault"], replayed.difference) == (
            "error",
            "provider",
            None,
        )
        assert record.header["agent"]["free_commands"]


def test_a_model_that_never_answers_is_stopped_and_its_other_samples_cost_nothing(stub, shared, tmp_path):
    stub.answer_with("Hmm.")
    log, (path,) = evaluate(stub, tmp_path, "intrigue")
    assert ["most of its replies are unusable" in sample.error.message for sample in log.samples] == [
        True
    ] * 4
    assert (len(stub.requests), read_record(path).end["fault"]) == (15, "agent")
