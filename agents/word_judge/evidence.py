"""Gathers the cues in a speech, less those that are negated, disclaimed or meant in another sense."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from agents.word_judge.patterns import Patterns
from agents.word_judge.sentences import Sentence
from agents.word_judge.vocabulary import grammar, table
from middleham.signals import INTENTS

TABLES = (*INTENTS, "probe", "tone")
# The most that a cue from leanings.toml weighs. Every set phrase of an intent weighs more.
LEANING = 1.0
_RESUMES = grammar("resumes")
# A cue of one of the listed kinds doesn't count if it ends inside a phrase of the named kind.
_VOIDS = {
    "idiom": ("probe", "violent", "threat", "rude", "accusation", "praise", "deceptive"),
    "not_a_question": ("ask_info",),
    "not_a_request": ("ask_help",),
    "not_an_offer": ("offer_gift",),
}


@dataclass(frozen=True, slots=True)
class Cue:
    """One line of a table. Its `kind` names its group there: an intent, a tone, "probe" and so on."""

    kind: str
    weight: float
    negatable: bool


@dataclass(frozen=True, slots=True)
class Hit:
    cue: Cue
    sentence: int
    span: range
    words: tuple[str, ...]


def gather(sentences: list[Sentence]) -> dict[str, list[Hit]]:
    """The hits of each kind, with an empty list for a kind that has none."""
    hits: dict[str, list[Hit]] = defaultdict(list)
    for number, sentence in enumerate(sentences):
        found = [
            Hit(cue, number, range(start, end), sentence.words[start:end])
            for cue, start, end in _cues().find(sentence)
            if not (cue.negatable and start in sentence.negated)
        ]
        voided = {(kind, at) for hit in found for kind in _VOIDS.get(hit.cue.kind, ()) for at in hit.span}
        disclaimers = {hit.span[-1] for hit in found if hit.cue.kind == "disclaimer"}
        voided |= {("probe", at) for at in _disclaimed(sentence, disclaimers)}
        supposed = {hit.span[-1] for hit in found if hit.cue.kind == "supposing"}
        for hit in found:
            is_supposed = hit.cue.kind in ("accusation", "praise") and hit.span.start in supposed
            if not is_supposed and (hit.cue.kind, hit.span.stop - 1) not in voided:
                hits[hit.cue.kind].append(hit)
    return hits


def firmness(hits: list[Hit]) -> int:
    """The weight of the set phrases, in tenths. The best counts in full and each further one half as much."""
    firm = [hit for hit in _apart(hits) if hit.cue.weight > LEANING]
    return sum(round(10 * hit.cue.weight) >> rank for rank, hit in enumerate(firm))


def leaning(hits: list[Hit], length: int) -> int:
    """The weight of the leanings, in tenths, less what a speech of `length` words picks up by chance."""
    total = sum(round(10 * hit.cue.weight) for hit in _apart(hits) if hit.cue.weight <= LEANING)
    return max(total - length // 8, 0)


def _apart(hits: list[Hit]) -> list[Hit]:
    """The hits, strongest first, less any that repeats or overlaps a stronger one."""
    if len(hits) < 2:
        return hits
    kept = []
    phrases: set[tuple[str, ...]] = set()
    used: set[tuple[int, int]] = set()
    for hit in sorted(hits, key=lambda hit: (-hit.cue.weight, -hit.sentence, hit.span.start, hit.span.stop)):
        places = {(hit.sentence, at) for at in hit.span}
        if hit.words not in phrases and used.isdisjoint(places):
            kept.append(hit)
            phrases.add(hit.words)
            used |= places
    return kept


def _disclaimed(sentence: Sentence, disclaimers: set[int]) -> set[int]:
    """A disclaimer covers a whole list ("spies, plots or the Marked"), up to the next real clause."""
    covered = set()
    covering = False
    for index, word in enumerate(sentence.words):
        if word in ("but", "i") or (index in sentence.starts and word in _RESUMES):
            covering = False
        covering = covering or index in disclaimers
        if covering:
            covered.add(index)
    return covered


@cache
def _cues() -> Patterns[Cue]:
    cues: Patterns[Cue] = Patterns()
    for name in TABLES:
        for kind, groups in table(name).items():
            for group in groups:
                # An indented line continues the pattern above it.
                text = group["patterns"].replace("|\n    ", "|").replace("\n    ", " ")
                for pattern in text.strip().splitlines():
                    cues.add(pattern, Cue(kind, group.get("weight", 1), group.get("negatable", True)))
    for intent, lists in table("leanings").items():
        cues.add("|".join(lists["telling"].split()), Cue(intent, LEANING, negatable=True))
        for pattern in ["|".join(lists["faint"].split()), *lists["patterns"].strip().splitlines()]:
            cues.add(pattern, Cue(intent, LEANING / 2, negatable=True))
    return cues
