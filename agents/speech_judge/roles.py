"""Settles what kind each clause is, in the light of the context and of the line's other clauses."""

import re

from agents.speech_judge import grave_acts
from agents.speech_judge.clauses import opens_question
from agents.speech_judge.kinds import ANSWERING
from agents.speech_judge.parts import ASKING, Line, Part, is_negated
from agents.speech_judge.questions import points_back
from agents.speech_judge.subjects import FUNCTION_WORDS, rarity
from agents.speech_judge.words import stem

# Beside other clauses, one of these is taken for a remark unless the model is this sure.
_LEAST = dict.fromkeys(("offer", "apologise", "joke"), 0.5) | dict.fromkeys(
    ("order", "request", "delay", "confide"), 0.6
)
_SLIGHT = 1.6
_STATEMENTS = ("remark", "claim", "ack", "yes", "no", "confide", *ANSWERING)
_BESIDE_A_NAME = frozenset({"the", "your", "and", "about", "that", "please", "need", "any"})
_WILLING = re.compile(r"^(happy|glad) to( help)?$")
_PARTING = re.compile(
    r"^(adieu|farewell|goodbye|bye|good night)\b|^i (really )?must (dash|fly|be off|away)\b"
)
_TAGGED = re.compile(r"\w \w+ (is|are|was|do|does|did|will|would|can) not (i|you|he|she|it|there|they)$")
_PRICE = re.compile(r"^how much (is|are|for) (a|the|your|that|those|these) \w+$")
_PARDON = re.compile(r"^((can|could|will) you|you (can|will)) (ever )?(forgive|pardon) me$")
_BUYING = re.compile(r"\b(drink|pint|ale|beer|eat|sale|sell|bowl)\b")
_PLACED = re.compile(r"\b(down|behind|under|up) (the|that|those|these|your)\b")
SEEKING_WORK = re.compile(
    r"\b(the|one|that|your) other (thing|job|errand|task|matter|favour)\b"
    r"|\bi am (search|look|seek)ing (for )?(\w+ ){0,2}(work|job)$"
    r"|\bany (other |more )?(work|jobs?|tasks?|errands?)\b"
    r"|\b(what|anything|something|aught)\b.*\b(i|we|may|can|could|might)\b.* do for you\b"
)
_BIDDING = re.compile(
    r"\b(tell me|i ask (why|what|who|how|where|about)|know where|look for|"
    r"like to (know|hear)|love to (know|hear)|looking for|i (have )?found)\b"
)


def roles_of(line: Line) -> list[str]:
    kinds = [_alone(line, part) for part in line.parts]
    return [_among_others(line, at, kinds) for at in range(len(kinds))]


def _alone(line: Line, part: Part) -> str:
    if line.context.asked and part.has(_WILLING):
        return "yes"
    if part.has(SEEKING_WORK) and not line.context.asked and not is_negated(part.clause.text):
        return "offer"
    if SEEKING_WORK.search(line.context.said) and _wants_to_hear(line, part):
        return "offer"
    if part.has(_PARDON):
        return "apologise"
    if _is_relative(line, part):
        return "remark"
    if part.has(_PARTING):
        return "farewell"
    if _gives_a_name(line, part):
        return "introduce"
    if _is_a_name(line, part) and part.odds["offer"] < 0.5:
        return "ask"
    odds, is_question = _odds_in_context(line, part), part.clause.is_question
    kind, is_only = max(odds, key=odds.__getitem__), len(line.parts) == 1
    if part.clause.text == "why not" and not (line.context.asked or line.follows_a_question):
        return "more"
    if part.set_kind:
        return kind
    if kind == "order" and is_question and not part.has(_BUYING) and _names_no_ware(line, part):
        return "ask"
    if kind in ASKING and part.has(_PRICE) and part.odds["order"] > 0.05:
        return "order"
    is_asking = part.clause.has_question_mark or (is_question and part.share(*ASKING) > 0.1)
    if is_asking and (kind in _STATEMENTS or (kind == "joke" and odds[kind] < 0.9)):
        return "ask"
    if kind in ASKING and not (is_question or part.has(_BIDDING)) and odds[kind] < (0.4 if is_only else 0.7):
        return "remark"
    if odds[kind] < _LEAST.get(kind, 0) - 0.2 * is_only:
        return "ask" if is_question else "remark"
    return kind


def _names_no_ware(line: Line, part: Part) -> bool:
    """As in "What have you got down those stairs?" and "What would it cost to free her?" to Yelena."""
    is_placed = part.has(_PLACED) and any(
        line.kind_of(one.key) in ("scenery", "place") for one in part.mentions
    )
    return is_placed or not {"her", "him"}.isdisjoint(part.clause.words)


def _odds_in_context(line: Line, part: Part) -> dict[str, float]:
    odds, asked = dict(part.odds), line.context.asked
    if (asked or line.follows_a_question) and not part.clause.is_question:
        odds["yes"] += odds.pop("promise") + (odds.pop("offer") if asked else 0)
    for kind in grave_acts.GRAVE:
        if kind in odds and not grave_acts.is_credible(line, part, kind):
            odds["no" if kind == "withdraw" and asked else "remark"] += odds.pop(kind) / 2
    # Each of these groups is one act to the rules.
    for group in (ASKING, ("remark", "ack", *ANSWERING)):
        odds[max(group, key=odds.__getitem__)] = sum(odds[kind] for kind in group)
    return odds


def _wants_to_hear(line: Line, part: Part) -> bool:
    """Of the other thing that the listener has just said that they need."""
    is_brief = not part.mentions and sum(map(rarity, part.clause.words)) < _SLIGHT
    is_named = not {"other", "else"}.isdisjoint(part.clause.words) and not is_negated(part.clause.text)
    return not line.context.asked and is_brief and (part.share("more", "yes") > 0.5 or is_named)


def _is_relative(line: Line, part: Part) -> bool:
    """As in "a coat which has never been worn", from a speaker who punctuates."""
    clause = part.clause
    is_unmarked = ("?" in line.text or line.text.rstrip().endswith(".")) and not clause.has_question_mark
    return is_unmarked and clause.words[0] in ("which", "who") and not clause.sentence.startswith(clause.text)


def _gives_a_name(line: Line, part: Part) -> bool:
    words = part.clause.words
    return (
        words[:2] == ("i", "am")
        and bool(words[2:])
        and words[2] in line.capitalised
        and not part.people & {2}
    )


def _is_a_name(line: Line, part: Part) -> bool:
    """Whether the whole line is only a subject's name, which asks about it."""
    mentions = [one for one in part.mentions if one.key != line.context.listener]
    named = {at for one in mentions for at in range(one.start, one.end)}
    rest = {word for at, word in enumerate(part.clause.words) if at not in named}
    return len(line.parts) == 1 and not part.set_kind and bool(named) and rest <= _BESIDE_A_NAME


def _among_others(line: Line, at: int, kinds: list[str]) -> str:
    """A question or an answer is a line's point, and what only leads up to it is a remark."""
    part, kind = line.parts[at], kinds[at]
    questions = [
        n for n, one in enumerate(line.parts) if kinds[n] in (*ASKING, "offer") and one.clause.is_question
    ]
    answers = [n for n, one in enumerate(kinds) if one in ("yes", "no") and line.context.asked]
    is_statement = not (part.clause.is_question or part.has(_BIDDING) or part.set_kind == "more")
    if kind in ASKING:
        if kind == "locate" and "locate" in kinds[:at] and points_back(part) and not part.mentions:
            return "ack"
        if is_statement and (answers or any(not line.parts[n].set_kind for n in questions)):
            return "remark"
        if is_statement and "offer" in kinds:
            return "remark"
        if part.has(_TAGGED) and not part.mentions and (questions[1:] or "farewell" in kinds):
            return "remark"
        if part.odds["joke"] > 0.3 and "joke" in kinds[at:]:
            return "joke"
        if "offer" in kinds and (part.odds["offer"] > 0.1 or points_back(part)) and not part.mentions:
            return "ack"
        is_rhetorical = kind != "locate" and not part.mentions and any(n > at for n in answers)
        return (
            "ack"
            if is_rhetorical or _adds_nothing(line, at, [n for n in questions if kinds[n] != "offer"])
            else kind
        )
    if kind == "promise" and questions and not part.mentions and not line.follows_a_question:
        # "I'll be careful, I promise. Whose coat is that?"
        return "remark"
    if kind == "accuse" and questions and not part.people and {"you", "your"}.isdisjoint(part.clause.words):
        # "What of the chancellor? To me he is a thief" charges nobody in town.
        return "remark"
    if kind == "confide" and (questions or "offer" in kinds) and not part.is_cued(kind):
        return "remark"
    if kind == "sympathise" and "sorry" in part.clause.words and _owns_a_fault(line):
        return "apologise"
    if kind == "claim" and is_statement and (questions or answers or "locate" in kinds):
        return "remark"
    if kind == "claim" and part.people and any(line.kind_of(one.key) == "topic" for one in part.mentions):
        # "Odile sent me for the rollers" is about the rollers.
        return "ask"
    if kind == "order" and "offer" in kinds and part.odds[kind] < 0.95:
        return "remark"
    if part.has(SEEKING_WORK):
        return kind
    if kind in ("offer", "order", "delay") and is_statement and questions and part.odds[kind] < 0.85:
        return "remark"
    if kind == "farewell" and not (part.set_kind or part.has(_PARTING)) and (answers or at < len(kinds) - 2):
        return "remark"
    if kind == "farewell" and not part.has(_PARTING) and kinds[1:] and part.odds[kind] < 0.65:
        return "remark"
    return kind


def _owns_a_fault(line: Line) -> bool:
    return any(part.is_cued("confession") and not is_negated(part.clause.text) for part in line.parts)


def _adds_nothing(line: Line, at: int, questions: list[int]) -> bool:
    """As the second question of "Who is he? Is he honest?", or the first of "You paid it? How kind"."""
    part, earlier = line.parts[at], [line.parts[n] for n in questions if n < at]
    is_slight = sum(map(rarity, part.clause.words)) < _SLIGHT
    if points_back(part) and is_slight and not part.mentions and any(not one.set_kind for one in earlier):
        return True
    if not part.clause.has_question_mark or opens_question(part.clause.text) or part.clause.words[0] == "and":
        return False
    if any(opens_question(one.clause.text) for one in earlier):
        return True
    is_echo = all(stem(word) in line.said for word in set(part.clause.words) - FUNCTION_WORDS - {"yourself"})
    return is_echo and any(
        one.share("praise", "sympathise", "joke", "yes", "no") > 0.5 for one in line.parts[at + 1 :]
    )
