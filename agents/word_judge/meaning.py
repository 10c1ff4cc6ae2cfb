"""What a speech does and what it is about, for the intrigue rules."""

from dataclasses import replace
from functools import cache

from agents.word_judge.patterns import Patterns
from agents.word_judge.sentences import Sentence, split
from agents.word_judge.subjects import Mention, mentions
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
_REMARK_ON_A_SUBJECT = 1.8
_LATER_SENTENCE = 0.01
# A thing is more often the point of a sentence than the person who lost it, or the evening that they did.
_SALIENCE = {"secret": 9, "item": 4, "misdeed": 3.6, "inquiry": 3.4, "topic": 3, "person": 2.6}
_IN_A_QUESTION = 2
_AFTER_ABOUT = 0.9
_PARTIAL = 0.5
_SUBJECTS_OF = {"claim": ("person", "item"), "apologise": ("misdeed",)}

# A cue's act, its weight, and whether a "not" before it cancels it.
_Cue = tuple[str, float, bool]


def understand(npc: str, message: str, subjects: Subjects) -> Meaning:
    signal, sentences = label(npc, message), split(npc, message)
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
    questions = set()
    for number, sentence in enumerate(sentences):
        here = [mention for mention in named if mention.sentence == number]
        found = [
            (act, weight, range(start, end))
            for (act, weight, negatable), start, end in _cues().find(_with_kinds(sentence, here))
            if not (negatable and start in sentence.negated)
        ]
        idle = {at for act, _, span in found if act == "idle" for at in span}
        for act, weight, span in found:
            if act == "question":
                questions.add(number)
                act, weight = "chat", _QUESTION_ON_A_SUBJECT if here else weight
            elif act == "idle" or not idle.isdisjoint(span):
                continue
            weights[act] = max(weights.get(act, 0), weight + number * _LATER_SENTENCE)
    if signal.intent in _BY_INTENT:
        act, weight = _BY_INTENT[signal.intent]
        weights[act] = max(weights.get(act, 0), weight)
    return weights, questions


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
