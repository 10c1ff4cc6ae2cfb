"""Reads what Inspect got from a model as a record's call, with the meanings that `bench` gives."""

import json

from inspect_ai.model import ContentText, ModelOutput

from middleham.keys import redacted
from middleham.records import Entry


def is_overflow(output: ModelOutput) -> bool:
    """Inspect turns the error for too long a prompt into a reply, which has no usage."""
    return not output.empty and output.stop_reason == "model_length" and output.usage is None


def call_entry(model: str, output: ModelOutput, latency: float, keys: list[str]) -> Entry:
    usage = output.usage
    cached = ((usage.input_tokens_cache_read or 0) + (usage.input_tokens_cache_write or 0)) if usage else 0
    return {
        "role": "player",
        "model": model,
        "settings": {},
        "reply": redacted(output.completion, keys),
        "reasoning": None,
        "finish_reason": None if output.empty else output.stop_reason,
        "prompt_tokens": usage and usage.input_tokens + cached,
        "completion_tokens": usage and usage.output_tokens,
        "cost": usage and usage.total_cost,
        "latency": round(latency, 4),
        "attempts": 1,
    } | _in_place_of_a_move(model, output, keys)


def _in_place_of_a_move(model: str, output: ModelOutput, keys: list[str]) -> Entry:
    if output.empty:
        return {"failure": "the response held no choices"}
    if output.stop_reason == "unknown":
        return {"failure": "the reply ended for a reason that Inspect doesn't know"}
    message, is_filtered = output.message, output.stop_reason == "content_filter"
    fields: Entry = {}
    declined = any(isinstance(part, ContentText) and part.refusal for part in message.content)
    # With no usage, the text is that of the provider's error.
    if declined or (is_filtered and output.usage is None):
        fields |= {"reply": "", "refusal": redacted(output.completion, keys)}
    # Inspect calls Claude's `refusal` a filter.
    if is_filtered and output.usage and model.startswith("anthropic/"):
        fields["native_finish_reason"] = "refusal"
    if message.tool_calls:
        fields["tool_calls"] = [
            {"name": redacted(call.function, keys), "arguments": redacted(json.dumps(call.arguments), keys)}
            for call in message.tool_calls
        ]
    return fields
