"""A model that can be asked. Every model call goes through here."""

import asyncio
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from agents.calls import Attempt, Call, ModelFailed, RequestFailed, report_failed_call
from agents.model_settings import ModelSettings
from agents.providers import answers
from agents.providers.failures import Failure
from agents.providers.library import COST_WANTED, close_connections, litellm
from agents.providers.prices import Prices, Usage
from agents.providers.prompt_cache import CacheMarker
from agents.providers.route import Route
from agents.providers.set_up import PROVIDER, set_up_requests_in_this_loop
from middleham.prompts import Messages
from middleham.text import shorten

__all__ = ["Model", "close_connections", "most_tokens", "prompt_bytes", "set_up_requests_in_this_loop"]

FIRST_BACKOFF = 0.5
LONGEST_WAIT = 120.0
BYTES_A_TOKEN = 4
# What a chat template may add to each message.
TEMPLATE_TOKENS = 32
_RATE_LIMITED = 429


def prompt_bytes(messages: Messages) -> int:
    texts = (message["content"] + str(message.get("tool_calls", "")) for message in messages)
    return sum(len(text.encode(errors="replace")) for text in texts)


def most_tokens(messages: Messages) -> int:
    """No tokenizer makes more than a token of a byte."""
    return prompt_bytes(messages) + TEMPLATE_TOKENS * len(messages)


class Model:
    """One model, shared by all who call it, so that its rate limit slows all of them and nobody else."""

    def __init__(self, settings: ModelSettings, role: str) -> None:
        self.settings = settings
        self.role = role
        self.before_request: Callable[[], None] = lambda: None
        self.in_flight = 0
        self._route = Route(settings)
        self._prices = Prices.find(settings, self._route)
        self._marker = CacheMarker() if self._route.needs_cache_marks else None
        self._last_token_price: float | None = None
        self._resume_at = 0.0
        self._answers = 0

    def check_key(self) -> "Model":
        """Raises `BadInput` now, and not at the first request, if a key is needed and missing."""
        _ = self._route.arguments
        return self

    @property
    def is_priced(self) -> bool:
        """Whether a call's cost will be known, from a price or from the provider's own figure."""
        return self._prices is not None or self._route.reports_cost

    @property
    def reply_limit(self) -> int:
        """The most tokens of a reply, with its thinking."""
        return self._route.reply_limit

    @property
    def is_free(self) -> bool:
        return self.price(1, 1) == 0

    def price(
        self, prompt_tokens: int, completion_tokens: int, cached: int = 0, written: int = 0
    ) -> float | None:
        """What a call costs, or None if that is unknown. `cached` and `written` are parts of the prompt."""
        usage = Usage(prompt_tokens, completion_tokens, cached, written)
        return self._prices.of(usage) if self._prices else None

    def most_price(self, messages: Messages) -> float | None:
        """A bound on one request's cost: a token for each byte, none read from a cache, the longest reply."""
        return self.most_price_for(most_tokens(messages))

    def most_price_for(self, prompt_tokens: int) -> float | None:
        """As `most_price`, for a prompt of at most so many tokens."""
        if self._prices is None:
            return None
        is_planned = self.settings.input_price is not None
        prices = self._prices if is_planned else self._prices.for_length(prompt_tokens, self._route)
        return max(
            prices.of(Usage(prompt_tokens, self.reply_limit, written=written))
            for written in (0, prompt_tokens)
        )

    async def ask(self, messages: Messages) -> Call:
        return await self.persist(partial(self.attempt, messages))

    async def attempt(self, messages: Messages) -> Call:
        """Sends one request. One that is cancelled on its way is reported as a failed call."""
        self._check_length(messages)
        started, raw = time.monotonic(), answers.RawBody()
        try:
            response = await self._request(messages, raw)
        except asyncio.CancelledError:
            report_failed_call(self.lost_call(prompt_bytes(messages), "interrupted", started))
            raise
        except Exception as error:
            if (response := answers.with_parts_joined(raw.read())) is None:
                return self._filtered_or_raise(error, raw.read(), prompt_bytes(messages), started)
        body = raw.read()
        usage = Usage.read(getattr(response, "usage", None))
        problem, fields = self._read(response, body, usage)
        if problem:
            cause = self._route.describe(problem)
            lost = self.lost_call(prompt_bytes(messages), cause, started)
            billed = self._call(started, usage, response, failure=cause, **fields) if usage else lost
            raise RequestFailed(cause, billed=billed)
        self._learn_price(call := self._call(started, usage, response, **fields))
        return call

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
                report_failed_call(error.billed)
                if refusal := error.refusal():
                    raise refusal from None
                failures += 1
                if failures >= self.settings.attempts:
                    raise ModelFailed(f"{error.cause} (after {requests} requests)") from None
                backoff, asked_wait = FIRST_BACKOFF * 2 ** (failures - 1), error.retry_after
                if error.status == _RATE_LIMITED:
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
                # On a cluster, another process made the call.
                self._learn_price(call)
                return call if requests == 1 else replace(call, attempts=requests)

    def lost_call(self, size: int, cause: str, started: float) -> Call | None:
        """The estimate for a request of `size` bytes that may be billed unseen, if it could cost anything."""
        if self.is_free or not self.is_priced:
            return None
        return self._estimated(size, self._route.reply_limit, started, failure=cause)

    @contextmanager
    def _counted_in_flight(self) -> Iterator[None]:
        self.in_flight += 1
        try:
            yield
        finally:
            self.in_flight -= 1

    def _check_length(self, messages: Messages) -> None:
        route = self._route
        if route.context_limit is None:
            return
        if (needed := prompt_bytes(messages) // BYTES_A_TOKEN + route.reply_limit) > route.context_limit:
            problem = (
                f"the prompt and its reply may take {needed} tokens, and Ollama would cut them to "
                f"{route.context_limit}: raise provider_settings.num_ctx"
            )
            raise RequestFailed(route.describe(problem), kind="overflow")

    async def _request(self, messages: Messages, raw: answers.RawBody | None = None) -> Any:
        COST_WANTED.set(self.settings.input_price is None and bool(self.price(1, 1)))
        PROVIDER.set(self._route.provider)
        # litellm's timeout restarts with each byte.
        async with asyncio.timeout(self.settings.timeout):
            return await litellm().acompletion(
                messages=self._marker.marked(messages) if self._marker else self._route.suited(messages),
                timeout=self.settings.timeout + 1,
                logger_fn=raw,
                **self._route.arguments,
            )

    def _read(self, response: Any, body: dict[str, Any], usage: Usage | None) -> tuple[str, dict[str, Any]]:
        """What makes the response a failure, if anything, and its fields for a `Call`."""
        secrets, version = self._route.secrets, body.get("model") or body.get("modelVersion")
        fields: dict[str, Any] = {}
        if version and version != self._route.name:
            fields["answered_by"] = shorten(answers.without_secrets(str(version), secrets), 200)
        if not response.choices:
            return "the response held no choices", fields
        choice = response.choices[0]
        reason, native = choice.finish_reason, answers.native_finish_reason(choice, body)
        problem = ""
        if answers.was_broken_off(reason, native):
            reason, problem = "error", f"the provider broke off its reply, with the reason '{native}'"
        # litellm reports every reply from Ollama's older route as whole.
        elif self._route.provider == "ollama" and usage and usage.completion >= self._route.reply_limit:
            reason = "length"
        native = None if native == reason else answers.without_secrets(native, secrets)
        fields |= {"finish_reason": reason, "native_finish_reason": native}
        return problem, fields | answers.said(choice, secrets)

    def _filtered_or_raise(self, error: Exception, body: dict[str, Any], size: int, started: float) -> Call:
        """A filter that stops the prompt is an answer, as one that stops the reply is."""
        failure = Failure(error)
        late = f"no answer within {self.settings.timeout:g} s"
        cause = self._route.describe(late if isinstance(error, TimeoutError) else error) + failure.advice
        if failure.is_filter:
            return self._estimated(size, 0, started, finish_reason="content_filter", refusal=cause)
        billed = None
        if usage := Usage.read((body or failure.body).get("usage")):
            billed = self._call(started, usage, failure=cause)
        elif failure.may_have_run or (body and not failure.is_refusal):
            billed = self.lost_call(size, cause, started)
        raise RequestFailed(cause, failure.status, failure.retry_after, failure.kind, billed) from None

    def _call(self, started: float, usage: Usage | None = None, response: Any = None, **fields: Any) -> Call:
        blank: dict[str, Any] = {"reply": "", "reasoning": None, "finish_reason": None}
        return Call(
            role=self.role,
            model=self.settings.model,
            settings=self._route.sent,
            prompt_tokens=usage.prompt if usage else None,
            completion_tokens=usage.completion if usage else None,
            cached_tokens=(usage and usage.cached) or None,
            cache_write_tokens=(usage and usage.written) or None,
            reasoning_tokens=(usage and usage.reasoning) or None,
            cost=self._cost(usage, response),
            latency=round(time.monotonic() - started, 4),
            attempts=1,
            **blank | fields,
        )

    def _cost(self, usage: Usage | None, response: Any) -> float | None:
        if usage is None:
            return 0.0 if self.is_free else None
        is_planned = self.settings.input_price is not None
        if usage.cost is not None and (self._route.reports_cost or not is_planned):
            return float(usage.cost)
        if self._prices is None:
            return None
        # litellm's own figure knows tiers and surcharges, but not thinking that is only in the total.
        listed = getattr(response, "_hidden_params", {}).get("response_cost")
        return float(listed) if listed and not (is_planned or usage.unlisted) else self._prices.of(usage)

    def _estimated(self, size: int, reply_tokens: int, started: float, **fields: Any) -> Call:
        prompt_tokens = size // BYTES_A_TOKEN
        cost = self.price(prompt_tokens, reply_tokens)
        if cost is None and self._last_token_price is not None:
            cost = (prompt_tokens + reply_tokens) * self._last_token_price
        return replace(self._call(started, **fields), cost=cost, estimated=cost is not None)

    def _learn_price(self, call: Call) -> None:
        """For estimates, where the provider's own figures are the only price that there is."""
        if call.cost is not None and call.prompt_tokens:
            self._last_token_price = call.cost / (call.prompt_tokens + (call.completion_tokens or 0))
