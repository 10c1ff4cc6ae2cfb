"""The one tool of the mode `tools`, and the system prompts that ask for it."""

import json
from collections.abc import Sequence
from contextlib import suppress

from middleham.briefs import Brief
from middleham.records import Entry

TOOL_NAME = "play"
PLAY_TOOL: Entry = {
    "type": "function",
    "function": {
        "name": TOOL_NAME,
        "description": "Make your move in the game, and read what comes of it.",
        "parameters": {
            "type": "object",
            "properties": {"line": {"type": "string", "description": "The move, as one line."}},
            "required": ["line"],
        },
    },
}

_BY_TOOL = f"Make each move by calling the tool {TOOL_NAME} once, with that line. Nothing else is played."
# The released prompts of these styles describe a JSON object, so they are told again for typed lines.
_TYPED_PROMPTS = {
    "published": """\
You are playing a text adventure in the town of Middleham. Each turn you make exactly one move, as one line.

The verbs:
- look: describe the room
- go DIRECTION: one of the room's exits
- examine NAME: a person or an item
- take ITEM: one that lies in the room
- give ITEM to PERSON: an item that you carry, to someone in the room
- use ITEM: one that you carry
- talk PERSON "MESSAGE": speak to someone in the room{commands}

Write each name as it is listed. Every move spends a turn, even one that fails.
People remember how you treat them.""",
    "screen": """\
You are playing a text adventure about people. Each turn you make exactly one move, as one line.

The verbs:
- talk PERSON "MESSAGE": speak to someone in the room, one thing at a time
- go EXIT, or go PLACE or PERSON to take one step toward them
- look: describe the room
- examine NAME: a person or an item
- take ITEM, drop ITEM, use ITEM
- give ITEM to PERSON: an item that you carry, to someone in the room
- accuse PERSON with ITEM: name a culprit with the evidence that you carry. It ends the game
- wait: let a turn go by{commands}

Every move spends a turn, even one that fails. All that you need to know is in what people tell you.
They remember what you say and do, and they tell each other.""",
}
_TYPED_COMMANDS = {
    "say": "say MESSAGE: as talk",
    "journal": "journal: see your aim, your promises and what you have been told. It spends no turn",
    "inventory": "inventory: list what you carry. It spends no turn",
}


def tool_prompt(brief: Brief, commands: Sequence[str]) -> str:
    """`commands` are those that `free_commands` adds."""
    prompt = brief.prompting.system
    if typed := _TYPED_PROMPTS.get(brief.prompting.style):
        prompt = typed.format(commands="".join(f"\n- {_TYPED_COMMANDS[name]}" for name in commands))
    return f"{prompt}\n\n{_BY_TOOL}"


def lines_played(call: Entry) -> list[tuple[str, str]]:
    """The line and the raw arguments of each well-formed call of the tool in a model's reply."""
    found = []
    for tool_call in call.get("tool_calls") or ():
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            line = json.loads(tool_call["arguments"], strict=False)["line"]
            if tool_call["name"] == TOOL_NAME and isinstance(line, str):
                found.append((line, tool_call["arguments"]))
    return found


def tool_call_for(line: str) -> Entry:
    """As a record's call lists it."""
    return {"name": TOOL_NAME, "arguments": json.dumps({"line": line}, ensure_ascii=False)}
