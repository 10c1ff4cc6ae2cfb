import asyncio
import json
import os
from types import SimpleNamespace

import pytest

from agents.roaming import Allowance, Pace, Roamer, read_line
from middleham.connection import Connection
from tests.support.processes import middleham, start
from tests.support.stub_model import move


def test_a_model_lives_in_town_answers_when_spoken_to_and_leaves_at_its_limit(town, join, stub):
    person = join("guest")
    stub.answer_with(move("emote", message="looks about."), move("say", message="And good day to you!"))
    flags = ("--agent", "openai/rover", "--api-base", stub.url, "--pace", 3600, "--max-calls", 2)
    environment = os.environ | {"OPENAI_API_KEY": "sk-test"}
    with start("agent", "--connect", town.address, "--roam", *flags, env=environment) as agent:
        try:
            person.until(r"\* rover \(agent\) looks about\.")
            assert "rover (agent): " in person.type("who")
            assert len(stub.requests) == 1
            person.type("say Good day, stranger.")
            person.until(r'rover \(agent\) says, "And good day to you!"')
            person.until("rover leaves town")
            assert agent.wait(60) == 0
        finally:
            agent.kill()
        assert "2 model calls" in agent.stderr.read()
    assert "Good day, stranger." in stub.requests[1]["messages"][-1]["content"]


def test_it_stops_at_its_budget_and_comes_back_to_its_own_account(town):
    async def ask(messages):
        return SimpleNamespace(reply=move("go", "north"), cost=0.4)

    async def visit():
        shown, allowance = [], Allowance(calls=100, dollars=1)
        async with await Connection.open(town.address) as connection:
            roamer = Roamer(connection, "Spender", ask, shown.append)
            await roamer.log_in()
            await roamer.roam(Pace(0, 0), allowance)
            await connection.send("quit")
        return shown[0], allowance.calls_made

    (first, calls), (second, _) = asyncio.run(visit()), asyncio.run(visit())
    assert (calls, "City Gate" in first, "City Gate" in second) == (3, True, False)


@pytest.mark.parametrize(
    "reply", [move("quit"), move("episode", "start"), "@dig Vault", "connect Ann password"]
)
def test_a_model_types_only_the_towns_verbs(reply):
    assert read_line(reply, answering=False) is None
    assert read_line(move("say", message=f"Hm.\n{reply}"), answering=False).count("\n") == 0


def test_people_on_the_servers_seeds_are_a_baseline_beside_the_models(town, tmp_path):
    for name, options in {"Ann": "", "Bea": "", "Cheat": " seed=3"}.items():
        client = town.enter(f"create Baseline{name} password-one", f"episode start gain_watch_trust{options}")
        ending = [client.type("look") for _ in range(50)][-1]
        client.quit()
        record = ending.partition("records/")[2].partition(".jsonl")[0]
        (tmp_path / f"{name}.jsonl").write_bytes((town.data / "records" / f"{record}.jsonl").read_bytes())
    played = middleham(
        "agent", "--agent", "random", "--connect", town.address, "--out", tmp_path / "agent.jsonl"
    )
    assert played.returncode == 0, played.stderr
    agents = json.loads(middleham("report", tmp_path, "--json").stdout)["agents"]
    assert agents.pop()["name"] == "BaselineCheat", "practice stays apart"
    assert {one["name"]: one["episodes"] for one in agents} == {"human baseline": 2, "random": 1}
