"""Reads each clause of a line in the light of the others, and keeps those that make its point."""

import re

from agents.speech_judge import grave_acts
from agents.speech_judge.choices import read_choice
from agents.speech_judge.clauses import opens_question
from agents.speech_judge.essentials import SMALL_TALK, essentials
from agents.speech_judge.kinds import ANSWERING
from agents.speech_judge.parts import ASKING, Line, Part, is_negated
from agents.speech_judge.questions import points_back, read_question
from agents.speech_judge.subjects import FUNCTION_WORDS
from agents.speech_judge.words import stem
from middleham.speech import Act, Reading

_PLAIN = 0.8
# Beside other clauses, one of these is taken for a remark unless the model is this sure.
_BUSINESS = {
    "offer": 0.5,
    "order": 0.55,
    "request": 0.6,
    "delay": 0.6,
    "apologise": 0.5,
    "confide": 0.6,
    "joke": 0.5,
}
_ONLY_A_NOD = re.compile(r"ok|all right|alright|very well|fine|sure|of course|naturally|exactly|yes yes")
_ASSENT = re.compile(
    r"^(yes|ok|sure|of course|i (accept|will do|would be (glad|happy|delighted|honoured)))\b"
)
_FOLLOWING_ON = re.compile(r"^and ")
_CONDITION = re.compile(r"\b(if|unless|provided|only|depends|first|maybe|perhaps|might)\b")
_POLITE_IF = re.compile(
    r"\bif (i can|you (like|wish|want|please)|it (helps|will help)|that (helps|will help))\b"
)
_BIDDING = re.compile(r"\b(tell me|like to (know|hear)|love to (know|hear)|looking for|i (have )?found)\b")
_UNDECIDED = re.compile(
    r"\b(think (about|it over)|not sure|not yet|before i|but first|depends|kidding|joking)\b"
)


def readings_of(line: Line) -> list[Reading]:
    kinds = _kinds(line)
    choice = read_choice(line, is_expected=_leaves_open(line, kinds))
    found = []
    for part, kind in zip(line.parts, kinds, strict=True):
        if choice and kind not in ("greet", "thank", "sympathise", "farewell"):
            found.append(choice)
        elif reading := _reading(line, part, kind, kinds):
            found.append(reading)
    if choice and choice not in found:
        found.append(choice)
    if line.context.asked and all(one.likely[0].kind in (*SMALL_TALK, "apologise") for one in found):
        found += _possible_answer(line)
    return essentials(line, found) or [Reading((Act("remark"),), "likely")]


def _kinds(line: Line) -> list[str]:
    """A question or an answer is a line's point, and what only leads up to it is a remark."""
    kinds = [_kind(line, part) for part in line.parts]
    questions = [
        at
        for at, part in enumerate(line.parts)
        if kinds[at] in (*ASKING, "offer") and part.clause.is_question
    ]
    answers = [at for at, kind in enumerate(kinds) if kind in ("yes", "no") and line.context.asked]
    for at, part in enumerate(line.parts):
        is_statement = not (part.clause.is_question or part.has(_BIDDING))
        is_led_to = any(not line.parts[other].set_kind or kinds[at] == "claim" for other in questions)
        if is_statement and kinds[at] in (*ASKING, "claim") and (is_led_to or answers):
            kinds[at] = "remark"
        elif kinds[at] in ASKING and _is_an_echo(line, at, questions):
            kinds[at] = "ack"
        elif (
            kinds[at] == "claim"
            and part.people
            and any(line.kind_of(one.key) == "topic" for one in part.mentions)
        ):
            # "Odile sent me for the rollers" is about the rollers.
            kinds[at] = "ask"
        elif (
            is_statement
            and kinds[at] in ("offer", "order", "delay")
            and questions
            and part.odds[kinds[at]] < 0.85
        ):
            kinds[at] = "remark"
        elif kinds[at] in ("ask", "more") and any(other > at for other in answers) and not part.mentions:
            kinds[at] = "ack"
        elif (
            kinds[at] in ASKING
            and questions
            and at > questions[0]
            and not part.mentions
            and points_back(part)
        ):
            kinds[at] = (
                kinds[at] if line.parts[questions[0]].set_kind or kinds[questions[0]] == "offer" else "ack"
            )
        elif kinds[at] == "farewell" and (answers or at < len(kinds) - 2) and not part.set_kind:
            kinds[at] = "remark"
    return kinds


def _is_an_echo(line: Line, at: int, questions: list[int]) -> bool:
    """Whether only its question mark makes a clause a question, and the line's point is elsewhere.

    As in "You paid it yourself? How kind", or "What would he do? Keep the tavern?"
    """
    part, later = line.parts[at], line.parts[at + 1 :]
    if not part.clause.has_question_mark or opens_question(part.clause.text) or part.has(_FOLLOWING_ON):
        return False
    if any(other < at and opens_question(line.parts[other].clause.text) for other in questions):
        return True
    is_repeated = all(
        stem(word) in line.said for word in set(part.clause.words) - FUNCTION_WORDS - {"yourself"}
    )
    return is_repeated and any(
        other.share("praise", "sympathise", "joke", "yes", "no") > 0.5 for other in later
    )


def _leaves_open(line: Line, kinds: list[str]) -> bool:
    """Whether the line may be a reply to a question, and does nothing else that is clear."""
    unclear = ("remark", "ack", "joke", "yes", "no", "promise", "apologise", *ANSWERING)
    is_asked = "?" in line.context.said[-80:]
    return is_asked and all(kind in unclear for kind in kinds) and not all(one.set_kind for one in line.parts)


def _possible_answer(line: Line) -> list[Reading]:
    yes, no = (
        max((part.share(*kinds) for part in line.parts), default=0) for kinds in (("yes", "promise"), ("no",))
    )
    no += 0.2 * any(part.set_kind == "apologise" for part in line.parts)
    answers = (Act("agree"), Act("decline"))
    return [Reading(answers if yes > no else answers[::-1], "unsure")] if max(yes, no) > 0.15 else []


def _kind(line: Line, part: Part) -> str:
    if _is_a_name(line, part):
        return "ask"
    odds = dict(part.odds)
    for kind in grave_acts.GRAVE:
        if not grave_acts.is_credible(part, kind):
            odds["no" if kind == "withdraw" and line.context.asked else "remark"] += odds.pop(kind) / 2
    if not line.context.asked and "?" in line.context.said[-40:] and not part.clause.is_question:
        odds["yes"] += odds.pop("promise", part.odds["promise"] / 2)
    elif line.context.asked and not part.clause.is_question:
        odds["yes"] += odds.pop("promise", part.odds["promise"] / 2) + odds.pop("offer")
    # These share the odds of what is one act to the rules.
    for group in (ASKING, ("remark", "ack", *ANSWERING)):
        odds[max(group, key=odds.__getitem__)] = sum(odds[kind] for kind in group)
    kind = max(odds, key=odds.__getitem__)
    if part.clause.is_question and kind == "joke" and odds[kind] < 0.9:
        return "ask"
    is_asking = part.clause.has_question_mark or (part.clause.is_question and part.share(*ASKING) > 0.1)
    if is_asking and kind in (
        "remark",
        *ANSWERING,
        "claim",
        "ack",
        "yes",
        "no",
        "confide",
    ):
        return kind if part.set_kind else "ask"
    if not part.clause.is_question and kind in ASKING and odds[kind] < (0.4 if len(line.parts) == 1 else 0.7):
        return "remark"
    if odds.get(kind, 1) < _BUSINESS.get(kind, 0) - 0.2 * (len(line.parts) == 1):
        return "ask" if part.clause.is_question else "remark"
    return kind


def _is_a_name(line: Line, part: Part) -> bool:
    """Whether the whole line is only a subject's name, which asks about it."""
    named = {
        at for one in part.mentions if one.key != line.context.listener for at in range(one.start, one.end)
    }
    rest = [word for at, word in enumerate(part.clause.words) if at not in named]
    is_alone = (
        len(line.parts) == 1
        and not part.set_kind
        and bool(named - {0} or part.clause.words[0] not in FUNCTION_WORDS)
    )
    return (
        is_alone
        and bool(named)
        and set(rest) <= {"the", "your", "and", "about", "that", "please", "need", "any"}
    )


def _reading(line: Line, part: Part, kind: str, kinds: list[str]) -> Reading | None:
    if kind in ASKING:
        return read_question(line, part, "locate" if kind == "locate" else "ask")
    if kind in ("yes", "no"):
        return _answer(line, part, kind, kinds)
    if kind in grave_acts.GRAVE:
        return grave_acts.read_grave(line, part, kind) or Reading((Act("remark"),), "likely")
    if kind == "ack":
        return None
    if kind == "apologise" and len(part.clause.words) < 4:
        is_owed = line.index.of_kind("deed") and not line.context.asked
        if not is_owed and {"no", "withdraw", "sympathise"} & set(kinds):
            return None
    if kind == "apologise" and part.clause.text.endswith("sorry") and _follows_a_story(line):
        return Reading((Act("sympathise"), Act("apologise")), "likely")
    if kind == "offer" and line.context.asked:
        return read_question(line, part, "ask")
    kind = "remark" if kind in ANSWERING else kind
    act = Act(kind, _about(line, part, kind))
    if kind in ("request", "delay") and part.odds[kind] < 0.7:
        return Reading((act, Act("remark")), "unsure")
    if kind in ("offer", "order", "request") and part.clause.is_question and part.odds[kind] < 0.75:
        question = read_question(line, part, "ask").likely[0]
        if part.share(*ASKING) > 0.2 and question.about not in (None, line.index.more):
            return Reading((act, question), "unsure")
    return Reading((act,), "plain" if part.odds[kind] >= _PLAIN and act.about is None else "likely")


def _follows_a_story(line: Line) -> bool:
    """Whether a bare "I'm sorry" is for what the listener has told, with no wrong to be sorry for."""
    last = line.context.last
    return (
        bool(last and last.kind == "ask" and last.about)
        and not line.index.of_kind("deed")
        and (line.kind_of(next(iter(line.mentioned), None)) == "topic" and len(line.said) > 9)
    )


def _answer(line: Line, part: Part, kind: str, kinds: list[str]) -> Reading | None:
    act, other = (Act("agree"), Act("decline")) if kind == "yes" else (Act("decline"), Act("agree"))
    if not line.context.asked:
        if kind == "no" and ("yes" in kinds or ("apologise" in kinds and line.index.of_kind("deed"))):
            return None
        is_alone = all(one in ("yes", "no", "ack", "apologise", "thank") for one in kinds)
        if kind == "yes" and "?" in line.context.said[-40:] and not {"no", *ASKING} & set(kinds):
            return Reading((act,), "likely")
        is_refusal = kind == "no" and part.odds[kind] >= _PLAIN and "promise" in part.clause.words
        if is_refusal or (is_alone and part.odds[kind] >= 0.5 and (kind == "no" or "thank" not in kinds)):
            return Reading((act,), "likely")
        return None
    if kind == "no":
        if any(
            one == "yes" and p.share("yes", "promise") > _PLAIN
            for one, p in zip(kinds, line.parts, strict=True)
        ):
            return Reading((act, other), "unsure")
        return Reading((act,), "plain" if part.share("no", "withdraw") >= _PLAIN else "likely")
    share = part.share("yes", "promise", "offer")
    if "no" in kinds or (share < 0.6 and len(kinds) > 1):
        return None
    is_nod = (
        _ONLY_A_NOD.fullmatch(part.clause.text) and kinds.count("yes") == 1 and {"ask", "more"} & set(kinds)
    )
    is_open = _CONDITION.search(_POLITE_IF.sub("", part.clause.sentence)) or any(
        one.has(_UNDECIDED) or (one.share("no") > 0.25 and is_negated(one.clause.text)) for one in line.parts
    )
    is_assent = share >= 0.5 and part.has(_ASSENT) and not is_negated(part.clause.text)
    is_plain = (share >= _PLAIN or is_assent) and not is_nod and not is_open
    return Reading((act,), "plain") if is_plain else Reading((act, other), "likely")


def _about(line: Line, part: Part, kind: str) -> str | None:
    named = [one for one in part.mentions if one.key != line.context.listener and not one.is_partial]
    wanted = {
        "apologise": ("deed", "item"),
        "delay": ("item",),
        "request": ("person",),
        **dict.fromkeys(("praise", "sympathise", "remark"), ("topic", "item", "scenery", "place", "person")),
    }
    return next(
        (one.key for some in wanted.get(kind, ()) for one in named if line.kind_of(one.key) == some), None
    )
