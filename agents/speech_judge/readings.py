"""Turns each clause of a line into a reading."""

import re

from agents.speech_judge.answers import doubted_if_denied, read_answer
from agents.speech_judge.choices import read_choice
from agents.speech_judge.essentials import essentials
from agents.speech_judge.grave_acts import GRAVE, read_grave
from agents.speech_judge.kinds import ANSWERING
from agents.speech_judge.parts import ASKING, Line, Part
from agents.speech_judge.questions import read_question
from agents.speech_judge.roles import SEEKING_WORK, roles_of
from agents.speech_judge.subjects import Mention
from agents.speech_judge.whole_line import reconsidered
from middleham.speech import Act, Reading

_PLAIN, _LIKELY = 0.8, 0.7
_CONDOLING = re.compile(r"\bsorry (about|to hear|for (your?|the|his|her))\b")
_BESIDE_A_CHOICE = ("greet", "thank", "sympathise", "farewell")
_UNCLEAR = ("remark", "ack", "joke", "yes", "no", "promise", "apologise", *ANSWERING)
# The kinds of subject that an act may be about, the likeliest first.
_ABOUT = {"apologise": ("deed", "item"), "delay": ("item",), "request": ("person",)} | dict.fromkeys(
    ("praise", "sympathise", "remark"), ("topic", "item", "scenery", "place", "person")
)


def readings_of(line: Line) -> list[Reading]:
    roles = roles_of(line)
    is_unclear = all(role in _UNCLEAR for role in roles) and not all(part.set_kind for part in line.parts)
    choice = read_choice(line, is_expected=line.follows_a_question and is_unclear)
    found = []
    for part, role in zip(line.parts, roles, strict=True):
        is_apart = bool(choice and choice.certainty == "plain" and roles[1:] and part.clause.is_question)
        if choice and role not in _BESIDE_A_CHOICE and not (is_apart and part.mentions):
            found.append(choice)
        elif reading := _reading(line, part, role, roles):
            found.append(reading)
    if choice and choice not in found:
        found.append(choice)
    found = [doubted_if_denied(line, one) for one in reconsidered(line, roles, found)]
    return essentials(line, found) or [Reading((Act("remark"),), "likely")]


def _reading(line: Line, part: Part, role: str, roles: list[str]) -> Reading | None:
    if role in ASKING:
        return read_question(line, part, "locate" if role == "locate" else "ask")
    if role in ("yes", "no"):
        return read_answer(line, part, role, roles)
    if role in GRAVE:
        return read_grave(line, part, role)
    if role == "ack" or (role == "apologise" and _is_only_polite(line, part, roles)):
        return None
    if role == "apologise" and part.clause.words[-1] == "sorry" and _follows_a_story(line):
        return Reading((Act("sympathise"), Act("apologise")), "likely")
    if role == "apologise" and _is_a_condolence(line, part):
        return _other(line, part, "sympathise")
    if role == "offer" and line.context.asked and "no" not in roles:
        # "What can I do?" asks about the work that has just been offered.
        return read_question(line, part, "ask")
    return _other(line, part, "remark" if role in ANSWERING else role)


def _other(line: Line, part: Part, kind: str) -> Reading:
    named = [
        one.key for one in part.mentions if one.key != line.context.listener and _is_meant(line, part, one)
    ]
    act = Act(
        kind, next((key for some in _ABOUT.get(kind, ()) for key in named if line.kind_of(key) == some), None)
    )
    if (
        kind in ("offer", "order", "request", "delay")
        and part.odds[kind] < _LIKELY
        and not part.has(SEEKING_WORK)
    ):
        if part.clause.is_question and part.share(*ASKING) > 0.2:
            question = read_question(line, part, "ask").likely[0]
            if question.about not in (None, line.index.more):
                return Reading((act, question), "unsure")
        if kind in ("request", "delay"):
            return Reading((act, Act("remark")), "unsure")
    return Reading((act,), "plain" if part.odds[kind] >= _PLAIN and act.about is None else "likely")


def _is_meant(line: Line, part: Part, mention: Mention) -> bool:
    """A topic's other word may have another sense, as in "what a marvellous room"."""
    is_any_one = not {"a", "an"}.isdisjoint(part.clause.words[max(mention.start - 3, 0) : mention.start])
    is_loose = line.kind_of(mention.key) == "topic" and not mention.is_name and is_any_one
    return not (mention.is_partial or is_loose)


def _is_only_polite(line: Line, part: Part, roles: list[str]) -> bool:
    """As in "No, sorry"."""
    is_owed = bool(line.index.of_kind("deed")) and not line.context.asked
    beside = {"no", "withdraw", "sympathise", *ASKING}
    return len(part.clause.words) < 4 and not is_owed and not beside.isdisjoint(roles)


def _follows_a_story(line: Line) -> bool:
    """Whether a bare "I'm sorry" is for what the listener has told, with no wrong to be sorry for."""
    is_topic = line.kind_of(next(iter(line.mentioned), None)) == "topic"
    return is_topic and len(line.said) > 9 and not line.index.of_kind("deed")


def _is_a_condolence(line: Line, part: Part) -> bool:
    is_of_others = any(line.kind_of(one.key) in ("topic", "person") for one in part.mentions)
    is_owed = bool(line.index.of_kind("deed"))
    return part.has(_CONDOLING) and not is_owed and (is_of_others or _follows_a_story(line))
