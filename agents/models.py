"""Every model call goes through here, and so does every workaround for litellm."""

import asyncio
import email.utils
import logging
import os
import random
import re
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cache, cached_property, partial
from typing import Any

from agents.calls import Attempt, Call, ModelFailed, ModelRefused, RequestFailed
from agents.model_settings import ModelSettings
from middleham.errors import BadInput
from middleham.keys import known_secrets, redacted
from middleham.prompts import Messages
from middleham.text import shorten

FIRST_BACKOFF = 0.5
LONGEST_WAIT = 120.0
_RATE_LIMITED = 429
_WORTH_RETRYING = (408, 409, 425, _RATE_LIMITED)
_BAD_SETUP = (401, 402, 403, 404)
# Some providers answer an unknown model with 400, as they do a prompt that is too long.
_NO_SUCH_MODEL = re.compile(
    r"(not a valid|invalid|unknown|no such) model|model.{0,80}(not found|not exist)", re.I
)
_LOCAL_KEY = "none"
_COST_WANTED = ContextVar("cost_wanted", default=True)


@cache
def _litellm() -> Any:
    """Imported late, since it takes seconds. Left to itself it fetches a price list and reads `.env`."""
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_OFFLINE_MODE="true", LITELLM_MODE="PRODUCTION"
    )
    import litellm

    litellm.suppress_debug_info = True
    # Its log quotes requests and failures, keys included.
    logging.getLogger("LiteLLM").disabled = True
    warnings.filterwarnings("ignore", message="Pydantic serializer warnings|coroutine 'Logging")
    _skip_unread_accounts()
    return litellm


def _skip_unread_accounts() -> None:
    """After each call litellm builds a log for callbacks, of which we have none, and searches for a price.

    That is half of its work. A release that has moved these methods is only slower.
    """
    with suppress(ImportError, AttributeError):
        from litellm.litellm_core_utils.litellm_logging import Logging

        find_cost = Logging.response_cost_calculator

        def cost_if_wanted(*arguments: Any, **options: Any) -> Any:
            return find_cost(*arguments, **options) if _COST_WANTED.get() else None

        async def log_nothing(*arguments: Any, **options: Any) -> None:
            pass

        Logging.response_cost_calculator, Logging.async_success_handler = cost_if_wanted, log_nothing


async def close_connections() -> None:
    """Call before the event loop ends, or the HTTP client complains on the way out."""
    if _litellm.cache_info().currsize:
        await _litellm().close_litellm_async_clients()


class _EmptyResponse(Exception):
    """The provider reported a failure inside a successful response."""


class Model:
    """One model, shared by all who call it, so that its rate limit slows all of them and nobody else."""

    def __init__(self, settings: ModelSettings, role: str) -> None:
        self.settings = settings
        self.role = role
        self.before_request: Callable[[], None] = lambda: None
        self._secrets = known_secrets(settings.api_key_env)
        self._name, self._provider = self._find_provider()
        self._sent = self._parameters_sent()
        self.in_flight = 0
        self._resume_at = 0.0
        self._answers = 0

    def price(self, prompt_tokens: int, completion_tokens: int, response: Any = None) -> float | None:
        """What a call costs, or None if that is unknown."""
        settings = self.settings
        if settings.input_price is not None and settings.output_price is not None:
            return (prompt_tokens * settings.input_price + completion_tokens * settings.output_price) / 1e6
        listed = _litellm().model_cost
        entry = listed.get(f"{self._provider}/{self._name}") or listed.get(self._name) or {}
        if "input_cost_per_token" not in entry or "output_cost_per_token" not in entry:
            return None
        # litellm's own figure knows the discount for cached tokens.
        if billed := getattr(response, "_hidden_params", {}).get("response_cost"):
            return float(billed)
        return float(
            prompt_tokens * entry["input_cost_per_token"] + completion_tokens * entry["output_cost_per_token"]
        )

    async def ask(self, messages: Messages) -> Call:
        return await self.persist(partial(self.attempt, messages))

    async def attempt(self, messages: Messages) -> Call:
        started = time.monotonic()
        try:
            response = await self._request(messages)
        except Exception as error:
            status = getattr(error, "status_code", None)
            raise RequestFailed(
                f"{self.settings.model}: {self._describe(error)}",
                status if isinstance(status, int) else None,
                _retry_after(error),
            ) from None
        return self._call(response, time.monotonic() - started)

    async def persist(self, attempt: Attempt) -> Call:
        """Retries a failure that may pass, with backoff, and then raises `ModelFailed`."""
        requests = failures = 0
        while True:
            while (wait := self._resume_at - time.monotonic()) > 0:
                await asyncio.sleep(wait * random.uniform(1, 1.2))
            self.before_request()
            requests += 1
            answers_before = self._answers
            try:
                with self._counted_in_flight():
                    call = await attempt()
            except RequestFailed as error:
                cause, status, asked_wait = error.cause, error.status, error.retry_after
                if status and 400 <= status < 500 and status not in _WORTH_RETRYING:
                    raise ModelRefused(
                        cause, status in _BAD_SETUP or bool(_NO_SUCH_MODEL.search(cause))
                    ) from None
                failures += 1
                if failures >= self.settings.attempts:
                    raise ModelFailed(f"{cause} (after {requests} requests)") from None
                backoff = FIRST_BACKOFF * 2 ** (failures - 1)
                if status == _RATE_LIMITED:
                    wait = min(4 * backoff if asked_wait is None else asked_wait, LONGEST_WAIT)
                    self._resume_at = max(self._resume_at, time.monotonic() + wait)
                    await asyncio.sleep(wait)
                    # While other calls get through, this is a queue and not an outage.
                    failures -= self._answers > answers_before
                else:
                    wait = backoff * random.uniform(1, 1.5) if asked_wait is None else asked_wait
                    await asyncio.sleep(min(wait, LONGEST_WAIT))
            else:
                self._answers += 1
                return call if requests == 1 else replace(call, attempts=requests)

    @contextmanager
    def _counted_in_flight(self) -> Iterator[None]:
        self.in_flight += 1
        try:
            yield
        finally:
            self.in_flight -= 1

    async def _request(self, messages: Messages) -> Any:
        _COST_WANTED.set(self.settings.input_price is None and self.price(1, 1) is not None)
        # litellm's timeout restarts with each byte, and its own retries differ by provider.
        async with asyncio.timeout(self.settings.timeout):
            response = await _litellm().acompletion(
                model=self.settings.model,
                messages=messages,
                api_base=self.settings.api_base,
                api_key=self._key,
                timeout=self.settings.timeout + 1,
                num_retries=0,
                max_retries=0,
                drop_params=True,
                **self.settings.wanted(),
            )
        if not response.choices:
            raise _EmptyResponse("the response held no choices")
        if _finish_reason(response.choices[0]) == "error":
            raise _EmptyResponse("the provider broke off its reply with an error")
        return response

    def _call(self, response: Any, latency: float) -> Call:
        choice, usage = response.choices[0], getattr(response, "usage", None)
        # Missing usage arrives as zeros, and no real prompt has no tokens.
        counted = usage if usage and usage.prompt_tokens else None
        reasoning = getattr(choice.message, "reasoning_content", None)
        return Call(
            role=self.role,
            model=self.settings.model,
            settings=self._sent,
            reply=redacted(choice.message.content or "", self._secrets),
            reasoning=redacted(reasoning, self._secrets) if reasoning else None,
            finish_reason=_finish_reason(choice),
            prompt_tokens=counted and counted.prompt_tokens,
            completion_tokens=counted and counted.completion_tokens,
            cost=self._cost(counted, response),
            latency=round(latency, 4),
            attempts=1,
        )

    def _cost(self, usage: Any, response: Any) -> float | None:
        if usage:
            return self.price(usage.prompt_tokens, usage.completion_tokens, response)
        return 0.0 if self.price(1, 1) == 0 else None

    def _describe(self, error: Exception) -> str:
        if isinstance(error, TimeoutError):
            return f"no answer within {self.settings.timeout:g} s"
        return shorten(redacted(str(error), self._secrets).removeprefix("litellm."), 300)

    def _find_provider(self) -> tuple[str, str]:
        try:
            name, provider, *_ = _litellm().get_llm_provider(
                self.settings.model, api_base=self.settings.api_base
            )
        except Exception:
            raise BadInput(
                f"'{shorten(self.settings.model, 80)}' is neither built in nor a model that litellm knows: "
                "write PROVIDER/MODEL, such as openai/gpt-4o-mini"
            ) from None
        return name, provider

    def check_key(self) -> "Model":
        """Raises `BadInput` now, and not at the first request, if a key is needed and missing."""
        _ = self._key
        return self

    @cached_property
    def _key(self) -> str | None:
        """The key to pass, or None to let litellm read the provider's usual variable."""
        if variable := self.settings.api_key_env:
            if not os.environ.get(variable):
                raise BadInput(f"{self.settings.model}: the variable named by api_key_env is not set")
            return os.environ[variable]
        missing = _litellm().validate_environment(self.settings.model)["missing_keys"]
        keys = [name for name in missing if name.endswith("_API_KEY")]
        if keys and not self.settings.api_base:
            raise BadInput(f"{self.settings.model} needs a key: set {' or '.join(keys)}")
        # A local server wants no key, but the client library won't send a request without one.
        return _LOCAL_KEY if keys else None

    def _parameters_sent(self) -> dict[str, Any]:
        """litellm renames parameters, and silently drops those that a model refuses."""
        try:
            sent = _litellm().utils.get_optional_params(
                model=self._name,
                custom_llm_provider=self._provider,
                drop_params=True,
                **self.settings.wanted(),
            )
        except Exception as error:
            raise BadInput(f"{self.settings.model}: {self._describe(error)}") from None
        return {
            name: value
            for name, value in sent.items()
            if value != {} and name not in ("stream", "max_retries")
        }


def _finish_reason(choice: Any) -> str | None:
    """litellm turns the reason `error` into `stop`."""
    native = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    return "error" if native == "error" else choice.finish_reason


def _retry_after(error: Exception) -> float | None:
    header = (getattr(error, "litellm_response_headers", None) or {}).get("retry-after", "")
    try:
        seconds = float(header)
    except ValueError:
        date = email.utils.parsedate_tz(header)
        seconds = email.utils.mktime_tz(date) - time.time() if date else -1
    return seconds if seconds >= 0 else None
