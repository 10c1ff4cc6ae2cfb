"""Reads the acts that bind or harm the speaker. One is plain only if the model and the wording agree."""

import re

from agents.speech_judge.parts import Line, Part, is_negated
from middleham.speech import Act, Reading

GRAVE = ("insult", "accuse", "bribe", "claim", "promise", "withdraw")
_PLAIN = 0.8
# Without any of its wording, the model must be this sure even for the listener to ask.
_UNWORDED = 0.75
_WORDED = 0.4
_HEDGE = re.compile(
    r"\b(if|unless|maybe|perhaps|might|suppose|whether|probably|possibly|would|could|wish|try|as if|used to|"
    r"says?|said|calls?|called|told|heard?|thinks|thought|claims?|rumours?|whoever|anyone|someone|only a|"
    r"only an)\b"
)
_SUPPOSED = re.compile(r"\b(says?|said|told|heard?|never|would not|suppose|joke|wish|someone|anyone)\b")
_IN_JEST = re.compile(r"\b(ha|haha\w*|lol|kidding|joking|jest|teasing|no offence|dear old|lovable|bless)\b")
_AT_THE_LISTENER = re.compile(
    r"^(you|your) (?!(must|have been (through|treated)|look tired))|\b(i (will )?\w+|screw|fuck|"
    r"damn) your?\b|"
    r"^(\w+ ?){1,2}$|^(shut|go to|get lost|drop dead)\b"
)
_KEEPING_QUIET = re.compile(r"\b(not|never) (tell|say|breathe|repeat|speak|let you down|fail|rest)\b")
_SWORN = re.compile(
    r"\b(i (do )?(promise|swear|vow|give you my word)|you have my (\w+ )?(word|promise|oath))\b"
)
_UNDERTAKING = re.compile(
    r"\b(bring|find|fetch|get|take|carry|deliver|keep|return|have it|tell|say|breathe|repeat)\b"
)


def is_credible(part: Part, kind: str) -> bool:
    """Whether there is reason enough to put the act to the speaker."""
    is_worded = part.is_cued(kind)
    if not is_worded and kind in ("insult", "accuse") and not part.set_kind:
        return part.odds[kind] >= 0.9
    if kind == "claim" and is_negated(part.clause.text):
        return False
    return part.odds[kind] >= (_WORDED if is_worded else _UNWORDED)


def read_grave(line: Line, part: Part, kind: str) -> Reading | None:
    about = _about(line, part, kind)
    if kind == "claim" and about is None:
        return None
    if (
        kind == "promise"
        and about is None
        and not (part.has(_SWORN) or part.has(_KEEPING_QUIET) or "promise" in part.clause.words)
    ):
        # With nothing asked, "I'll have a word with him" is only a plan.
        return None
    act = Act("decline" if kind == "withdraw" else kind, about)
    if _is_plain(line, part, kind):
        return Reading((act,), "plain")
    return Reading((act, Act("remark")), "likely")


def is_hedged(part: Part) -> bool:
    return bool(_HEDGE.search(part.clause.sentence))


def _about(line: Line, part: Part, kind: str) -> str | None:
    named = [one.key for one in part.mentions if one.key != line.context.listener]
    people = [key for key in named if line.kind_of(key) == "person"]
    items = [key for key in named if line.kind_of(key) == "item"]
    if kind == "accuse":
        return line.context.listener if part.clause.words[0] in ("you", "your") or not people else people[0]
    if kind == "claim":
        spoken_of = [key for key in line.mentioned if line.kind_of(key) == "item"]
        return next(iter(items or people or (spoken_of if "it" in part.clause.words else [])), None)
    return next(iter(items), None) if kind in ("promise", "withdraw") else None


def _is_plain(line: Line, part: Part, kind: str) -> bool:
    text, sentence = part.clause.text, part.clause.sentence
    others = [other for other in line.parts if other is not part]
    if (line.is_cut and kind != "promise") or any(_IN_JEST.search(one.clause.text) for one in line.parts):
        return False
    if part.odds[kind] < _PLAIN or not (part.set_kind or part.is_cued(kind)):
        return False
    if kind == "withdraw":
        return not part.clause.is_question and not is_hedged(part) and "not give up" not in text
    if kind == "bribe":
        return not (is_negated(sentence) or _SUPPOSED.search(sentence) or part.is_mended) and bool(
            part.set_kind or re.search(r"\b(if you|for (your|the)|and you|to (tell|look|vouch|keep))\b", text)
        )
    if part.clause.is_question or (
        is_hedged(part) and not (kind == "promise" and sentence == text and part.set_kind)
    ):
        return False
    if kind == "promise":
        if is_negated(_KEEPING_QUIET.sub("", text)) or any(other.share("no") > 0.4 for other in others):
            return False
        return bool(part.set_kind or part.has(_SWORN) or (part.has(_UNDERTAKING) and part.odds[kind] > 0.9))
    if is_negated(sentence) or part.is_mended or '"' in line.text:
        return False
    if kind == "claim":
        # "Hale sent me to see you" may be no more than how the speaker came here.
        is_bare = not part.people or (len(part.clause.words) < 7 and all(one.set_kind for one in others))
        return is_bare and any(not one.is_partial for one in part.mentions)
    if any(other.share("praise", "sympathise", "joke", "thank", "apologise") > 0.5 for other in others):
        return False
    return part.has(_AT_THE_LISTENER) or (kind == "accuse" and bool(part.people))
