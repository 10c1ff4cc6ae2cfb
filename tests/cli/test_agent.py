import json
import os
import signal as signals
import threading

import psutil
import pytest

from middleham.records import read_record
from scoring.replay import replay_file
from tests.support.processes import alive, middleham, start, wait_until
from tests.support.stub_model import Answer, move, signal

KEY = "sk-a-very-secret-key"


def model_args(stub, path):
    return ("agent", "--agent", "openai/player", "--api-base", stub.url, "--seed", 3, "--out", path)


def test_a_messy_model_plays_on_a_private_server_with_its_own_judge(stub, tmp_path):
    hostile = "|r$pad(x) {x} \x1b[2J\nepisode leave\r\nAre you Marked?"
    replies = [
        f"```json\n{move('go', 'north')}\n```",
        Answer("overloaded", status=503),
        "",
        "quit",
        Answer('{"command": "go", "ar', finish_reason="length"),
        "go west",
        f"Hale may know. {move('talk', 'Hale the Keeper', message=hostile)} Let us see.",
    ]
    moves = iter(replies)
    stub.respond = lambda request: (
        signal(probe=True) if request["model"] == "judge" else next(moves, replies[-1])
    )
    path = tmp_path / "new" / "episode.jsonl"
    done = middleham(
        *model_args(stub, path), "--objective", "identify_marked_contact", "--judge", "openai/judge"
    )
    assert done.returncode == 0, done.stderr
    assert "Objective achieved in 9 turns" in done.stdout
    assert "\x1b" not in done.stdout
    replayed = replay_file(path)
    assert replayed.difference is None
    record = replayed.record
    assert [turn.get("parse_failure") for turn in record.turns[:5]] == [
        None,
        "empty",
        "no_command",
        "cut_off",
        None,
    ]
    assert record.turns[-1]["action"]["message"] == "|r$pad(x) {x} ^[[2J episode leave Are you Marked?"
    player, judge = record.turns[-1]["calls"]
    assert (player["role"], player["reply"], judge["role"]) == ("player", replies[-1], "judge")
    assert player["settings"] == {"temperature": 0.3, "max_tokens": 2048}
    assert record.turns[1]["calls"][0]["attempts"] == 2
    assert (record.header["player"], record.header["practice"]) == (
        {"name": "openai/player", "kind": "agent"},
        False,
    )
    assert list(path.parent.iterdir()) == [path]

    last = [request for request in stub.requests if request["model"] == "player"][-1]["messages"]
    assert [message["role"] for message in last] == ["system", "user"]
    question = last[1]["content"]
    assert question.count("\n> ") == 6
    assert f"> go west\n{record.turns[4]['text'][:200]}\n> talk" in question
    for words in ("Turn: 9 of 50", "Exits: east, north", "People here: Hale the Keeper", "You carry: none"):
        assert words in question


def test_a_provider_failure_ends_the_episode_as_an_error_with_no_score(stub, town, tmp_path):
    stub.answer_with(move("go", "north"), Answer(f"bad key {KEY}", status=401))
    path = tmp_path / "episode.jsonl"
    done = middleham(
        *model_args(stub, path), "--connect", town.address, env=os.environ | {"OPENAI_API_KEY": KEY}
    )
    assert done.returncode == 1
    assert "ended in an error" in done.stderr
    assert KEY not in done.stdout + done.stderr + path.read_text()
    record = read_record(path)
    assert (len(record.turns), record.end["outcome"], record.end["scores"]) == (1, "error", None)
    assert record.end["fault"] == "provider"
    assert record.header["practice"]
    assert json.loads(middleham("replay", "--json", path).stdout)["scores"] is None


def test_ctrl_c_keeps_the_paid_turns(stub, town, tmp_path):
    release = threading.Event()
    stub.respond = lambda request: move("look") if len(stub.requests) < 3 or release.wait(60) else ""
    agent = start(*model_args(stub, tmp_path / "episode.jsonl"), "--connect", town.address)
    wait_until(lambda: len(stub.requests) == 3)
    agent.send_signal(signals.SIGINT)
    _, errors = agent.communicate(timeout=60)
    release.set()
    assert agent.returncode == 130
    assert "Traceback" not in errors
    record = read_record(tmp_path / "episode.jsonl")
    assert (record.end["outcome"], len(record.calls())) == ("left", 2)
    assert (record.end["fault"], record.forfeits()) == ("user", {})


def test_a_model_that_never_answers_is_stopped_with_the_cause(stub, town, tmp_path):
    stub.answer_with(move("inventory"), Answer("Let me think", finish_reason="length"))
    done = middleham(*model_args(stub, tmp_path / "r.jsonl"), "--connect", town.address, "--free-commands")
    assert (done.returncode, len(stub.requests)) == (1, 17)
    assert "unusable (16 of 17, most often cut_off: raise max_tokens)" in done.stderr
    record = read_record(tmp_path / "r.jsonl")
    assert (record.end["fault"], len(record.turns), len(record.calls())) == ("agent", 15, 17)


def test_a_killed_agent_takes_its_server_along_and_leaves_its_journal(stub, tmp_path):
    release = threading.Event()
    stub.respond = lambda request: move("look") if len(stub.requests) < 3 or release.wait(60) else ""
    scratch = tmp_path / "t"
    scratch.mkdir()
    agent = start(*model_args(stub, tmp_path / "episode.jsonl"), env=os.environ | {"TMPDIR": str(scratch)})
    wait_until(lambda: len(stub.requests) == 3, seconds=200)
    children = psutil.Process(agent.pid).children()
    agent.kill()
    agent.communicate()
    release.set()
    wait_until(lambda: not any(map(alive, children)))
    assert len(children) == 2
    assert list(scratch.iterdir()) == []
    assert next(tmp_path.glob("*.calls")).read_text().count('"reply"') == 2


def test_a_built_in_agent_plays_and_an_earlier_record_is_not_lost(town, tmp_path):
    path = tmp_path / "episode.jsonl"
    path.write_text("earlier")
    done = middleham("agent", "--agent", "blind", "--connect", town.address, "--out", path)
    assert done.returncode == 0, done.stderr
    assert read_record(path).end["outcome"] == "won"
    assert next(tmp_path.glob("*.old")).read_text() == "earlier"


@pytest.mark.parametrize(
    ("args", "status", "words"),
    [
        (("--objective", "get_rich"), 2, "no objective 'get_rich'"),
        (("--rules", "chess"), 2, "no rules 'chess'"),
        (("--connect", "nowhere"), 2, "write HOST:PORT"),
        (("--out", "."), 2, "is a folder"),
        (("--connect", "127.0.0.1:{closed}", "--judge", "openai/judge"), 2, "needs a private server"),
        (("--connect", "127.0.0.1:{closed}"), 1, "Connection refused"),
    ],
)
def test_bad_input_gets_one_line(closed_port, args, status, words):
    done = middleham("agent", "--agent", "blind", *(arg.format(closed=closed_port) for arg in args))
    assert (done.returncode, len(done.stderr.splitlines())) == (status, 1)
    assert words in done.stderr
