"""A second look at the whole line, for business that no one clause showed."""

import re

from agents.speech_judge import choices
from agents.speech_judge.answers import outright_answer, possible_answer
from agents.speech_judge.clauses import opens_question
from agents.speech_judge.essentials import SMALL_TALK
from agents.speech_judge.kinds import ANSWERING
from agents.speech_judge.parts import ASKING, Line, Part, is_negated
from agents.speech_judge.questions import read_question
from agents.speech_judge.subjects import rarity
from agents.speech_judge.words import stem
from middleham.speech import Act, Reading

_HANDING = re.compile(
    r"^here$|\b(here (is|are|it|you|they)|there you (go|are)|take (it|this|them)|behold|as promised|"
    r"(found|finded|got|have|brought|bringed|bring|fetched|recovered) (it|this)( back| for you| here)?$|"
    r"(is|are) (this|these) (it|yours|what)|(this|it) (is yours|belongs)|look what i|what you (lost|asked)|"
    r"(got|have|brought) something (for you|of yours)|delivery)\b"
)
_HOLDING_BACK = re.compile(
    r"\b((i|will|am) keep\w*|before i (give|hand|let|part|return|do)|unless|only if|first(?! here| of all)|"
    r"not (give|hand|have|yet))\b"
)
_LEAVE = re.compile(
    r"\b((may|can|could|might) i|mind (if i|me|my)|i (can|may)|(ok|all right|alright|allowed) (if i|to)) "
    r"(?!not )(\w+ )?(tak|read|borrow|have|look|see|keep|pick|touch|"
    r"peek|glanc|cast|perus|examin|inspect|grab)"
)
_HELPING = re.compile(
    r"\bi (will|shall|would like to|want( to)?|can) (gladly |still )?"
    r"(help|(do|take) (the|that|your)|keep (your|the) secret)\b"
    r"|\b(my word|i promise) (about|on) the\b"
)
_CONCEIVABLE, _RAISED, _ALL_BUT_SAID = 0.12, 0.06, 0.7
_STATING = ("remark", "claim", "promise", "yes", "no", "accuse", *ANSWERING)
# How much a statement must bear on a subject that the speaker has come about, and on any other.
_BEARS_ON_PENDING, _BEARS = 0.7, 1.8


def reconsidered(line: Line, roles: list[str], found: list[Reading]) -> list[Reading]:
    if handed := _handing_over(line):
        about = {handed.likely[0].about, None, line.index.more}
        return [handed, *(one for one in found if _is_beside_a_gift(line, one, about))]
    if thing := _asked_leave_for(line):
        return [*filter(_is_chat, found), Reading((Act("ask", thing),), "likely")]
    if line.context.asked and (answer := outright_answer(line)):
        return [answer, *(one for one in found if not _is_replaced_by_an_answer(line, one))]
    if line.context.asked and _only_echoes(line, roles):
        return [*filter(_is_chat, found), *possible_answer(line, is_expected=True)]
    found = [_with_its_subject(line, roles, one) for one in found]
    if not all(_is_chat(one) or _is_idle(line, one) for one in found):
        return [*found, *_named_on_the_way(line, found)]
    states = any(role in _STATING and not part.set_kind for part, role in zip(line.parts, roles, strict=True))
    if line.context.asked:
        return [*found, *possible_answer(line, is_expected=states)]
    chat = [one for one in found if _is_chat(one)]
    if states and (choice := choices.possible_choice(line)):
        return [*chat, _with_its_subject(line, roles, choice)]
    if _is_willing(line, roles):
        return [*chat, Reading((Act("offer"),), "likely")]
    if "farewell" not in roles and (subject := _all_but_said(line) or _borne_on(line, roles, states)):
        return [*chat, Reading((Act("ask", subject),), "likely")]
    if all(one.likely[0].kind in ("remark", "greet") for one in found) and (guess := _second_best(line)):
        return [*chat, guess]
    return found


def _only_echoes(line: Line, roles: list[str]) -> bool:
    """As in "Shove a cart? With these hands? Find an ox", whose questions want no answer."""
    asking = [part.clause for part, role in zip(line.parts, roles, strict=True) if role in ASKING]
    is_worded = any(opens_question(one.text) or not one.has_question_mark for one in asking)
    return (
        bool(asking)
        and not is_worded
        and roles[-1] in ("remark", *ANSWERING)
        and {"yes", "no"}.isdisjoint(roles)
    )


def _is_willing(line: Line, roles: list[str]) -> bool:
    """Whether the speaker says that they will help, though nothing has just been asked of them."""
    return "farewell" not in roles and any(part.has(_HELPING) for part in line.parts)


def _all_but_said(line: Line) -> str | None:
    """The topic that has a statement much like one of the line's among its examples."""
    found = []
    for part in (part for part in line.parts if len(part.clause.words) > 2):
        for key in line.index.of_kind("topic"):
            topic = line.index.entries[key]
            sizes = zip(topic.examples, topic.likenesses(part.encoding.meaning), strict=True)
            found += [(size, key) for one, size in sizes if size >= _ALL_BUT_SAID and not one.is_question]
    return max(found)[1] if found else None


def _second_best(line: Line) -> Reading | None:
    """Few lines in play are only remarks, so one that seems to be may well have another point."""
    parts = [part for part in line.parts if not part.set_kind]
    named = [
        one.key
        for part in parts
        for one in part.mentions
        if one.is_name and one.key != line.context.listener and one.key not in line.mentioned[:1]
    ]
    things = [key for key in named if line.kind_of(key) in ("item", "topic", "scenery")]
    guesses = {
        Act(kind): max((part.odds[kind] for part in parts), default=0) for kind in ("offer", "farewell")
    }
    if part := max(parts, key=lambda part: part.share(*ASKING), default=None):
        is_raised = things and (line.kind_of(things[-1]) == "item" or part.share(*ASKING, "report") > _RAISED)
        if is_raised and not any(one.set_kind == "greet" for one in line.parts):
            return Reading((Act("ask", things[-1]),), "likely")
        if part.share(*ASKING) > _CONCEIVABLE:
            asked = read_question(line, part, "locate" if part.odds["locate"] > part.odds["ask"] else "ask")
            guesses |= {act: part.share(*ASKING) for act in asked.likely[:2] if act.about}
    acts = sorted((act for act in guesses if guesses[act] > _CONCEIVABLE), key=lambda act: -guesses[act])
    return Reading((*acts, Act("remark")), "unsure") if acts else None


def _with_its_subject(line: Line, roles: list[str], reading: Reading) -> Reading:
    """A line that is only a little like the one open choice may just be raising the matter."""
    if reading.certainty != "unsure" or [act.kind for act in reading.likely] != ["choose"]:
        return reading
    topics = [key for key in line.mentioned[:1] if line.kind_of(key) == "topic"]
    subject = _borne_on(line, roles, states=True) or next(iter(topics), None)
    return Reading((*reading.likely, Act("ask", subject)), "unsure") if subject else reading


def _named_on_the_way(line: Line, found: list[Reading]) -> list[Reading]:
    """What the speaker has come about and names, where their question was taken for another."""
    asked = [one.likely[0] for one in found if not _is_chat(one)]
    if any(act.kind not in ("ask", "locate") for act in asked):
        return []
    named = {one.key for part in line.parts for one in part.mentions}
    # A rival reading of the question serves as well as a name.
    named |= {act.about for one in found if one.certainty == "likely" for act in one.likely if act.about}
    others = named.difference(line.mentioned[:1], (act.about for act in asked))
    return [Reading((Act("ask", key),), "likely") for key in line.context.pending if key in others][:1]


def _is_chat(reading: Reading) -> bool:
    return reading.likely[0].kind in SMALL_TALK


def _is_idle(line: Line, reading: Reading) -> bool:
    """A yes to nothing, an apology for no wrong, or a guess at a claim or a charge that may be only news."""
    kind = reading.likely[0].kind
    if kind == "agree":
        is_other = any(part.has(_HELPING) for part in line.parts) or bool(_all_but_said(line))
        return not line.context.asked and is_other
    if kind == "apologise":
        return not line.index.of_kind("deed")
    return kind in ("claim", "accuse") and reading.certainty != "plain" and bool(line.context.pending)


def _is_beside_a_gift(line: Line, reading: Reading, about: set[str | None]) -> bool:
    act = reading.likely[0]
    if act.kind in ("ask", "locate"):
        return act.about not in about and line.kind_of(act.about) != "item"
    return act.kind in SMALL_TALK or (act.kind in ("offer", "request") and reading.certainty == "plain")


def _is_replaced_by_an_answer(line: Line, reading: Reading) -> bool:
    act = reading.likely[0]
    if act.kind in ("ask", "locate"):
        return not any(part.clause.is_question and not part.is_an_answer for part in line.parts)
    return act.kind in ("agree", "decline", "promise", "offer", "delay", "claim")


def _handing_over(line: Line) -> Reading | None:
    for item in line.context.wanted:
        own = line.index.entries[item].content
        named = [part for part in line.parts if any(one.key == item for one in part.mentions)]
        shares = any(stem(word) in own for part in line.parts for word in part.clause.words)
        is_another = any(line.kind_of(one.key) == "item" for part in line.parts for one in part.mentions)
        is_held_out = any(part.has(_HANDING) and not is_negated(part.clause.text) for part in line.parts)
        is_stated = any(not part.clause.is_question and not is_negated(part.clause.text) for part in named)
        if is_stated or (is_held_out and (shares or not is_another)):
            act = Act("claim", item)
            if any(part.has(_HOLDING_BACK) for part in line.parts):
                return Reading((act, Act("ask", item)), "likely")
            return Reading((act,), "plain")
    return None


def _asked_leave_for(line: Line) -> str | None:
    if not any(part.has(_LEAVE) for part in line.parts):
        return None
    parts = sorted(line.parts, key=lambda part: not part.has(_LEAVE))
    named = parts[0].mentions or [one for part in parts for one in part.mentions]
    return next((one.key for one in named if line.kind_of(one.key) == "item"), None)


def _borne_on(line: Line, roles: list[str], states: bool) -> str | None:
    """The subject that a statement brings news of, which is to raise it."""
    parts = [part for part, role in zip(line.parts, roles, strict=True) if _may_be_news(part, role)]
    pending, chief = line.context.pending, line.mentioned[:1]
    sizes = line.recall.sharing(word for part in parts for word in part.clause.words if rarity(word))
    for one in {one.key: one for part in parts for one in part.mentions if not one.is_partial}.values():
        sizes[one.key] = sizes.get(one.key, 0) + (1.5 if one.is_name else 0.8)
    # What is said in answer to a tale is sympathy or praise, and no news.
    least = {key: _BEARS_ON_PENDING if key in pending and states else _BEARS for key in sizes}
    fitting = [
        key
        for key, size in sizes.items()
        if size >= least[key]
        and line.kind_of(key) == "topic"
        and (key not in chief or (states and (key in pending or bool(line.index.of_kind("choice")))))
        and (states or (key in pending and key not in line.mentioned) or size >= 2 * _BEARS)
    ]
    return max(fitting, key=lambda key: sizes[key] + 0.5 * (key in pending), default=None)


def _may_be_news(part: Part, role: str) -> bool:
    return not part.set_kind and role not in ("introduce", "confide", "thank", "order")
