"""What requests cost, those that fail included."""

import asyncio
import json

import pytest

from agents.calls import ModelFailed
from agents.journal import Journal, request_hash
from agents.model_settings import model_settings
from agents.models import Model
from agents.providers.library import litellm
from server.game.judge_budget import Spending
from tests.support.providers import CLAUDE, QUESTION, anthropic, ask, error, model, openai, run
from tests.support.stub_model import Answer

# A prompt token costs $1, and one of a reply $10.
DEAR = {"input_price": 1e6, "output_price": 1e7, "max_tokens": 50}
THOUGHT = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 3100}
CACHED = {"prompt_tokens_details": {"cached_tokens": 80}}
BOTH_WAYS = {"input_tokens": 10, "cache_read_input_tokens": 70, "cache_creation_input_tokens": 20}
OWN_KEY = {"cost": 0.5, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}


@pytest.mark.parametrize(
    ("name", "settings", "answer", "cost", "counts"),
    [
        (
            "openai/m",
            DEAR,
            openai(usage=THOUGHT),
            22_000,
            {"completion_tokens": 2100, "reasoning_tokens": 2000},
        ),
        ("openai/gpt-4o-mini", {}, openai(usage=THOUGHT), (1000 * 0.15 + 2100 * 0.6) / 1e6, {}),
        (
            "openai/m",
            DEAR,
            openai(usage={"completion_tokens_details": {"reasoning_tokens": 5}}),
            300,
            {"reasoning_tokens": 5},
        ),
        ("openrouter/a/b", {}, openai(usage={"cost": 0.5}), 0.5, {}),
        ("openrouter/a/b", DEAR, openai(usage={"cost": 0}), 0, {}),
        ("openrouter/a/b", {}, openai(usage=OWN_KEY), 2.5, {}),
        ("openai/m", DEAR, openai(usage=CACHED), 300, {"cached_tokens": 80}),
        ("openai/m", DEAR | {"cached_input_price": 5e5}, openai(usage=CACHED), 260, {}),
        ("openai/gpt-4o-mini", {}, openai(usage=CACHED), (20 * 0.15 + 80 * 0.075 + 20 * 0.6) / 1e6, {}),
        (
            CLAUDE,
            DEAR,
            anthropic(**BOTH_WAYS),
            10 + 7 + 25 + 200,
            {"prompt_tokens": 100, "cache_write_tokens": 20},
        ),
        (CLAUDE, DEAR | {"cache_write_price": 2e6}, anthropic(**BOTH_WAYS), 10 + 7 + 40 + 200, {}),
        (CLAUDE, {}, anthropic(**BOTH_WAYS), (42 * 3 + 20 * 15) / 1e6, {"cached_tokens": 70}),
    ],
)
def test_a_call_costs_what_the_provider_bills(stub, name, settings, answer, cost, counts):
    call = ask(stub, name, answer, **settings)
    assert call.cost == pytest.approx(cost)
    assert counts.items() <= call.to_json().items()


USAGE = {"prompt_tokens": 100, "completion_tokens": 20}


@pytest.mark.parametrize(
    ("name", "failure", "cost", "estimated"),
    [
        ("openai/m", openai("go nor", "abort"), 300, None),
        ("openai/m", Answer(choices=False), 300, None),
        ("openrouter/a/b", openai("go nor", "error", {"cost": 7}), 7, None),
        ("openai/m", Answer(status=500, body={"error": {"message": "Oops"}, "usage": USAGE}), 300, None),
        ("openai/m", Answer("go nor", finish_reason="abort", usage=False), 501, True),
        ("openai/m", Answer("late", trickle=True), 501, True),
        ("openai/m", error(504, "Gateway timeout"), 501, True),
        ("openai/m", "hang up", 501, True),
        ("openai/m", error(500, "Oops"), None, None),
        ("openai/m", error(429, "Slow down"), None, None),
    ],
)
def test_a_failed_request_that_may_be_billed_is_journalled_and_never_an_answer(
    stub, tmp_path, name, failure, cost, estimated
):
    def respond(request):
        if failure == "hang up":
            raise ConnectionError
        return failure

    stub.respond = respond
    timeout = 0.2 if getattr(failure, "trickle", False) else 30
    first = Journal(tmp_path / "calls")
    with pytest.raises(ModelFailed):
        run(first.wrap(model(stub, name, attempts=2, timeout=timeout, **DEAR).ask)(QUESTION))
    stub.answer_with("fine")
    resumed = Journal(tmp_path / "calls")
    assert run(resumed.wrap(model(stub, name, **DEAR).ask)(QUESTION)).reply == "fine"
    assert (first.claim_calls(), len(resumed.claim_calls())) == ([], 1)
    assert first.unused_calls() == resumed.unused_calls()
    found = [(call["cost"], call.get("estimated"), "failure" in call) for call in resumed.unused_calls()]
    assert found == [(cost, estimated, True)] * 2 * bool(cost)


def test_a_request_that_never_left_costs_nothing(closed_port, tmp_path):
    settings = model_settings("openai/m", api_base=f"http://127.0.0.1:{closed_port}/v1", attempts=1, **DEAR)
    with pytest.raises(ModelFailed):
        run(Journal(tmp_path / "calls").wrap(Model(settings, "player").ask)(QUESTION))
    assert not (tmp_path / "calls").exists()


def test_an_interrupted_request_is_estimated_from_the_providers_last_figure(stub, tmp_path):
    stub.answer_with(openai(usage={"cost": 240}), Answer("late", trickle=True))
    ask_once = Journal(tmp_path / "calls").wrap(model(stub, "openrouter/a/b", max_tokens=50).ask)

    async def interrupt():
        await ask_once(QUESTION)
        second = asyncio.create_task(ask_once(QUESTION))
        while len(stub.requests) < 2:
            await asyncio.sleep(0.01)
        second.cancel()
        await asyncio.wait([second])

    run(interrupt())
    costs = [(call["cost"], call.get("failure")) for call in Journal(tmp_path / "calls").unused_calls()]
    assert costs == [(240, None), (2 * 51, "interrupted")]


def test_a_released_journal_is_answered_with_no_request(stub, tmp_path):
    call = {"role": "player", "model": "openai/m", "settings": {}, "reply": "look", "reasoning": None}
    call |= {"finish_reason": "stop", "prompt_tokens": 1, "completion_tokens": 1, "cost": None}
    call |= {"latency": 0.1, "attempts": 1}
    entry = {"format": "middleham-journal", "version": 1, "request": request_hash(QUESTION), "call": call}
    (tmp_path / "calls").write_text(f"\n{json.dumps(entry)}\n")
    assert run(Journal(tmp_path / "calls").wrap(model(stub).ask)(QUESTION)).to_json() == call
    assert stub.requests == []


def test_a_towns_judge_is_charged_for_failures_and_for_replies_without_counts(stub):
    stub.answer_with(openai("{", "abort"), error(500, "Oops"), Answer("fine", usage=False))
    spending = Spending(judge := model(stub, **DEAR))
    run(spending.ask(QUESTION))
    assert (spending.requests, [call["cost"] for call in spending.calls]) == (3, [300, None])
    assert spending.dollars == 300 + judge.most_price(QUESTION)


def test_the_most_that_a_request_costs_allows_a_token_a_byte_and_a_cache_write(stub):
    question = [{"role": "user", "content": "é" * 4}]
    assert model(stub, **DEAR).most_price(question) == (8 + 32) + 500
    assert model(stub, CLAUDE, **DEAR).most_price(question) == (8 + 32) * 1.25 + 500
    assert model(stub).most_price(question) is None


def test_litellm_still_calls_the_private_methods_that_are_patched(stub, monkeypatch):
    """Were it to move them, every call would cost more CPU, and nothing else would say so."""
    logging, called = litellm().litellm_core_utils.litellm_logging.Logging, set()

    def watch(name):
        patched = getattr(logging, name)
        assert patched.__module__ == "agents.providers.library"
        monkeypatch.setattr(
            logging, name, lambda *given, **named: called.add(name) or patched(*given, **named)
        )

    async def ask_and_wait_for_the_log():
        response = await model(stub, "openai/gpt-4o-mini", **DEAR)._request(QUESTION)
        assert response._hidden_params.get("response_cost") is None
        async with asyncio.timeout(10):
            while len(called) < 2:
                await asyncio.sleep(0.01)

    watch("response_cost_calculator")
    watch("async_success_handler")
    run(ask_and_wait_for_the_log())
