"""Reads a choice of phrase, from a typed line or from a model's reply."""

import re

from middleham.errors import BadInput
from middleham.replies import ParsedReply, find_object, without_thinking
from middleham.text import printable
from world.lines.text import ADVICE

PASSED = 0
_LABEL = r"(?:(?:phrase|option|number)\W{0,3})?"
_TYPED = re.compile(
    rf"(?:(?:choose|pick|play|answer)[\s:]*)?{_LABEL}[#(<\"']?([1-4])[)>.!\"']*", re.IGNORECASE
)
# One number: not the start of a longer one, or of a list of them.
_ONE = r"([1-4])(?![0-9]|\.[0-9]|\W{0,3}(?:,|/|or|and)\W{0,3}(?:choose |phrase )?[1-4]\b)"
_CHOSEN = re.compile(rf"(?<![1-4] or )(?<![1-4], )\bchoose\W{{0,6}}{_LABEL}{_ONE}", re.IGNORECASE)
_STATED = re.compile(rf"(?:\b(?:answer|choice|pick)(?:\W+is)?|\\boxed)\W{{0,8}}{_LABEL}{_ONE}", re.IGNORECASE)
_ALONE = re.compile(rf"\W*{_LABEL}([1-4])\W*(?:came next\W*)?", re.IGNORECASE)
_KEYS = ("choose", "answer", "choice", "phrase", "command")
_LAST_LINES, _LONGEST_LINE = 60, 500


def typed_choice(line: str) -> int:
    if line.strip().lower() == "pass":
        return PASSED
    if match := _TYPED.fullmatch(line.strip()):
        return int(match[1])
    raise BadInput(f"That is not one of the phrases. {ADVICE}")


def parse_lines_reply(reply: str, cut_off: bool = False) -> ParsedReply:
    """Its last word on the matter. A reply that names no one phrase is a pass, which is a wrong answer."""
    answer = without_thinking(reply)
    if answer.lower() == "pass":
        return ParsedReply("pass")
    lines = [line[-_LONGEST_LINE:] for line in printable(answer).split("\n")[: -1 if cut_off else None]]
    lines = [line for line in lines if line.strip("` ")][-_LAST_LINES:]
    for key in _KEYS:
        if (found := find_object(answer, key)) and (match := _TYPED.fullmatch(str(found[key]).strip())):
            return ParsedReply(f"choose {match[1]}")
    # "Phrase 2" further up, or before a cut or a colon, is only a heading.
    if lines and not cut_off and ":" not in lines[-1] and (alone := _ALONE.fullmatch(lines[-1])):
        return ParsedReply(f"choose {alone[1]}")
    for line in reversed(lines):
        if named := _CHOSEN.findall(line) or _STATED.findall(line):
            return ParsedReply(f"choose {named[-1]}")
    return ParsedReply("pass", "cut_off" if cut_off else "no_command" if answer else "empty")
