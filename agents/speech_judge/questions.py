"""Settles what a question is about, and whether that subject's answers meet it."""

import re
from dataclasses import replace

from agents.speech_judge.line import Line
from agents.speech_judge.network import Guess
from agents.speech_judge.words import FUNCTION_WORDS, MARKS, is_known, stem
from middleham.speech import Act, Reading

# The chance that a subject needs to be offered, or answered. A detail of the likeliest needs less.
_RIVAL, _LIKELY, _SURE, _PLAIN = 0.08, 0.78, 0.88, 0.9
_DETAIL, _GOOD_DETAIL, _HALF_KNOWN = 0.25, 0.4, 0.35
# The chance that the answers miss the point, for the listener to say so. It is less for what was just told.
_UNANSWERED, _TOLD_OUT = 0.5, 0.25
# How alike two subjects' examples are when either's answer will do.
_SAME = 0.85
_BESIDE_A_NAME = MARKS.union(["about", "and", "how", "is", "me", "of", "tell", "the", "what", "who", "your"])
_FOLLOWS_ON = re.compile(r"(and |(and )?(what|how) about )(\w+ ){0,2}\w+ ?\??$")
_THING = re.compile(r"\b(an?|the|any|your) ([a-z]+)( in \w+ ?\w*| here)? ?\??$")


def read_question(line: Line, guess: Guess) -> Reading:
    family = _family(line, next(iter(guess.subjects)))
    in_family = sum(chance for key, chance in guess.subjects.items() if _family(line, key) == family)
    if in_family >= _LIKELY and guess.kind == "ask" and _only_names(line, family):
        asked = replace(_act(line, guess, family), unanswered=None)
        return Reading(
            (asked,), "plain" if guess.chance * in_family >= _PLAIN and not line.is_mended else "likely"
        )
    shares: dict[str | None, float] = {}
    for key in _in_order(line, guess):
        first = next((other for other in shares if _serves(line, guess, other, key)), key)
        shares[first] = shares.get(first, 0) + guess.subjects[key]
    best, *others = sorted(shares, key=lambda key: -shares[key])
    acts = [_act(line, guess, key) for key in (best, *others[:2]) if key == best or shares[key] >= _RIVAL]
    if best is None and others and shares[others[0]] >= _HALF_KNOWN and not _parent(line, others[0]):
        # To own up and then say what is known serves either way.
        return Reading((replace(acts[1], unanswered=acts[0].unanswered),), "likely")
    if shares[best] >= (_LIKELY if _has_grounds(line, best) else _SURE):
        is_named = any(one.key == best and one.is_name for one in line.mentions) and not line.is_mended
        return Reading(
            tuple(acts), "plain" if is_named and guess.chance * shares[best] >= _PLAIN else "likely"
        )
    near = sum(share for key, share in shares.items() if _family(line, key) in (None, _family(line, best)))
    offered = tuple(act for act in acts if act.about)
    if not offered or (near >= _SURE and acts[0].unanswered is not None):
        # It is about this or nothing known, and no one answer fits it well.
        return Reading((acts[0],), "likely")
    return Reading(offered, "unsure")


def detail_beside(line: Line, guess: Guess, reading: Reading) -> Reading | None:
    """A likely detail of the subject that a question was taken for. To give both is to miss neither."""
    subject = reading.likely[0].about
    is_answered = reading.certainty != "unsure" and reading.likely[0].unanswered is None
    for key, chance in guess.subjects.items() if subject and is_answered else ():
        if _parent(line, key) == subject and chance >= _DETAIL and not _only_names(line, subject):
            return Reading((Act("ask", key),), "likely")
    return None


def _only_names(line: Line, key: str | None) -> bool:
    """As "How is the road?" does, which asks for no one detail."""
    named = {
        at for one in line.mentions if one.key == key and one.is_name for at in range(one.start, one.end)
    }
    rest = {word for at, word in enumerate(line.words) if at not in named}
    return bool(named) and rest <= _BESIDE_A_NAME


def _has_grounds(line: Line, key: str | None) -> bool:
    """Whether anything but likeness speaks for a subject: a word in common, or its place in the talk."""
    if key is None or _family(line, key) in (*line.mentioned, *line.context.pending):
        return True
    entries, stems = line.index.entries, {stem(word) for word in line.words if word not in FUNCTION_WORDS}
    shared = stems & (entries[key].stems | entries[key].answer_stems)
    # A word that most subjects have says nothing.
    return not stems or any(
        2 * sum(word in one.stems for one in entries.values()) < len(entries) for word in shared
    )


def _in_order(line: Line, guess: Guess) -> list[str | None]:
    """The likeliest first, but a likely detail comes before hearing its subject again."""
    keys = [*guess.subjects]
    family = _family(line, keys[0])
    is_told = keys[0] == line.index.more or (keys[0] == family and family in line.mentioned[:1])
    details = [key for key in keys if key and _parent(line, key) == family and family is not None]
    if is_told and details and guess.subjects[details[0]] >= _DETAIL and family not in line.context.pending:
        keys.insert(0, keys.pop(keys.index(details[0])))
    return keys


def _serves(line: Line, guess: Guess, first: str | None, other: str | None) -> bool:
    """Whether the answer about `first` will do for a question that was about `other`."""
    if first is None or other is None:
        return False
    one, another = line.index.entries[first], line.index.entries[other]
    if _family(line, first) == _family(line, other):
        if one.subject.detail_of:
            is_its_own = other == one.subject.detail_of and guess.unanswered[other] < _UNANSWERED
            return another.is_more or (is_its_own and guess.subjects[first] >= _GOOD_DETAIL)
        return not another.subject.detail_of or (not one.is_more and first not in line.mentioned[:1])
    spans = [{(m.start, m.end) for m in line.mentions if m.key == key} for key in (first, other)]
    if spans[0] & spans[1]:
        return "secret" not in (one.kind, another.kind)
    likeness = one.meanings[: len(one.examples)] @ another.meanings[: len(another.examples)].T
    are_details = one.subject.detail_of and another.subject.detail_of
    return not are_details and bool(likeness.max(initial=0) >= _SAME)


def _act(line: Line, guess: Guess, key: str | None) -> Act:
    has_no_place = line.index.kind_of(key) in ("question", "scenery") or _parent(line, key)
    last, is_placed = line.context.last, line.index.kind_of(key) in ("person", "place", "item")
    goes_on_asking_the_way = (
        last and last.kind == "locate" and is_placed and _FOLLOWS_ON.match(" ".join(line.words))
    )
    kind = "ask" if has_no_place else "locate" if goes_on_asking_the_way else guess.kind
    least = _TOLD_OUT if key in line.mentioned[:1] else _UNANSWERED
    return Act(
        kind, key, _thing_asked(line) if kind == "ask" and _is_unanswered(line, guess, key, least) else None
    )


def _is_unanswered(line: Line, guess: Guess, key: str | None, least: float) -> bool:
    return key is None or (
        key != line.index.more and not _parent(line, key) and guess.unanswered[key] >= least
    )


def _parent(line: Line, key: str | None) -> str | None:
    return line.index.entries[key].subject.detail_of if key else None


def _family(line: Line, key: str | None) -> str | None:
    """The subject that this is a detail of, or that "more" would be of."""
    if key is not None and key == line.index.more:
        return next(iter(line.mentioned), key)
    return _parent(line, key) or key


def _thing_asked(line: Line) -> str:
    """The thing that the question ends on, as the listener would echo it, if it is one plain word."""
    text = " ".join(line.words)
    found = _THING.search(text[: text.rfind("?") + 1] or text.rstrip("".join(MARKS) + " "))
    if not found or found[2] in FUNCTION_WORDS or not is_known(found[2]):
        return ""
    return " ".join([*{"any": [], "your": ["my"]}.get(found[1], [found[1]]), found[2]])
