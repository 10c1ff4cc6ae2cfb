"""Reads what a model sent as exactly one line to type."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice
from typing import Any

from middleham.actions import CLASSIC_VERBS, Action
from middleham.text import one_line, printable
from middleham.wire import MAX_LINE

_THINKING = re.compile(r"<(think|thinking|reasoning)>.*?(</\1>|\Z)", re.DOTALL | re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_DECORATION = re.compile(r"^[\s>*`-]*((command|action|move|answer)\**\s*:[\s*`]*)?", re.IGNORECASE)
_MOST_OBJECTS = 200
# The finish reasons of a reply that was cut off: litellm's, and Inspect's.
CUT_OFF = ("length", "max_tokens", "model_length")
# The failure of a model whose lines spent no turn too often.
NO_TURN = "no_turn"


@dataclass(frozen=True, slots=True)
class ParsedReply:
    """`failure` is `empty`, `cut_off`, `no_command` or `too_long` where `line` is only the fallback."""

    line: str
    failure: str | None = None


def parse_reply(reply: str, cut_off: bool = False, verbs: Collection[str] = CLASSIC_VERBS) -> ParsedReply:
    """A JSON command, else a plain line that starts with one of the verbs, else `look`."""
    answer = without_thinking(reply)
    command = find_object(answer, "command")
    line = _command_line(command, verbs) if command else _plain_line(answer, cut_off, verbs)
    return _or_fallback(line, "look", answer, cut_off)


def parse_line_reply(reply: str, cut_off: bool, verbs: Collection[str], fallback: str) -> ParsedReply:
    """A plain line that starts with one of the verbs, else the fallback. A semicolon may join acts."""
    answer, first_words = without_thinking(reply), [*verbs, *(f"{verb};" for verb in verbs)]
    return _or_fallback(_plain_line(answer, cut_off, first_words), fallback, answer, cut_off)


def _or_fallback(line: str | None, fallback: str, answer: str, cut_off: bool) -> ParsedReply:
    if line is None:
        return ParsedReply(fallback, "cut_off" if cut_off else "no_command" if answer else "empty")
    return ParsedReply(fallback, "too_long") if len(line) > MAX_LINE else ParsedReply(line)


def without_thinking(reply: str) -> str:
    # Some chat templates open the tag themselves, so that only its end is in the reply.
    return _THINKING.sub("", reply).rpartition("</think>")[2].strip()


def find_object(text: str, key: str) -> dict[str, Any] | None:
    """The JSON object with this key: the one that opens the text, else the last, after any reasoning."""
    decoder = json.JSONDecoder(strict=False)
    found, searched_to = None, 0
    for start in islice(_OBJECT_START.finditer(text), _MOST_OBJECTS):
        if start.start() < searched_to:
            continue
        try:
            candidate, end = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            continue
        if key in candidate:
            found, searched_to = candidate, end
            if text[: start.start()].strip("`[ \n\r\t").lower() in ("", "json"):
                break
    return found


def _command_line(command: dict[str, Any], verbs: Collection[str]) -> str | None:
    verb, args, message = command["command"], command.get("args"), command.get("message")
    if not isinstance(verb, str) or not verb.strip():
        return None
    # Small models write {"command": "go north"}.
    verb, *named = verb.split(maxsplit=1)
    if verb.lower() not in verbs:
        return None
    if named and not args and not message:
        return one_line(f"{verb} {named[0]}")
    listed = args if isinstance(args, list) else [args]
    names = [str(arg) for arg in listed if isinstance(arg, str | int | float)] or named
    said = message if isinstance(message, str) else ""
    if verb.lower() != "say":
        return Action.from_protocol(verb.lower(), names, said).line()
    if names and said.strip():
        return Action.from_protocol("talk", names, said).line()
    return one_line(f"say {said.strip() or ' '.join(names)}").strip()


def _plain_line(answer: str, cut_off: bool, verbs: Collection[str]) -> str | None:
    lines = printable(answer).split("\n")
    if cut_off:
        lines.pop()
    candidates = [_DECORATION.sub("", line).rstrip("`* ") for line in lines if not line.startswith("```")]
    # A reply that opens with a command means that one; otherwise the command follows its reasons.
    for line in (*candidates[:1], *reversed(candidates[1:])):
        if line.partition(" ")[0].rstrip(".").lower() in verbs:
            return line if line.lower().startswith(("talk ", "say ")) else line.rstrip(".")
    return None
