"""What a speech does and what it is about, for the intrigue rules."""

import json
from collections.abc import Container
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from agents.word_judge.features import wording
from agents.word_judge.patterns import Patterns
from agents.word_judge.sentences import Sentence, split
from agents.word_judge.subjects import Mention, mentions
from agents.word_judge.typos import mend
from agents.word_judge.verdict import label
from agents.word_judge.vocabulary import table
from agents.word_judge.weights import shipped
from middleham.signals import INTRIGUE_ACTS, Meaning, Signal, Subjects

_QUESTION_ON_A_SUBJECT = 3.5
_PREAMBLE = 3.3
_QUESTION_REFERRING_BACK = 3.25
_REMARK_ON_A_SUBJECT = 1.8
_LATER_SENTENCE = 0.01
_HOSTILE_TONE = 3.2
# In the model's hundredths of a log-odds, for each point of a cue's weight.
_CUE_BONUS = 40
# These can cost the player dearly, so one that no cue supports must win by this much.
_BENEFIT_OF_DOUBT = dict.fromkeys(("insult", "bribe", "claim"), 100)
_HOSTILE_INTENTS = ("threat", "rude", "accusation")
# A thing is more often the point of a sentence than the person who lost it, or the evening that they did.
_SALIENCE = {"secret": 9, "item": 4, "misdeed": 3.6, "inquiry": 3.4, "topic": 3, "person": 2.6}
_IN_A_QUESTION = 2
_AFTER_ABOUT = 0.9
_PARTIAL = 0.5
_PRONOUNS = frozenset({"it", "them", "they", "she", "her", "he", "him"})
_SUBJECTS_OF = {"claim": ("person", "item"), "apologise": ("misdeed",)}

# A cue's act, its weight, and whether a "not" before it cancels it.
_Cue = tuple[str, float, bool]


@dataclass(frozen=True, slots=True)
class Reading:
    """What is found in a speech before its act is chosen. act_weights.tsv weighs the `features`."""

    signal: Signal
    sentences: list[Sentence]
    named: list[Mention]
    questions: set[int]
    cues: dict[str, float]
    features: dict[str, int]


def read(npc: str, message: str, subjects: Subjects) -> Reading:
    signal, sentences = label(npc, message), split(npc, mend(message, subjects))
    named = [
        mention
        for mention in mentions(sentences, subjects)
        if subjects[mention.key]["name"] != npc
        and (signal.probe or (mention.kind, mention.partial) != ("secret", True))
    ]
    cues, questions = _weigh(sentences, named)
    names = [
        "shape:any",
        f"cue:intent {signal.intent}",
        f"cue:best {max(cues, key=cues.__getitem__)} {int(max(cues.values()))}",
        *(f"cue:{act}" for act, weight in cues.items() if weight),
        *(f"shape:names {mention.kind}" for mention in named),
        *(f"shape:asks of {mention.kind}" for mention in named if mention.sentence in questions),
    ]
    for number, sentence in enumerate(sentences):
        here = [mention for mention in named if mention.sentence == number]
        names += wording(_with_kinds(sentence, here, _SALIENCE))
        names += (f"class:{act} {strength}" for (act, strength), _, _ in _leaning_words().find(sentence))
    return Reading(signal, sentences, named, questions, cues, dict.fromkeys(names, 1))


def _best_act(reading: Reading) -> str:
    weights, cues = shipped("act_weights.tsv"), dict(reading.cues)
    rows = [weights[name] for name in reading.features if name in weights]
    totals: dict[str, float] = dict(zip(INTRIGUE_ACTS, map(sum, zip(*rows, strict=True)), strict=True))
    # "These taxes must be killing you" is sympathy. Taking offence wrongly costs more than missing it.
    if reading.signal.intent in _HOSTILE_INTENTS and all(
        m.kind not in ("topic", "item") for m in reading.named
    ):
        cues.setdefault("insult", _HOSTILE_TONE)
    for act in INTRIGUE_ACTS:
        totals[act] += _CUE_BONUS * cues[act] if act in cues else -_BENEFIT_OF_DOUBT.get(act, 0)
    return max(totals, key=totals.__getitem__)


def understand(npc: str, message: str, subjects: Subjects) -> Meaning:
    return _understood(npc, message, json.dumps(subjects))


@lru_cache(maxsize=2048)
def _understood(npc: str, message: str, subjects: str) -> Meaning:
    """Agents say the same things in episode after episode. The subjects come as JSON, to be a key."""
    reading = read(npc, message, json.loads(subjects))
    signal, sentences, named, questions = reading.signal, reading.sentences, reading.named, reading.questions
    act = _best_act(reading) if sentences else "chat"
    kinds = ("secret", *_SUBJECTS_OF.get(act, _SALIENCE))
    about = max(
        (mention for mention in named if mention.kind in kinds),
        key=lambda mention: _salience(mention, sentences[mention.sentence], questions),
        default=None,
    )
    blunt = about is not None and about.kind == "secret"
    return Meaning(signal.intent, signal.sentiment, blunt, act, about.key if about else None)


def _weigh(sentences: list[Sentence], named: list[Mention]) -> tuple[dict[str, float], set[int]]:
    """The strongest cue for each act, and the numbers of the sentences that ask something."""
    weights = {"chat": _REMARK_ON_A_SUBJECT if named else 0.0}
    questions: set[int] = set()
    preambles = _preambles(sentences, named)
    for number, sentence in enumerate(sentences):
        here = [mention for mention in named if mention.sentence == number]
        found = [
            (act, weight, range(start, end))
            for (act, weight, negatable), start, end in _cues().find(_with_kinds(sentence, here))
            if not (negatable and start in sentence.negated)
        ]
        idle = {at for act, _, span in found if act == "idle" for at in span}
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


def _refers_back(sentence: Sentence, named: list[Mention]) -> bool:
    """As in: Yes, the tariffs. What about them?"""
    return bool(named) and not _PRONOUNS.isdisjoint(sentence.words)


def _with_kinds(
    sentence: Sentence, named: list[Mention], masked: Container[str] = ("person", "item")
) -> Sentence:
    """The sentence with `xperson` and `xitem` for names, so that cues fit any scenario."""
    kinds = {at: f"x{m.kind}" for m in named if m.kind in masked for at in m.span}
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
