"""Reads a yes or a no. A yes may bind the speaker, so it is plain only if nothing qualifies it."""

import re

from agents.speech_judge.parts import Line, Part, is_negated
from middleham.speech import Act, Reading

_AGREE, _DECLINE = Act("agree"), Act("decline")
_PLAIN, _POSSIBLE = 0.8, 0.15
_NOD = re.compile(r"yes|ok|all right|alright|very well|fine|sure|of course|exactly|i (would|do|am|have|did)")
_ASSENT = re.compile(
    r"^(yes|ok|sure|of course|i (accept|will do|would be (glad|happy|delighted|honoured)))\b"
)
_CONDITION = re.compile(r"\b(if|unless|provided|only|depends|first|maybe|perhaps|might|but)\b")
_POLITE_IF = re.compile(r"\bif (i can|you (like|wish|want|please)|(it|that) (helps|will help))\b")
_UNDECIDED = re.compile(
    r"\b(think (about|it over)|not sure|not yet|before i|but first|depends|kidding|joking)\b"
)
_DOUBT = re.compile(r"n't\b|\b(no|not|cannot|cant|wont|never|but|if)\b")
_FUTURE = re.compile(r"\b(shall|i will)\b")
_HEARD_ONLY = re.compile(r"^(i (have heard|know|see|understand|noticed)|that is (a shame|a pity|true))\b")


def read_answer(line: Line, part: Part, role: str, roles: list[str]) -> Reading | None:
    if not line.context.asked:
        return _unasked(line, part, role, roles)
    if role == "no":
        if any(one.share("yes", "promise") > _PLAIN for one in line.parts):
            return Reading((_DECLINE, _AGREE), "unsure")
        return Reading((_DECLINE,), "plain" if part.share("no", "withdraw") >= _PLAIN else "likely")
    # With nothing asked, "happy to help" only answers thanks.
    share = part.share("yes", "promise", "offer") + (part.set_kind == "ack")
    if "no" in roles or (share < 0.6 and roles[1:]):
        return None
    is_assent = share >= _PLAIN or (share >= 0.5 and part.has(_ASSENT) and not is_negated(part.clause.text))
    if is_assent and (part.set_kind or part.is_cued("yes")) and not _is_qualified(line, part, roles):
        return Reading((_AGREE,), "plain")
    return Reading((_AGREE, _DECLINE), "likely")


def possible_answer(line: Line) -> list[Reading]:
    """For a line that was to answer a question, and seems to do nothing."""
    yes = max(
        (part.share("yes", "promise") + 0.2 * part.has(_FUTURE) * (not part.set_kind) for part in line.parts),
        default=0,
    )
    no = max((part.odds["no"] + 0.2 * (part.set_kind == "apologise") for part in line.parts), default=0)
    likely = (_AGREE, _DECLINE) if yes > no else (_DECLINE, _AGREE)
    return [Reading(likely, "unsure")] if max(yes, no) > _POSSIBLE else []


def _is_qualified(line: Line, part: Part, roles: list[str]) -> bool:
    if (line.is_cut and _DOUBT.search(line.text)) or _CONDITION.search(
        _POLITE_IF.sub("", part.clause.sentence)
    ):
        return True
    if _UNDECIDED.search(line.text) or any(
        (one.odds["no"] > 0.25 and is_negated(one.clause.text)) for one in line.parts
    ):
        return True
    if roles.count("yes") > 1 or not _NOD.fullmatch(part.clause.text):
        return False
    # In "Okay, what is it worth?" and "Yes, that's a shame" the speaker has only heard.
    others = {"sympathise", "farewell", *(["ask", "more"] if part.clause.text != "yes" else [])}
    return not others.isdisjoint(roles) or any(one.has(_HEARD_ONLY) for one in line.parts)


def _unasked(line: Line, part: Part, role: str, roles: list[str]) -> Reading | None:
    """With no answer awaited, a yes or no beside anything else is only a manner of speaking."""
    is_alone = set(roles) <= {"yes", "no", "ack", "apologise", "thank"} and part.odds[role] >= 0.5
    if role == "yes":
        is_willing = line.follows_a_question and {"no", "ask", "more", "locate"}.isdisjoint(roles)
        return Reading((_AGREE,), "likely") if is_willing or (is_alone and "thank" not in roles) else None
    if "yes" in roles or ("apologise" in roles and line.index.of_kind("deed")):
        return None
    is_refusal = part.odds[role] >= _PLAIN and "promise" in part.clause.words
    return Reading((_DECLINE,), "likely") if is_alone or is_refusal else None
