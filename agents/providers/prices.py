"""What a request used, and what that costs."""

import re
from dataclasses import astuple, dataclass
from typing import Any, Self

from agents.model_settings import ModelSettings
from agents.providers.route import Route

# Anthropic's rule, as multiples of the input price.
CACHE_READ, CACHE_WRITE = 0.1, 1.25
_LISTED = (
    "input_cost_per_token",
    "output_cost_per_token",
    "cache_read_input_token_cost",
    "cache_creation_input_token_cost",
)
_TIER = re.compile(rf"({'|'.join(_LISTED)})_above_(\d+)k_tokens")


@dataclass(frozen=True, slots=True)
class Usage:
    """Tokens. `cached` and `written` are parts of `prompt`, and `reasoning` is part of `completion`.

    `unlisted` is thinking that the provider showed only in its total. `cost` is the provider's own figure.
    """

    prompt: int
    completion: int
    cached: int = 0
    written: int = 0
    reasoning: int = 0
    unlisted: int = 0
    cost: float | None = None

    @classmethod
    def read(cls, usage: Any) -> Self | None:
        """From OpenAI's shape. Missing usage may arrive as zeros, and no real prompt has no tokens."""
        if not (prompt := _count(usage, "prompt_tokens")):
            return None
        completion = _count(usage, "completion_tokens")
        unlisted = max(_count(usage, "total_tokens") - prompt - completion, 0)
        details = _part(usage, "prompt_tokens_details")
        cached = min(_count(details, "cached_tokens"), prompt)
        written = min(_count(details, "cache_write_tokens"), prompt - cached)
        reasoning = _count(_part(usage, "completion_tokens_details"), "reasoning_tokens") or unlisted
        cost = _amount(usage, "cost")
        # With the user's own key behind it, OpenRouter's `cost` is only its fee.
        if cost is not None and _part(usage, "is_byok"):
            cost += _amount(_part(usage, "cost_details"), "upstream_inference_cost") or 0
        return cls(prompt, completion + unlisted, cached, written, reasoning, unlisted, cost)


@dataclass(frozen=True, slots=True)
class Prices:
    """US dollars for a million tokens."""

    input: float
    output: float
    cached: float
    written: float

    @classmethod
    def find(cls, settings: ModelSettings, route: Route) -> Self | None:
        """The plan's, or else those on litellm's list."""
        prices = [settings.input_price, settings.output_price]
        prices += [settings.cached_input_price, settings.cache_write_price]
        if settings.input_price is None:
            prices = [(price := _amount(route.listed, name)) and price * 1e6 for name in _LISTED]
        full, output, cached, written = prices
        if full is None or output is None:
            return None
        read, write = (CACHE_READ, CACHE_WRITE) if route.needs_cache_marks else (1, 1)
        return cls(
            full,
            output,
            full * read if cached is None else cached,
            full * write if written is None else written,
        )

    def for_length(self, prompt_tokens: int, route: Route) -> Self:
        """With the higher prices that litellm lists for a prompt so long."""
        prices = list(astuple(self))
        for name in route.listed:
            tier = _TIER.fullmatch(name)
            if tier and prompt_tokens > int(tier[2]) * 1000:
                place = _LISTED.index(tier[1])
                prices[place] = max(prices[place], (_amount(route.listed, name) or 0) * 1e6)
        return type(self)(*prices)

    def of(self, usage: Usage) -> float:
        uncached = usage.prompt - usage.cached - usage.written
        prompt = uncached * self.input + usage.cached * self.cached + usage.written * self.written
        return (prompt + usage.completion * self.output) / 1e6


def _part(whole: Any, name: str) -> Any:
    return whole.get(name) if isinstance(whole, dict) else getattr(whole, name, None)


def _amount(whole: Any, name: str) -> float | None:
    value = _part(whole, name)
    return value if type(value) in (int, float) and 0 <= value < 1e12 else None


def _count(whole: Any, name: str) -> int:
    return int(_amount(whole, name) or 0)
