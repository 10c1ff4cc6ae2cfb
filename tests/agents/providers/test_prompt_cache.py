import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from agents.providers.prompt_cache import CacheMarker
from tests.support.intrigue_requests import intrigue_requests
from tests.support.providers import BEDROCK, CLAUDE, AnthropicCache, bedrock, model, openai, run


def play(stub, requests, name=CLAUDE, **settings):
    asked = model(stub, name, input_price=1e6, output_price=0, **settings)

    async def ask_all():
        return [await asked.ask(messages) for messages in requests]

    return run(ask_all())


def text_of(content):
    return content if isinstance(content, str) else "".join(block["text"] for block in content)


def test_a_70_turn_episodes_input_costs_under_30_percent(stub):
    stub.respond = provider = AnthropicCache()
    calls = play(stub, requests := intrigue_requests())
    assert len(calls) == 70
    assert provider.billed <= 0.3 * provider.tokens
    assert sum(call.cost for call in calls) == pytest.approx(provider.billed)
    sent = [[text_of(each["system"]), text_of(each["messages"][0]["content"])] for each in stub.requests]
    assert sent == [[message["content"] for message in messages] for messages in requests]


def test_a_prompt_whose_oldest_turns_drop_out_costs_no_more_than_with_no_cache(stub):
    stub.respond = provider = AnthropicCache()
    play(stub, intrigue_requests(history=15)[15:45])
    assert provider.tokens > 30 * provider.LEAST_TOKENS
    assert provider.billed <= provider.tokens


@pytest.mark.parametrize(
    ("name", "settings", "mark"),
    [
        ("openrouter/anthropic/claude-sonnet-4.5", {}, "cache_control"),
        (BEDROCK, {}, "cachePoint"),
        ("openai/proxied", {"cache_marks": True}, "cache_control"),
        ("openrouter/anthropic/claude-sonnet-4.5", {"cache_marks": False}, None),
        ("openai/gpt-4o-mini", {}, None),
    ],
)
def test_only_a_provider_that_needs_marks_gets_them(stub, name, settings, mark):
    stub.answer_with(bedrock() if name == BEDROCK else openai())
    play(stub, requests := intrigue_requests()[10:12], name, **settings)
    if mark:
        assert str(stub.requests[-1]).count(mark) == 3
    else:
        assert stub.requests[-1]["messages"] == requests[-1]


@given(st.lists(st.lists(st.sampled_from(["\n\n> ", "\n", " ", "go"]), max_size=40).map("".join), min_size=1))
@example(["", "", ""])
def test_blocks_keep_the_text_and_none_is_blank(texts):
    marker, messages = CacheMarker(), [{"role": "user", "content": text} for text in texts]
    for sent in (marker.marked(messages), marker.marked(messages)):
        assert [text_of(message["content"]) for message in sent] == texts
        blocks = [
            block for message in sent if isinstance(message["content"], list) for block in message["content"]
        ]
        assert all(block["text"].strip() for block in blocks)
        assert sum("cache_control" in block for block in blocks) <= 3
