"""The class for TRL, called as `GRPOTrainer` calls it. `benchmarks/trl_steps.py` runs the trainer itself."""

import inspect
import json
from collections import defaultdict

import pytest

from middleham import BadInput, ChatEnv, Disconnected
from middleham.play_tool import PLAY_TOOL, tool_call_for
from middleham.trl import TrlEnv, case_rows, fork_row, log_failures


def prompt_of(env, row):
    *earlier, last = row["prompt"]
    return [*earlier, last | {"content": last["content"] + env.reset(**row)}]


def test_the_one_tool_is_that_of_the_tools_mode():
    public = [name for name, _ in inspect.getmembers(TrlEnv, inspect.isfunction) if name[0] != "_"]
    assert public == ["get_reward", "play", "reset"]
    tool = PLAY_TOOL["function"]
    line = tool["parameters"]["properties"]["line"]["description"]
    assert inspect.getdoc(TrlEnv.play) == f"{tool['description']}\n\nArgs:\n    line: {line}"


def test_a_rollout_reads_and_earns_what_the_chat_environment_gives(private, tmp_path):
    env, logged = TrlEnv("market", server=private), defaultdict(list)
    with ChatEnv("market", mode="tools", server=private) as chat:
        case = chat.cases(seeds=1)[2]
        assert prompt_of(env, case_rows("market", [case], server=private)[0]) == chat.reset(case).messages
        for line in ("claim figs rotten", "dance", 7, "pass"):
            assert env.play(line) == chat.step({"tool_calls": [tool_call_for(line)]}).messages[-1]["content"]
        messages, last = chat.last.messages, chat.finish()
    assert log_failures([env], lambda name, value: logged[name].append(value)) == [0]
    assert logged == {"middleham/unfinished": [1], "middleham/unusable_calls": [2]}
    assert env.get_reward() == env.get_reward() == last.reward < 0
    assert env.play("pass").startswith("The game is over")

    last.record.save(tmp_path / "record")
    row = json.loads(json.dumps(fork_row("market", tmp_path / "record", 4, server=private)))
    forked = prompt_of(env, row)
    assert [message["content"] for message in forked] == [message["content"] for message in messages]
    assert forked[2]["tool_calls"][0]["function"]["arguments"] == {"line": "claim figs rotten"}
    with pytest.raises(BadInput, match="no column `episode`"):
        env.reset(prompt=[])


def test_a_lost_server_stops_the_training_though_trl_swallows_a_tools_error(private):
    env = TrlEnv("market", server=private)
    env.reset(json.dumps({"cell": "", "repeat": 0, "start": {"seed": 1}}))
    env._env._wait(_hang_up(env._env._env._connection))
    with pytest.raises(Disconnected):
        env.play("pass")
    with pytest.raises(Disconnected):
        env.get_reward()


async def _hang_up(connection):
    connection.close()
