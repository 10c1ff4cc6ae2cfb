import asyncio
import json
import os
import pickle
import socket
import sys

import psutil
import pytest

from harness.plan import Plan
from harness.suites import suite_for
from middleham import AsyncClient, BadInput, Client, Disconnected, PrivateServer
from middleham.records import read_record
from scoring.replay import replay_file
from tests.shared_data import CHECKOUT
from tests.support.processes import alive, start, wait_until


def outcomes(folder):
    return sorted(read_record(path).end["outcome"] for path in folder.iterdir())


def test_an_episode_gives_text_state_and_a_record(private, tmp_path):
    with Client(private, name="mine", records=tmp_path) as game:
        seen = game.reset(seed=3)
        assert seen.state["episode"]["room"]["name"] in seen.text
        assert game.step("help").state["episode"]["turns"] == 0
        assert game.step("x" * 5000).error == "too_long"
        assert game.step("look\nquit").state["episode"]["turns"] == 1
        while not seen.done:
            assert seen.scores is None
            seen = game.step("look")
    assert (seen.outcome, seen.success, seen.out_of_turns) == ("lost", False, True)
    assert "record" not in seen.state
    replayed = replay_file(seen.record)
    assert replayed.difference is None
    assert replayed.record.end["scores"] == seen.scores
    header = replayed.record.header
    assert (header["player"]["name"], header["seed"], header["practice"]) == ("mine", 3, False)


def test_an_unfinished_episode_is_kept_however_it_is_left(private, tmp_path):
    with Client(private, records=tmp_path) as game:
        game.reset()
        game.reset(rules="intrigue")
        gone = game.step("quit")
        assert (gone.outcome, gone.scores) == ("left", None)
        assert game.reset(rules="jazz").state["episode"]["rules"] == "jazz"
    assert outcomes(tmp_path) == ["left"] * 3


def test_a_client_that_is_dropped_leaves_its_episode(private, tmp_path):
    Client(private, records=tmp_path).reset()
    wait_until(lambda: list(tmp_path.glob("[!.]*")))
    assert outcomes(tmp_path) == ["left"]


def test_the_blocking_client_works_inside_a_running_loop(private):
    async def notebook_cell():
        with Client(private, records=False) as game:
            return game.reset(rules="jazz"), game.step("play C | C | C | C")

    chart, result = asyncio.run(notebook_cell())
    assert "chords to come" in chart.text
    assert (result.done, result.out_of_turns, result.record) == (True, False, None)


def test_a_cancelled_step_still_saves_the_record_that_it_brings(private, tmp_path):
    async def play():
        async with AsyncClient(private, records=tmp_path) as game:
            await game.reset(rules="jazz")
            step = asyncio.create_task(game.step("play C | C | C | C"))
            await asyncio.sleep(0)
            step.cancel()
            assert (await game.step("")).state["place"] == "greeting"

    asyncio.run(play())
    assert outcomes(tmp_path) in (["lost"], ["won"])


@pytest.mark.parametrize(
    "plan",
    [
        {"suite": "classic"},
        {"suite": "intrigue", "seeds": 2, "objectives": ["gain_watch_trust"]},
        {"suite": "jazz", "repeats": 2, "transpose": True},
    ],
)
def test_the_owner_gets_the_cases_that_bench_plays(private, plan, tmp_path):
    options = {name: value for name, value in plan.items() if name != "suite"}
    with Client(pickle.loads(pickle.dumps(private)), records=tmp_path) as game:
        cases = game.suite(plan["suite"], **options)
        assert cases == suite_for(Plan(**plan)).cases
        game.reset(cases[-1])
    header, wanted = read_record(next(tmp_path.iterdir())).header, cases[-1].start
    assert header.get("seed") == wanted.get("seed")
    assert header.get("task", {}).get("id") == wanted.get("task")


def test_a_visitor_lists_no_suite_and_its_seed_is_practice(private, tmp_path):
    with Client(private.address, records=tmp_path) as game:
        with pytest.raises(BadInput, match="Only the owner"):
            game.suite("classic")
        game.reset(seed=1)
    assert read_record(next(tmp_path.iterdir())).header["practice"]


def test_players_in_the_open_town_hear_each_other(private):
    with Client(private.address) as one, Client(private.address) as other:
        assert one.step("guest").state["place"] == "town"
        other.step("guest")
        other.step("say Well met.")
        assert wait_until(lambda: any("Well met." in notice for notice in one.listen(1)))
        assert one.listen(0) == ()


def test_bad_input_names_its_cause(private, tmp_path, closed_port):
    with Client(private, records=False) as game:
        for wrong, cause in [
            (lambda: game.reset("fly"), "no objective 'fly'"),
            (lambda: game.reset(7), "seed="),
            (lambda: game.reset(rules="chess"), "no rules 'chess'"),
            (lambda: game.step(None), "line of text"),
            (lambda: game.suite("chess"), "no suite 'chess'"),
            (lambda: game.suite("classic", seeds=0), "seeds"),
            (lambda: Client("localhost"), "HOST:PORT"),
            (lambda: Client(private, records=__file__), "it is a file"),
            (lambda: PrivateServer(scenario=tmp_path / "none.toml"), "none.toml"),
        ]:
            with pytest.raises(BadInput, match=cause):
                wrong()
        assert game.reset().state["place"] == "episode"
    with pytest.raises(Disconnected, match="Connection refused"):
        Client(f"127.0.0.1:{closed_port}").reset()


def test_a_silent_server_is_given_up_on():
    async def only_greet(reader, writer):
        writer.write(b"> \xff\xfa\xc9Middleham.Reply {}\xff\xf0")
        await reader.read()
        writer.close()

    async def play():
        async with await asyncio.start_server(only_greet, "127.0.0.1", 0, family=socket.AF_INET) as server:
            await AsyncClient(f"127.0.0.1:{server.sockets[0].getsockname()[1]}", timeout=0.1).reset()

    with pytest.raises(Disconnected, match=r"no reply in 0\.1 s"):
        asyncio.run(play())


OWNER = """
import json, os, sys, time, middleham
path = sys.path[:]
game = middleham.Client(scenario="examples/lighthouse")
view = game.reset().state["episode"]
fork = os.fork()
if fork:
    print(json.dumps([view["rules"], fork, sys.path == path, list(sys.modules)]), flush=True)
time.sleep(300)
"""


def test_a_private_server_ends_with_a_killed_owner_whose_fork_lives_on(tmp_path_factory):
    temporary = tmp_path_factory.mktemp("t")
    owner = start("-c", OWNER, command=[sys.executable], cwd=CHECKOUT, env=os.environ | {"TMPDIR": temporary})
    family = []
    try:
        rules, fork, same_path, modules = json.loads(owner.stdout.readline())
        family = psutil.Process(owner.pid).children(recursive=True)
        assert (rules, same_path, len(family)) == ("intrigue", True, 4)
        assert not {"django", "server", "agents", "world"} & set(modules)
        assert list(temporary.iterdir())
        owner.kill()
        wait_until(lambda: [child.pid for child in family if alive(child)] == [fork])
        assert not list(temporary.iterdir())
    finally:
        owner.kill()
        for child in filter(alive, family):
            child.kill()
        owner.communicate()
