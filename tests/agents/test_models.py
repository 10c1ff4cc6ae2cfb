import json
import time

import pytest

from agents import models
from agents.calls import ModelFailed, ModelRefused
from agents.llm_judge import ask_for_signal
from agents.model_settings import model_settings
from agents.models import Model
from middleham.errors import BadInput
from middleham.signals import Signal
from tests.support.providers import KEY, QUESTION, model, run
from tests.support.stub_model import Answer, signal


@pytest.fixture(autouse=True)
def quick_backoff(monkeypatch):
    monkeypatch.setattr(models, "FIRST_BACKOFF", 0.001)


@pytest.mark.parametrize(
    ("name", "effort", "has_temperature"),
    [("openai/stub", None, True), ("openai/o3-mini", "low", False), ("openrouter/some/model", None, True)],
)
def test_a_call_records_the_settings_that_were_really_sent(stub, name, effort, has_temperature):
    call = run(model(stub, name, reasoning_effort=effort).ask(QUESTION))
    (request,) = stub.requests
    parameters = ("temperature", "max_tokens", "max_completion_tokens", "reasoning_effort")
    assert call.settings == {key: request[key] for key in parameters if key in request}
    assert ("temperature" in call.settings) is has_temperature
    assert (call.prompt_tokens, call.completion_tokens, call.attempts) == (100, 20, 1)
    assert call.latency > 0


@pytest.mark.parametrize(
    ("name", "prices", "answer", "cost"),
    [
        ("openai/stub", {}, Answer("x"), None),
        ("openai/stub", {"input_price": 2, "output_price": 10}, Answer("x"), 0.0004),
        ("openai/gpt-4o-mini", {}, Answer("x"), 0.000027),
        ("openai/gpt-4o-mini", {}, Answer("x", usage=False), None),
    ],
)
def test_an_unknown_cost_is_not_zero(stub, name, prices, answer, cost):
    stub.answer_with(answer)
    assert run(model(stub, name, **prices).ask(QUESTION)).cost == (cost and pytest.approx(cost))


@pytest.mark.parametrize("name", ["openai/stub", "openrouter/some/model"])
@pytest.mark.parametrize(
    "failure",
    [Answer(status=500), Answer(status=429), Answer(choices=False), Answer("half", finish_reason="error")],
)
def test_a_provider_failure_is_retried_in_one_place(stub, name, failure):
    stub.answer_with(failure, failure, "fine")
    call = run(model(stub, name).ask(QUESTION))
    assert (call.reply, call.attempts, len(stub.requests)) == ("fine", 3, 3)
    stub.answer_with(failure)
    with pytest.raises(ModelFailed, match="after 2 requests"):
        run(model(stub, name, attempts=2).ask(QUESTION))
    assert len(stub.requests) == 5


@pytest.mark.parametrize("answer", [Answer(None), Answer(""), Answer("", finish_reason="length")])
def test_an_empty_reply_is_the_models_own(stub, answer):
    stub.answer_with(answer)
    call = run(model(stub).ask(QUESTION))
    assert (call.reply, call.finish_reason, call.attempts) == ("", answer.finish_reason, 1)


def test_retry_after_is_obeyed(stub):
    arrivals = []

    def limited_once(request):
        arrivals.append(time.monotonic())
        return Answer(status=429, headers={"Retry-After": "0.5"}) if len(arrivals) == 1 else "fine"

    stub.respond = limited_once
    run(model(stub).ask(QUESTION))
    assert arrivals[1] - arrivals[0] >= 0.5


def test_a_trickling_reply_meets_its_deadline(stub):
    stub.answer_with(Answer("late", trickle=True))
    with pytest.raises(ModelFailed, match=r"no answer within 0\.5 s"):
        run(model(stub, timeout=0.5, attempts=1).ask(QUESTION))


def test_a_bad_key_is_not_retried_and_not_shown(stub, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    stub.answer_with(Answer(f"Incorrect key {KEY}", status=401))
    with pytest.raises(ModelRefused, match="Incorrect key") as refusal:
        run(model(stub).ask(QUESTION))
    assert KEY not in str(refusal.value)
    assert [request["authorization"] for request in stub.requests] == [f"Bearer {KEY}"]


def test_an_echoed_key_does_not_reach_the_record(stub, monkeypatch):
    monkeypatch.setenv("MY_LOGIN", KEY)
    stub.respond = lambda request: f"<think>{request['authorization']}</think>{request['authorization']}"
    call = run(model(stub, api_key_env="MY_LOGIN").ask(QUESTION))
    assert call.reply == call.reasoning == "Bearer [key]"
    assert KEY not in json.dumps(call.to_json())


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("blnd", {}, "neither built in nor a model"),
        ("anthropic/some-model", {}, "set ANTHROPIC_API_KEY"),
        ("openai/stub", {"api_base": "localhost:80"}, "must be a URL"),
        ("openai/stub", {"api_base": "http://me:hunter2@127.0.0.1:1/v1"}, "can't hold a login"),
        ("openai/stub", {"temperature": -1}, "temperature"),
    ],
)
def test_bad_settings_fail_before_any_request(name, settings, message):
    with pytest.raises(BadInput, match=message) as error:
        Model(model_settings(name, **settings), "player").check_key()
    assert "hunter2" not in str(error.value)


def test_the_judge_reads_loose_json_and_asks_again_after_nonsense(stub):
    loose = '```json\n{"intent": "Ask Info", "sentiment": "+1", "probe": "true", "why": "plain"}\n```'
    stub.answer_with("Hmm.", signal(sentiment=9), loose)
    assert run(ask_for_signal(model(stub).ask, "Bran", "Who?")) == Signal("ask_info", 1, True)
    stub.answer_with("Hmm.")
    with pytest.raises(ModelFailed, match="no usable signal"):
        run(ask_for_signal(model(stub).ask, "Bran", "Who?"))
