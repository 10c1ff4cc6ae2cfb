"""What the chat environment takes and gives: a model's reply, and a step."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from middleham.errors import BadInput
from middleham.prompts import Messages
from middleham.records import Entry, Record


@dataclass(frozen=True, slots=True)
class Step:
    """`messages` and `tools` are the next request. Once the episode is `done`, there is none.

    `line` is what the last reply was played as, and `failure` says why, if it held no move.
    `text` is what the game said, and `view` the `episode` of its state.
    `scores` and `record` come at the end. `success` is among the scores.
    """

    messages: Messages
    tools: list[Entry] | None
    reward: float
    done: bool
    text: str
    view: Entry
    line: str | None = None
    failure: str | None = None
    scores: dict[str, float] | None = None
    record: Record | None = field(default=None, repr=False)


def call_of(reply: Any, cut_off: bool) -> Entry:
    """A reply's text, or an assistant's message in OpenAI's shape, as a record's call."""
    message: Any = {"content": reply} if isinstance(reply, str) else reply
    # The objects of OpenAI's client and of litellm.
    message = message.model_dump() if hasattr(message, "model_dump") else message
    if not (isinstance(message, Mapping) and message.keys() & {"content", "tool_calls", "refusal"}):
        raise BadInput(f"a reply is its text, or an assistant's message, and not {reply!r:.60}")
    try:
        content = message.get("content") or ""
        parts: Any = [{"text": content}] if isinstance(content, str) else content
        text = "".join(part.get("text", "") for part in parts)
        tool_calls = [_tool_call(one.get("function", one)) for one in message.get("tool_calls") or ()]
    except (AttributeError, LookupError, TypeError, ValueError):
        raise BadInput(
            "the reply's content or tool_calls are not in the shape of OpenAI's messages"
        ) from None
    more = {"tool_calls": tool_calls, "refusal": str(message.get("refusal") or "")}
    call = {"reply": text, "finish_reason": "length" if cut_off else "stop"}
    return call | {name: value for name, value in more.items() if value}


def _tool_call(function: Mapping[str, Any]) -> Entry:
    # Hugging Face's chat templates hold the arguments as a table.
    arguments = function["arguments"]
    return {
        "name": str(function["name"]),
        "arguments": arguments if isinstance(arguments, str) else json.dumps(arguments),
    }
