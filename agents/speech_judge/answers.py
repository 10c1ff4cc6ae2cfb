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
_IF = re.compile(r"\b(if|unless|until|without)\b")
_WISH = re.compile(r"\b(wish|suppose|hope|doubt|say that|would (love|like|gladly|happily))\b")
_AS_GOOD_AS_YES = re.compile(
    r"\bno (problem|trouble|worries|bother)|fear not|never fear|^why not?$"
    r"|not (\w+ )?(say no|refuse|let you down|fail|worry)"
    r"|(?<!could )(?<!can )\b(not|no|never) (tell|say|breathe) .*|^not a (word|syllable|whisper|peep)"
)
_I_CANNOT = re.compile(r"\bi (\w+ )?(can|could|will|would|shall|dare|must) (not|never)\b")
_FUTURE = re.compile(r"\b(shall|i will)\b")
_HEARD_ONLY = re.compile(
    r"^(i (have heard|know|(can )?see|understand|noticed)|that is (a shame|a pity|true))\b"
)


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


def outright_answer(line: Line) -> Reading | None:
    """A yes or no in one of the set turns of phrase, with nothing against it elsewhere in the line."""
    if _UNDECIDED.search(line.text):
        return None
    yes = [part for part in line.parts if part.is_cued("accept") and not _denies_accepting(part)]
    no = [part for part in line.parts if part.is_cued("refuse") and part not in yes]
    others = [part for part in line.parts if part not in (*yes, *no)]
    if no and not yes and not any(part.set_kind == "yes" for part in others):
        is_open = any(_IF.search(part.clause.sentence) for part in no)
        return None if is_open else Reading((_DECLINE,), "plain")
    is_opposed = no or any(part.share("no", "withdraw") > 0.7 for part in others)
    yes = [part for part in yes if not part.clause.is_question or part.clause.words[0] == "why"]
    is_firm = any(not part.clause.has_question_mark and not _has_a_condition(part) for part in yes)
    return Reading((_AGREE,), "plain") if is_firm and not (is_opposed or line.is_cut) else None


def doubted_if_denied(line: Line, reading: Reading) -> Reading:
    """Beside "I couldn't" or "I won't", only a yes in that very word binds the speaker."""
    if not (line.context.asked and reading.likely[0] == _AGREE and reading.certainty == "plain"):
        return reading
    is_denied = any(_I_CANNOT.search(_AS_GOOD_AS_YES.sub("", part.clause.text)) for part in line.parts)
    is_said = any(part.clause.words[0] == "yes" for part in line.parts)
    return Reading((_DECLINE, _AGREE), "unsure") if is_denied and not is_said else reading


def _has_a_condition(part: Part) -> bool:
    """A "but" that leads up to the yes is none."""
    lead = rf".*\bbut ((ok|all right|yes|fine) )?(?={re.escape(part.clause.text)})"
    sentence = part.clause.sentence
    sentence = sentence if _IF.search(sentence) else re.sub(lead, "", sentence)
    return bool(_CONDITION.search(_POLITE_IF.sub("", sentence)))


def _denies_accepting(part: Part) -> bool:
    return is_negated(_AS_GOOD_AS_YES.sub("", part.clause.text)) or part.has(_WISH)


def possible_answer(line: Line, is_expected: bool) -> list[Reading]:
    """For a line that was to answer a question, and seems to do nothing."""
    yes = max(
        (part.share("yes", "promise") + 0.2 * part.has(_FUTURE) * (not part.set_kind) for part in line.parts),
        default=0,
    )
    no = max((part.odds["no"] + 0.2 * (part.set_kind == "apologise") for part in line.parts), default=0)
    likely = (_AGREE, _DECLINE) if yes > no else (_DECLINE, _AGREE)
    return [Reading(likely, "unsure")] if is_expected or max(yes, no) > _POSSIBLE else []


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
        is_willing = (
            line.follows_a_question
            and not part.has(_HEARD_ONLY)
            and {"no", "ask", "more", "locate"}.isdisjoint(roles)
        )
        return Reading((_AGREE,), "likely") if is_willing or (is_alone and "thank" not in roles) else None
    if "yes" in roles or ("apologise" in roles and line.index.of_kind("deed")):
        return None
    is_refusal = part.odds[role] >= _PLAIN and "promise" in part.clause.words
    return Reading((_DECLINE,), "likely") if is_alone or is_refusal else None
