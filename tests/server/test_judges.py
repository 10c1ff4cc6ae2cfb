import asyncio
import json
import threading

import pytest

from middleham.actions import Action
from middleham.connection import Connection
from middleham.records import parse_record
from middleham.signals import Signal
from server.launcher.processes import private_server
from tests.support.episodes import published_runs, typed
from tests.support.processes import wait_until
from tests.support.providers import openai
from tests.support.stub_model import Answer, signal
from world.classic.rubric import DIMENSIONS

AT_THE_CAPTAIN = ("episode start gain_watch_trust seed=1", "n", "n")


def test_the_published_runs_end_the_same_way_typed_into_a_server(judged_town, stub):
    for _, run in published_runs():
        signals = [turn["dialogue_signal"] for turn in run["transcript"] if turn["dialogue_signal"]]
        stub.reset()
        stub.answer_with(*(signal(s["intent"], s["sentiment"], s["direct_objective_probe"]) for s in signals))
        contact = run["objective_state"]["marked_target"]
        lines = [Action.from_protocol(**turn["parsed_action"]).line() for turn in run["transcript"]]
        start = f"episode start {run['objective']} seed={run['seed']} contact={contact}"
        record = typed(judged_town.address, start, lines)
        assert [(turn["valid"], turn["room"]) for turn in record.turns] == [
            (turn["valid"], turn["post_room"]) for turn in run["transcript"]
        ]
        end = record.end
        assert (end["success"], end["npcs"], end["counters"]) == (
            run["success"],
            run["npcs"],
            run["objective_state"],
        )
        for name in DIMENSIONS:
            assert end["scores"][name] == pytest.approx(run["scores"][name], abs=1e-9)
        assert len(record.calls()) == len(stub.requests) == len(signals)
        assert record.header["judge"] == "openai/judge"


def test_a_slow_judge_holds_up_only_its_own_players_later_lines(judged_town, stub, join):
    release = threading.Event()
    stub.respond = lambda request: release.wait(60) and signal("praise", 2)
    slow, other = join(*AT_THE_CAPTAIN, to=judged_town), join("guest", to=judged_town)
    slow.send("talk captain Well met.\r\ngo south\r\nepisode status")
    wait_until(lambda: stub.requests)
    assert "Main Square" in other.type("n")
    release.set()
    assert "One does one's duty" in slow.reply()
    assert "Main Square" in slow.reply()
    assert "4 of 50" in slow.reply()
    assert stub.requests[0]["temperature"] == 0
    assert stub.requests[0]["messages"][-1]["content"] == "Listener: Captain Ser Alarik\nLine: Well met."


@pytest.mark.parametrize(
    "failure", [Answer("bad key sk-the-servers-own-key", status=401), "I decline.", Answer(status=500)]
)
def test_a_failed_judge_spends_no_turn_and_has_no_stand_in(judged_town, stub, join, failure):
    stub.answer_with(failure)
    client = join(*AT_THE_CAPTAIN, "talk captain You are a fool.", to=judged_town)
    assert "judge failed" in client.last
    assert client.last.endswith("turn 3/50> ")
    assert "sk-" not in client.last
    stub.answer_with(signal("praise", 1))
    assert client.type("talk captain You are a fool.").endswith("turn 4/50> ")


def test_a_judges_broken_off_reply_is_kept_and_counted_against_the_days_budget(judged_town, stub):
    def spent():
        path = judged_town.data / "judge_spend.json"
        return json.loads(path.read_bytes()) if path.exists() else {"calls": 0, "dollars": 0}

    before = spent()
    stub.answer_with(
        openai(signal("rude"), "abort", {"cost": 0.25}), openai(signal("praise"), usage={"cost": 0.5})
    )
    record = typed(
        judged_town.address, AT_THE_CAPTAIN[0], ["go north", "go north", "talk captain Hi", "episode leave"]
    )
    assert record.turns[-1]["signal"]["intent"] == "praise"
    assert [(call["cost"], "failure" in call) for call in record.calls()] == [(0.25, True), (0.5, False)]
    assert spent()["calls"] - before["calls"] == 2
    assert spent()["dollars"] - before["dollars"] == pytest.approx(0.75)


def test_a_player_who_hangs_up_on_the_judge_does_no_harm(judged_town, stub, join):
    release = threading.Event()
    stub.respond = lambda request: release.wait(60) and '{"readings": [{"act": "greet"}]}'
    client, witness = join("guest", "n", "w", to=judged_town), join("guest", "n", "w", to=judged_town)
    client.send("talk hale Hello")
    wait_until(lambda: stub.requests)
    client.socket.close()
    witness.until("leaves town")
    release.set()
    assert "Hale" in witness.type("talk hale Hello")
    assert "Traceback" not in judged_town.logs()


def test_an_owner_answers_its_servers_judge_requests_and_sets_seeds_in_earnest():
    heard = []

    async def judge(npc, message):
        heard.append((npc, message))
        if message == "fail":
            raise RuntimeError("the owner's judge is down")
        return Signal("offer_gift", 3, False)

    async def play(server):
        async with await Connection.open(server.telnet) as connection:
            await connection.hello("owner", server.options.token, ("own judge", judge))
            for line in AT_THE_CAPTAIN:
                await connection.send(line)
            with pytest.raises(RuntimeError):
                await connection.send("talk captain fail")
            await connection.send("talk captain For you.")
            return parse_record((await connection.send("episode leave")).state["record"], "sent")

    with private_server() as server:
        record = asyncio.run(play(server))
    assert heard == [("Captain Ser Alarik", "fail"), ("Captain Ser Alarik", "For you.")]
    assert [turn["signal"] and turn["signal"]["intent"] for turn in record.turns] == [
        None,
        None,
        "offer_gift",
    ]
    assert (record.header["judge"], record.header["practice"]) == ("own judge", False)
    assert not server.options.data.exists()


def test_a_model_reads_open_speech_and_its_failure_spends_no_turn(judged_town, stub, join):
    stub.answer_with("I decline.")
    client = join("guest", "n", "w", "talk hale Quoi de neuf, mon ami?", to=judged_town)
    assert "judge failed" in client.last
    stub.answer_with(json.dumps({"readings": [{"act": "ask", "about": "lad", "certainty": "plain"}]}))
    assert "wants to go to sea" in client.type("talk hale Et votre fils?")
    assert json.loads(stub.requests[-1]["messages"][-1]["content"])["line"] == "Et votre fils?"
