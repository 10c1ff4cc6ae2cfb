"""Reads a provider's answer, from litellm's response and from the body, of which litellm drops a part."""

import json
from contextlib import suppress
from typing import Any

from agents.providers.library import litellm
from middleham.keys import redacted
from middleham.text import shorten

# litellm calls every reason that it doesn't know `stop`. Only these are known to mean a whole reply.
_FINISHED = {"stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete"}
# These are failures even under a router's `stop`, or litellm's `content_filter`.
_BROKEN_OFF = {"error", "abort", "insufficient_system_resource", "other"}


class RawBody:
    """litellm's `logger_fn`, which is shown the provider's body before it is read."""

    def __init__(self) -> None:
        self._text = ""

    def __call__(self, details: dict[str, Any]) -> None:
        if isinstance(text := details.get("original_response"), str):
            self._text = text

    def read(self) -> dict[str, Any]:
        return json_object(self._text)


def json_object(text: str) -> dict[str, Any]:
    """Empty for anything else."""
    with suppress(ValueError, RecursionError):
        if isinstance(found := json.loads(text), dict):
            return found
    return {}


def with_parts_joined(body: dict[str, Any]) -> Any:
    """The response for a body whose `content` is a list of parts, which litellm can't read. Else None."""
    with suppress(LookupError, TypeError, ValueError, AttributeError):
        choice = body["choices"][0]
        if isinstance(parts := choice["message"]["content"], list) and not body.get("error"):
            joined = {
                field: _text_of(parts, kind)
                for field, kind in (
                    ("content", "text"),
                    ("reasoning_content", "thinking"),
                    ("refusal", "refusal"),
                )
            }
            message = choice["message"] | {field: text or None for field, text in joined.items()}
            return litellm().ModelResponse(choices=[choice | {"message": message}], usage=body.get("usage"))
    return None


def _text_of(parts: Any, kind: str) -> str:
    if isinstance(parts, str):
        return parts
    return "".join(_text_of(part[kind], "text") for part in parts if part["type"] == kind)


def native_finish_reason(choice: Any, body: dict[str, Any]) -> str | None:
    """Why the reply ended, in the provider's word."""
    first: Any = next(iter(body.get("choices") or body.get("candidates") or ()), body)
    kept = (getattr(choice, "provider_specific_fields", None) or {}).get("native_finish_reason")
    names = ("finish_reason", "finishReason", "stop_reason", "stopReason", "done_reason")
    # vLLM's `stop_reason`, in a choice, is the token that it stopped at.
    reason = next((first[name] for name in names[: 5 if first is body else 2] if first.get(name)), None)
    if kept and (not reason or str(kept).lower() in _BROKEN_OFF):
        reason = kept
    return shorten(str(reason), 80) if reason else None


def was_broken_off(finish_reason: str, native: str | None) -> bool:
    word = (native or "stop").lower()
    return word in _BROKEN_OFF or (finish_reason == "stop" and word not in _FINISHED)


def said(choice: Any, secrets: list[str]) -> dict[str, Any]:
    """The fields of a `Call` that hold the model's words, with no key in them."""
    message = choice.message
    tools = [getattr(call, "function", None) for call in message.tool_calls or ()] or [message.function_call]
    words = {
        "reply": message.content or "",
        "reasoning": getattr(message, "reasoning_content", None) or None,
        "refusal": getattr(message, "refusal", None) or None,
        "tool_calls": [{"name": tool.name, "arguments": tool.arguments} for tool in tools if tool] or None,
    }
    hidden: dict[str, Any] = without_secrets(words, secrets)
    # Tokens would spell out a key that the text has had hidden.
    return hidden | {"logprobs": _logprobs(choice) if hidden == words else None}


def without_secrets(value: Any, secrets: list[str]) -> Any:
    if isinstance(value, dict):
        return {name: without_secrets(item, secrets) for name, item in value.items()}
    if isinstance(value, list):
        return [without_secrets(item, secrets) for item in value]
    return redacted(value, secrets) if isinstance(value, str) else value


def _logprobs(choice: Any) -> list[dict[str, Any]] | None:
    tokens = getattr(getattr(choice, "logprobs", None), "content", None) or ()
    return [
        {"token": token.token, "logprob": token.logprob}
        | ({"top": [[top.token, top.logprob] for top in token.top_logprobs]} if token.top_logprobs else {})
        for token in tokens
    ] or None
