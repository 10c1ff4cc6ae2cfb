"""What each provider's answers and failures come to."""

import copy
import json
import random
from contextlib import suppress

import pytest

from agents.calls import Call, ContextOverflow, ModelFailed, ModelRefused, OutOfCredit, RequestFailed
from agents.model_settings import leaves
from middleham.unusable import why_unusable
from tests.support.providers import (
    BEDROCK,
    CLAUDE,
    GEMINI,
    KEY,
    QUESTION,
    anthropic,
    ask,
    bedrock,
    error,
    gemini,
    model,
    ollama,
    openai,
    run,
)
from tests.support.stub_model import Answer

# The product turns these off too, but pytest turns them on again.
pytestmark = pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")

TOOL = {"id": "1", "type": "function", "function": {"name": "go", "arguments": '{"to": "north"}'}}
TOOL_USE = {"type": "tool_use", "id": "1", "name": "go", "input": {"to": "north"}}
PARTS = [
    {"type": "thinking", "thinking": [{"type": "text", "text": "Hmm."}]},
    {"type": "text", "text": "go "},
    {"type": "text", "text": "north"},
]
BLOCKED_PROMPT = {"promptFeedback": {"blockReason": "SAFETY"}, "usageMetadata": {"promptTokenCount": 9}}
DAMAGED_BODIES = 25
QUOTA = "You exceeded your current quota, please check your plan and billing details."


@pytest.mark.parametrize(
    ("name", "shape", "reason"),
    [
        ("hosted_vllm/m", openai, "abort"),
        ("deepseek/deepseek-chat", openai, "insufficient_system_resource"),
        ("openai/m", openai, "never_heard_of"),
        ("openai/m", openai, "network_error"),
        (CLAUDE, anthropic, "never_heard_of"),
        (GEMINI, gemini, "OTHER"),
        (GEMINI, gemini, "NEVER_HEARD_OF"),
        (BEDROCK, bedrock, "malformed_model_output"),
        ("ollama_chat/m", ollama, "unload"),
    ],
)
def test_a_reply_that_ends_for_an_unknown_reason_is_retried_and_then_an_error(stub, name, shape, reason):
    call = ask(stub, name, shape("go nor", reason), shape())
    assert (call.reply, call.finish_reason, call.attempts, why_unusable(call.to_json())) == (
        "fine",
        "stop",
        2,
        None,
    )
    assert call.answered_by == (None if name == BEDROCK else "version-7")
    with pytest.raises(ModelFailed, match=f"'{reason}'.*after 2 requests"):
        ask(stub, name, shape("go nor", reason), attempts=2)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("openrouter/a/b", openai(choice={"native_finish_reason": "completed"})),
        ("hosted_vllm/m", openai(choice={"stop_reason": 128009})),
        ("openai/m", openai(reason="eos")),
        ("openai/m", openai(reason=None)),
        ("openai/m", openai(reason="tool_calls", tool_calls=[TOOL])),
    ],
)
def test_a_whole_reply_is_usable_whatever_comes_with_it(stub, name, answer):
    call = ask(stub, name, answer)
    assert (call.reply, call.attempts, why_unusable(call.to_json())) == ("fine", 1, None)


@pytest.mark.parametrize(
    ("name", "answer", "unusable", "kept"),
    [
        ("openai/m", openai("go nor", "content_filter"), "filtered", "go nor"),
        ("openai/m", openai(None, refusal="I can't help."), "refused", "I can't help."),
        ("openai/m", openai([{"type": "refusal", "refusal": "No."}]), "refused", "No."),
        ("openai/m", openai(None, "tool_calls", tool_calls=[TOOL]), "tool_call", "north"),
        (CLAUDE, anthropic("", "refusal"), "refused", '"native_finish_reason": "refusal"'),
        (CLAUDE, anthropic("", "tool_use", [TOOL_USE]), "tool_call", "north"),
        (GEMINI, gemini("", "SAFETY"), "filtered", "SAFETY"),
        (GEMINI, Answer(body=BLOCKED_PROMPT), "filtered", "content_filter"),
        (BEDROCK, bedrock("Blocked.", "guardrail_intervened"), "filtered", "guardrail_intervened"),
        ("azure/m", error(400, "The prompt was filtered", code="content_filter"), "filtered", "was filtered"),
        ("openrouter/a/b", error(403, 'Your input was flagged for "x"', code=403), "filtered", "flagged"),
    ],
)
def test_a_refusal_a_filter_and_a_tool_call_are_kept_under_their_names(stub, name, answer, unusable, kept):
    stored = json.dumps(ask(stub, name, answer).to_json())
    assert kept in stored
    assert (why_unusable(Call(**json.loads(stored)).to_json()), len(stub.requests)) == (unusable, 1)


def test_content_in_parts_is_read(stub):
    call = ask(stub, "openai/gpt-4o-mini", openai(PARTS))
    assert (call.reply, call.reasoning, call.attempts) == ("go north", "Hmm.", 1)
    assert call.cost == pytest.approx(0.000027)
    with pytest.raises(ModelFailed, match="abort"):
        ask(stub, "openai/m", openai(PARTS, "abort"), attempts=1)


@pytest.mark.parametrize(
    ("name", "answer", "failure"),
    [
        ("openrouter/a/b", error(402, "Insufficient credits", code=402), OutOfCredit),
        ("openai/m", error(429, QUOTA, type="insufficient_quota", code="insufficient_quota"), OutOfCredit),
        (CLAUDE, error(400, "Your credit balance is too low", type="invalid_request_error"), OutOfCredit),
        ("openai/m", error(400, "Too much.", code="context_length_exceeded"), ContextOverflow),
        ("hosted_vllm/m", error(400, "This model's maximum context length is 4096 tokens."), ContextOverflow),
        ("openai/m", error(400, "the request exceeds the available context size"), ContextOverflow),
        (CLAUDE, error(400, "prompt is too long: 200001 tokens > 200000 maximum"), ContextOverflow),
        (
            BEDROCK,
            Answer(status=400, body={"message": "Input is too long for requested model."}),
            ContextOverflow,
        ),
        ("openai/m", error(400, "Something else."), ModelRefused),
    ],
)
def test_a_failure_that_will_not_pass_has_its_own_class_and_no_retry(stub, name, answer, failure):
    with pytest.raises(ModelRefused) as raised:
        ask(stub, name, answer)
    assert (type(raised.value), raised.value.bad_setup, len(stub.requests)) == (failure, False, 1)


def test_bedrocks_unknown_model_is_a_bad_setup(stub):
    with pytest.raises(ModelRefused, match="identifier is invalid") as raised:
        ask(stub, BEDROCK, Answer(status=400, body={"message": "The provided model identifier is invalid."}))
    assert raised.value.bad_setup


RETRY_INFO = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]


@pytest.mark.parametrize(
    ("name", "answer", "seconds"),
    [
        ("azure/m", Answer(status=429, headers={"retry-after-ms": "1500", "Retry-After": "2"}), 1.5),
        ("openai/m", Answer(status=429, headers={"retry-after-ms": "soon", "Retry-After": "2"}), 2),
        ("openai/m", Answer(status=429, headers={"Retry-After": "Mon, 01 Jan 2001 00:00:00 GMT"}), None),
        (GEMINI, error(429, QUOTA, code=429, status="RESOURCE_EXHAUSTED", details=RETRY_INFO), 37),
    ],
)
def test_each_hint_of_when_to_retry_is_read(stub, name, answer, seconds):
    stub.answer_with(answer)
    with pytest.raises(RequestFailed) as raised:
        run(model(stub, name).attempt(QUESTION))
    assert (raised.value.retry_after, raised.value.kind, raised.value.billed) == (seconds, "passing", None)


def test_an_echoed_key_is_kept_out_of_every_field(stub, monkeypatch):
    tool = TOOL | {"function": {"name": KEY, "arguments": KEY}}
    spelt = {"logprobs": {"content": [{"token": KEY, "logprob": 0, "top_logprobs": []}]}}
    answer = openai(KEY, choice=spelt, refusal=KEY, tool_calls=[tool])
    answer.body["model"] = KEY
    stored = json.dumps(ask(stub, "openai/m", answer).to_json())
    assert (KEY in stored, stored.count("[key]")) == (False, 5)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("openai/m", openai(PARTS)),
        ("hosted_vllm/m", openai(tool_calls=[TOOL], refusal="No.", usage={"cost": 1})),
        (CLAUDE, anthropic(blocks=[TOOL_USE])),
        (GEMINI, gemini()),
    ],
)
def test_a_damaged_body_is_a_call_or_a_failure(stub, name, answer):
    dice, asked = random.Random(1), model(stub, name, attempts=1, input_price=1, output_price=1)

    def damaged(request):
        part = body = copy.deepcopy(answer.body)
        path = dice.choice([path for path, _ in leaves(body)]).split(".")
        *steps, last = (int(step) if step.isdigit() else step for step in path[: dice.randint(1, len(path))])
        for step in steps:
            part = part[step]
        part[last] = dice.choice([None, -1, 1e308, "", "x", [], [1], {}, {"a": 1}, True])
        return Answer(body=body)

    async def ask_often():
        for _ in range(DAMAGED_BODIES):
            with suppress(ModelFailed):
                call = await asked.ask(QUESTION)
                assert isinstance(call.reply, str)
                assert why_unusable(call.to_json()) in (None, "refused", "filtered", "tool_call")
                json.dumps(call.to_json(), allow_nan=False)

    stub.respond = damaged
    run(ask_often())
