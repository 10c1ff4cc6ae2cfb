"""A growing conversation, and tool calls, as providers with shapes of their own are sent them."""

import json
import re

import pytest

from middleham.chat import Chat, ChatSettings
from tests.support.providers import (
    BEDROCK,
    CLAUDE,
    GEMINI,
    AnthropicCache,
    anthropic,
    bedrock,
    gemini,
    model,
    run,
)
from world.registry import rule_set

MARKET = rule_set("market")


def lines_played(stub, name, mode, turns):
    chat, asked = Chat(MARKET.brief, ChatSettings.of(MARKET.brief, mode)), model(stub, name, mode=mode)

    async def play():
        lines = []
        for turn in range(turns):
            request = chat.request(f"News of round {turn}. " * 20, {"turns": turn, "max_turns": turns})
            call = (await asked.ask(request)).to_json()
            chat.note(call, move := chat.read(call, MARKET.read_reply))
            lines.append(move.line)
        return lines

    return run(play())


def test_a_conversation_is_mostly_read_from_the_cache(stub):
    stub.respond = provider = AnthropicCache()
    lines_played(stub, CLAUDE, "conversation", 24)
    assert provider.billed <= 0.25 * provider.tokens


@pytest.mark.parametrize(
    ("name", "result"), [(CLAUDE, "tool_result"), (GEMINI, "function_?[rR]esponse"), (BEDROCK, "toolResult")]
)
def test_a_providers_own_tool_call_is_played_and_answered(stub, name, result):
    move = {"name": "play", "input": {"line": "accept 1"}}
    answers = {
        CLAUDE: anthropic("", "tool_use", [{"type": "tool_use", "id": "toolu_1", **move}]),
        GEMINI: gemini(),
        BEDROCK: bedrock(reason="tool_use"),
    }
    answers[GEMINI].body["candidates"][0]["content"]["parts"] = [
        {"functionCall": {"name": "play", "args": move["input"]}}
    ]
    answers[BEDROCK].body["output"]["message"]["content"] = [{"toolUse": {"toolUseId": "t1", **move}}]
    stub.answer_with(answers[name])
    assert lines_played(stub, name, "tools", 3) == ["accept 1"] * 3
    sent = json.dumps(stub.requests[-1])
    assert len(re.findall(result, sent)) == 2
    assert "Make your move in the game" in sent
    assert "News of round 2" in sent
    assert '"text": ""' not in sent
