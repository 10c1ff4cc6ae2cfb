"""The question that a listener asks back about a doubtful line, and the short answers to it."""

import re
from typing import NamedTuple

from middleham.errors import BadInput
from middleham.speech import Act, Context
from middleham.text import folded_words
from world.speech.decisions import Decision
from world.speech.forms import exact_line

_YES = re.compile(r"(y|yes|yeah|yep|yup|aye|ok|okay|sure|right|correct|exactly)( please| that( one)?)?")
_NO = re.compile(r"(no|nope|nay)( (sorry|not that))?")
_NEITHER = re.compile(r"0|(no )?(neither|none)( of (them|those|these))?|never ?mind|cancel|forget it")
_NUMBER = re.compile(r"(?:number |option )?(\d{1,2})|(?:the )?(first|second|third|fourth)(?: one)?")
_ORDINALS = ("first", "second", "third", "fourth")


class Answer(NamedTuple):
    """The reading that was meant, or None if it was none of them."""

    act: Act | None


def asking_back(decision: Decision, context: Context, called: str) -> str:
    lines = [f'{called} asks, "How do you mean?"']
    lines += (f"  {number}. {exact_line(act, context)}" for number, act in enumerate(decision.offered, 1))
    answers = "a number or neither" if decision.offered[1:] else "yes or no"
    lines.append(f"Type {answers}, or say it another way. No turn was spent.")
    if decision.acts:
        rest = "; ".join(exact_line(act, context) for act in decision.acts)
        lines.append(f"The rest was clear, and comes with your next move: {rest}.")
    return "\n".join(lines)


def is_number(line: str) -> bool:
    return line.strip(" .)").isdecimal() and len(line) < 5


def answer_to(decision: Decision, line: str) -> Answer | None:
    """None for a line that is new speech."""
    said, offered = " ".join(folded_words(line)), decision.offered
    if number := _NUMBER.fullmatch(said.removeprefix("0") or "none"):
        place = int(number[1]) if number[1] else _ORDINALS.index(number[2]) + 1
        if not 0 < place <= len(offered):
            raise _ask_for_number(decision)
        return Answer(offered[place - 1])
    if _NEITHER.fullmatch(said):
        return Answer(None)
    if _NO.fullmatch(said):
        # To "Do you mean to decline?" a no could be either, and declining is the one that costs.
        return Answer(Act("decline") if offered[1:] and Act("decline") in offered else None)
    if not _YES.fullmatch(said):
        return None
    if offered[1:] and Act("agree") not in offered:
        raise _ask_for_number(decision)
    return Answer(Act("agree") if offered[1:] else offered[0])


def _ask_for_number(decision: Decision) -> BadInput:
    count = len(decision.offered)
    return BadInput(f"Type a number from 1 to {count}, or neither." if count > 1 else "Type yes or no.")
