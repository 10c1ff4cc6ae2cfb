"""Puts a request in Inspect's terms, and reads its answer as a record's call, as `bench` would."""

import json

from inspect_ai.model import (
    ChatMessage,
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageTool,
    ChatMessageUser,
    ContentText,
    ModelOutput,
)
from inspect_ai.tool import ToolCall, ToolInfo

from middleham.keys import redacted
from middleham.play_tool import TOOL_NAME
from middleham.prompts import Messages
from middleham.records import Entry


def chat_messages(request: Messages) -> list[ChatMessage]:
    return list(map(_message, request))


def _message(message: Entry) -> ChatMessage:
    content = message["content"]
    match message["role"]:
        case "system":
            return ChatMessageSystem(content=content)
        case "user":
            return ChatMessageUser(content=content)
        case "tool":
            return ChatMessageTool(content=content, tool_call_id=message["tool_call_id"], function=TOOL_NAME)
    tool_calls = [
        ToolCall(call["id"], TOOL_NAME, json.loads(call["function"]["arguments"], strict=False))
        for call in message.get("tool_calls", ())
    ]
    return ChatMessageAssistant(content=content, tool_calls=tool_calls or None)


def tool_infos(tools: list[Entry] | None) -> list[ToolInfo]:
    return [ToolInfo.model_validate(tool["function"]) for tool in tools or ()]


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
