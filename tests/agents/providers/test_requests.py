"""What each provider is sent."""

import json

import pytest

from agents.calls import ContextOverflow, ModelRefused
from agents.entrant import describe_model
from agents.model_settings import ModelSettings, model_settings
from agents.models import Model
from middleham.errors import BadInput
from tests.support.providers import (
    BEDROCK,
    CLAUDE,
    KEY,
    QUESTION,
    anthropic,
    ask,
    bedrock,
    error,
    model,
    ollama,
    openai,
    run,
)


def test_settings_pass_through_and_are_recorded_without_their_secrets(stub, monkeypatch):
    monkeypatch.setenv("MY_LOGIN", secret := "open-sesame-42")
    own = {
        "top_k": 5,
        "chat_template_kwargs": {"think": False},
        "extra_headers": {"api-key": "os.environ/MY_LOGIN"},
    }
    sampling = {"top_p": 0.9, "seed": 0, "logprobs": True, "top_logprobs": 1}
    token = {"token": "fine", "logprob": -0.5, "bytes": None}
    answer = openai(choice={"logprobs": {"content": [token | {"top_logprobs": [token]}]}})
    call = ask(stub, "openai/m", answer, provider_settings=own, **sampling)
    expected = sampling | {"top_k": 5, "chat_template_kwargs": {"think": False}}
    assert expected.items() <= stub.requests[0].items()
    assert expected.items() <= call.settings.items()
    assert call.logprobs == [{"token": "fine", "logprob": -0.5, "top": [["fine", -0.5]]}]
    assert stub.last_headers["api-key"] == secret

    settings = model_settings("openai/m", provider_settings=own, **sampling)
    described = describe_model(settings, "")["settings"]
    assert (described["seed"], described["provider_settings.chat_template_kwargs.think"]) == (0, False)
    assert ModelSettings.model_validate_json(settings.model_dump_json()) == settings
    echo = ask(stub, "openai/m", openai(secret), provider_settings=own)
    assert secret not in json.dumps([call.to_json(), echo.to_json(), described, settings.model_dump()])


def test_settings_with_none_of_the_options_are_stored_as_released():
    settings = model_settings("openai/m")
    assert settings.wanted() == {"temperature": 0.3, "max_tokens": 2048}
    assert " ".join(settings.model_dump()) == (
        "model api_base api_key_env temperature max_tokens reasoning_effort input_price output_price "
        "timeout attempts"
    )


@pytest.mark.parametrize(
    ("own", "message"),
    [
        ({"aws_secret_access_key": "hunter2"}, "looks like a secret"),
        ({"extra_headers": {"Authorization": "hunter2"}}, "extra_headers.Authorization looks like a secret"),
        ({"extra_headers": {"X-Who": "Bearer hunter2-hunter2"}}, "looks like a secret"),
        ({"routes": [{"url": "https://me:hunter2@127.0.0.1"}]}, "looks like a secret"),
        ({"user": f"me {KEY}"}, "looks like a secret"),
        ({"user": "os.environ/NOT_SET"}, "NOT_SET, which is not set"),
        ({"max_tokens": 9}, "a setting of its own"),
        ({"extra_body": {"n": 9}}, "n can't be set"),
        ({"extra_body": 1}, "must be a table"),
        ({"mock_response": "go north"}, "litellm's setting"),
        ({"fallbacks": ["openai/other"]}, "litellm's setting"),
    ],
)
def test_a_secret_or_a_setting_that_is_not_the_providers_is_refused(stub, own, message):
    with pytest.raises(BadInput, match=message) as raised:
        model(stub, provider_settings=own).check_key()
    assert "hunter2" not in str(raised.value)


def strict_claude(request):
    sampling = request.get("inferenceConfig", request)
    thinking = request.get("additionalModelRequestFields", request).get("thinking")
    if "temperature" in sampling and (thinking or "top_p" in sampling):
        return error(400, "`temperature` may only be set to 1 when thinking is enabled, and not with `top_p`")
    if thinking and thinking.get("budget_tokens", 0) >= (sampling.get("max_tokens") or sampling["maxTokens"]):
        return error(400, "`max_tokens` must be greater than `thinking.budget_tokens`")
    return bedrock() if "inferenceConfig" in request else anthropic()


@pytest.mark.parametrize(
    ("name", "settings", "limit"),
    [
        (CLAUDE, {"reasoning_effort": "low"}, 2048),
        (CLAUDE, {"reasoning_effort": "high"}, 4096 + 2048),
        (CLAUDE, {"provider_settings": {"thinking": {"type": "enabled", "budget_tokens": 2048}}}, 4096),
        ("anthropic/claude-sonnet-4-6", {"reasoning_effort": "high"}, 2048),
        (BEDROCK, {"reasoning_effort": "high"}, 4096 + 2048),
        (CLAUDE, {"top_p": 0.9}, 2048),
    ],
)
def test_claude_is_sent_a_request_that_it_accepts(stub, name, settings, limit):
    stub.respond = strict_claude
    asked = model(stub, name, input_price=0, output_price=1e6, **settings)
    sent = run(asked.ask(QUESTION)).settings
    assert ("temperature" in sent, "thinking" in sent) == (False, "top_p" not in settings)
    assert sent.get("max_tokens", sent.get("maxTokens")) == limit == asked.most_price(QUESTION)


def test_the_error_names_the_setting_for_a_model_that_wants_max_completion_tokens(stub):
    words = "Unsupported parameter: 'max_tokens' is not supported. Use 'max_completion_tokens' instead."
    stub.respond = lambda request: error(400, words) if "max_tokens" in request else openai()
    with pytest.raises(ModelRefused, match="Set max_completion_tokens") as raised:
        run(model(stub, "azure/ours").ask(QUESTION))
    assert raised.value.bad_setup
    call = run(model(stub, "azure/ours", max_completion_tokens=99).ask(QUESTION))
    assert stub.requests[1]["max_completion_tokens"] == call.settings["max_completion_tokens"] == 99


@pytest.mark.parametrize("variable", ["AZURE_API_KEY", "AZURE_OPENAI_API_KEY"])
@pytest.mark.parametrize("by_option", [True, False])
def test_azure_is_sent_its_key(stub, monkeypatch, variable, by_option):
    monkeypatch.setenv(variable, KEY)
    monkeypatch.delenv("AZURE_API_VERSION", raising=False)
    if not by_option:
        monkeypatch.setenv("AZURE_API_BASE", stub.url)
    run(Model(model_settings("azure/m", api_base=stub.url if by_option else None), "player").ask(QUESTION))
    assert stub.last_headers["api-key"] == KEY


@pytest.mark.parametrize("route", ["ollama", "ollama_chat"])
def test_ollama_is_given_room_or_the_prompt_is_refused(stub, caplog, route):
    call = ask(stub, f"{route}/m", ollama(reason="length", written=2048))
    (request,) = stub.requests
    assert (request["options"]["num_ctx"], request["truncate"]) == (16384, False)
    assert call.finish_reason == "length"
    assert ("ollama_chat/m is advised" in caplog.text) is (route == "ollama")
    small = model(stub, f"{route}/m", provider_settings={"num_ctx": 4096})
    with pytest.raises(ContextOverflow, match=r"raise provider_settings\.num_ctx"):
        run(small.ask([{"role": "user", "content": "word " * 4000}]))
    assert len(stub.requests) == 1
