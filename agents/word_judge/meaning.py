"""What a speech does and what it is about, for the intrigue rules."""

from collections import defaultdict
from dataclasses import replace
from functools import cache

from agents.word_judge.patterns import Patterns
from agents.word_judge.sentences import Sentence, split
from agents.word_judge.subjects import Mention, mentions
from agents.word_judge.typos import mend
from agents.word_judge.verdict import label
from agents.word_judge.vocabulary import table
from middleham.signals import Meaning, Signal, Subjects

# What the classic label counts for, on the scale of cues/acts.toml.
_BY_INTENT = {
    "threat": ("insult", 3.2),
    "rude": ("insult", 3.2),
    "accusation": ("insult", 3.2),
    "offer_gift": ("offer", 1.5),
    "praise": ("praise", 2.0),
}
_QUESTION_ON_A_SUBJECT = 3.5
_PREAMBLE = 3.3
_QUESTION_REFERRING_BACK = 3.25
_REMARK_ON_A_SUBJECT = 1.8
_STRENGTHS = {"strong": 1.75, "fair": 0.9, "weak": 0.35}
_CHANCE_PER_WORD = 0.03
_MOST_LEANING = 2.5
_LATER_SENTENCE = 0.01
# A thing is more often the point of a sentence than the person who lost it, or the evening that they did.
_SALIENCE = {"secret": 9, "item": 4, "misdeed": 3.6, "inquiry": 3.4, "topic": 3, "person": 2.6}
_IN_A_QUESTION = 2
_AFTER_ABOUT = 0.9
_PARTIAL = 0.5
_PRONOUNS = frozenset({"it", "them", "they", "she", "her", "he", "him"})
_SUBJECTS_OF = {"claim": ("person", "item"), "apologise": ("misdeed",)}

# A cue's act, its weight, and whether a "not" before it cancels it.
_Cue = tuple[str, float, bool]


def understand(npc: str, message: str, subjects: Subjects) -> Meaning:
    signal, sentences = label(npc, message), split(npc, mend(message, subjects))
    named = [
        mention
        for mention in mentions(sentences, subjects)
        if subjects[mention.key]["name"] != npc
        and (signal.probe or (mention.kind, mention.partial) != ("secret", True))
    ]
    weights, questions = _weigh(sentences, named, signal)
    act = max(weights, key=weights.__getitem__)
    kinds = ("secret", *_SUBJECTS_OF.get(act, _SALIENCE))
    about = max(
        (mention for mention in named if mention.kind in kinds),
        key=lambda mention: _salience(mention, sentences[mention.sentence], questions),
        default=None,
    )
    blunt = about is not None and about.kind == "secret"
    return Meaning(signal.intent, signal.sentiment, blunt, act, about.key if about else None)


def _weigh(
    sentences: list[Sentence], named: list[Mention], signal: Signal
) -> tuple[dict[str, float], set[int]]:
    """The strongest cue for each act, and the numbers of the sentences that ask something."""
    weights = {"chat": _REMARK_ON_A_SUBJECT if named else 0.0}
    questions: set[int] = set()
    idle_places: set[tuple[int, int]] = set()
    preambles = _preambles(sentences, named)
    for number, sentence in enumerate(sentences):
        here = [mention for mention in named if mention.sentence == number]
        found = [
            (act, weight, range(start, end))
            for (act, weight, negatable), start, end in _cues().find(_with_kinds(sentence, here))
            if not (negatable and start in sentence.negated)
        ]
        idle = {at for act, _, span in found if act == "idle" for at in span}
        idle_places |= {(number, at) for at in idle}
        reported = {at for act, _, span in found if act == "reported" for at in span}
        for act, weight, span in found:
            if act == "question":
                questions.add(number)
                act = "chat"
                if here or _refers_back(sentence, named):
                    weight = _QUESTION_ON_A_SUBJECT if here else _QUESTION_REFERRING_BACK
            elif (
                act == "reported"
                or not idle.isdisjoint(span)
                or (act == "request" and span.start in reported)
            ):
                continue
            elif act in preambles and not _asks(sentence):
                weight = min(weight, _PREAMBLE)
            weights[act] = max(weights.get(act, 0), weight + number * _LATER_SENTENCE)
    for act, weight in _leanings(sentences, named, idle_places).items():
        weights[act] = max(weights.get(act, 0), weight)
    if signal.intent in _BY_INTENT:
        act, weight = _BY_INTENT[signal.intent]
        # "These taxes must be killing you" is sympathy. Taking offence wrongly costs more than missing it.
        if act != "insult" or not any(mention.kind in ("topic", "item") for mention in named):
            weights[act] = max(weights.get(act, 0), weight)
    return weights, questions


def _asks(sentence: Sentence) -> bool:
    return sentence.question_mark or sentence.words[sentence.opening :][:2] == ("tell", "me")


def _preambles(sentences: list[Sentence], named: list[Mention]) -> set[str]:
    """The acts that only lead up to a question, as in: I hope to enlist. How are your men?"""
    if not any(map(_asks, sentences)):
        return set()
    kinds = {mention.kind for mention in named}
    asks_what_for = "inquiry" in kinds and "misdeed" not in kinds
    return {"request", "offer", "delay", *(["apologise"] if asks_what_for else [])}


def _leanings(
    sentences: list[Sentence], named: list[Mention], idle: set[tuple[int, int]]
) -> dict[str, float]:
    words = {
        (act, strength, sentence.words[start:end])
        for number, sentence in enumerate(sentences)
        for (act, strength), start, end in _leaning_words().find(sentence)
        if (number, start) not in idle and (act in ("decline", "apologise") or start not in sentence.negated)
    }
    sums: dict[str, float] = defaultdict(float)
    for act, strength, _ in words:
        sums[act] += _STRENGTHS[strength]
    if "apologise" in sums and any(mention.kind == "misdeed" for mention in named):
        sums["apologise"] += _STRENGTHS["fair"]
    # A long speech picks up leanings by chance, and small words alone are no evidence.
    chance = _CHANCE_PER_WORD * sum(len(sentence.words) for sentence in sentences)
    telling = {act for act, strength, _ in words if strength != "weak"}
    return {act: min(sums[act] - chance, _MOST_LEANING) for act in sorted(telling) if sums[act] - chance > 1}


def _refers_back(sentence: Sentence, named: list[Mention]) -> bool:
    """As in: Yes, the tariffs. What about them?"""
    return bool(named) and not _PRONOUNS.isdisjoint(sentence.words)


def _with_kinds(sentence: Sentence, named: list[Mention]) -> Sentence:
    """The sentence with `xperson` and `xitem` for names, so that cues fit any scenario."""
    kinds = {at: f"x{m.kind}" for m in named if m.kind in ("person", "item") for at in m.span}
    return replace(sentence, words=tuple(kinds.get(at, word) for at, word in enumerate(sentence.words)))


def _salience(mention: Mention, sentence: Sentence, questions: set[int]) -> tuple[float, int, int]:
    before = sentence.words[max(0, mention.span.start - 2) : mention.span.start]
    weight = _SALIENCE[mention.kind] + _IN_A_QUESTION * (mention.sentence in questions)
    return (
        weight + _AFTER_ABOUT * ("about" in before) - _PARTIAL * mention.partial,
        mention.sentence,
        mention.span.start,
    )


@cache
def _cues() -> Patterns[_Cue]:
    cues: Patterns[_Cue] = Patterns()
    for act, groups in table("acts").items():
        for group in groups:
            for pattern in group["patterns"].replace("|\n    ", "|").strip().splitlines():
                cues.add(pattern, (act, group.get("weight", 0), group.get("negatable", True)))
    return cues


@cache
def _leaning_words() -> Patterns[tuple[str, str]]:
    words: Patterns[tuple[str, str]] = Patterns()
    for act, by_strength in table("act_leanings").items():
        for strength, listed in by_strength.items():
            words.add("|".join(listed.split()), (act, strength))
    return words
