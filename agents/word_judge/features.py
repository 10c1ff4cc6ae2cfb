"""Describes a speech as the named, whole-number features that weights.tsv weighs.

A name is a family, a colon and a detail:

    word:burn       a word less its ending
    pair:i will     two words in a row, where ^ starts a sentence and $ or ? ends it
    class:@fool     a word from that class of classes.toml
    near:a @fool    such a word with its neighbour
    shape:...       how the sentences open, how long the speech is and whom it mentions
    cue:threat 7    a kind of cue from the phrase tables, with its weight there
    score:...       the tables' total for an intent, in tenths

A negated word or class has a ! before it.
"""

from functools import cache, lru_cache
from itertools import pairwise

from agents.word_judge.evidence import Hit, firmness, leaning
from agents.word_judge.sentences import Sentence
from agents.word_judge.vocabulary import phrases, table
from middleham.signals import INTENTS

_SECOND_PERSON = frozenset(("you", "your", "yours", "yourself"))
_FIRST_PERSON = frozenset(("i", "me", "my", "we", "our"))
# Beyond this, more set phrases make an intent no likelier.
_MOST_FIRMNESS = 80
_MOST_LEANING = 40


def describe(sentences: list[Sentence], hits: dict[str, list[Hit]]) -> dict[str, int]:
    """Scores have a size. Every other feature is 1, however often it occurs."""
    words = [word for sentence in sentences for word in sentence.words]
    you, me = not _SECOND_PERSON.isdisjoint(words), not _FIRST_PERSON.isdisjoint(words)
    names = [
        "shape:any",
        f"shape:sentences {min(len(sentences), 3)}",
        f"shape:words under {2 ** min(len(words).bit_length(), 6)}",
        f"shape:you {you:d} me {me:d}",
        *(f"cue:{kind} {hit.cue.weight:g}" for kind, found in hits.items() for hit in found),
    ]
    for sentence in sentences:
        names += wording(sentence)
    if sentences:
        names.append(f"shape:ends {_stop(sentences[-1])}")
    features = dict.fromkeys(names, 1)
    for intent in INTENTS:
        if found := hits[intent]:
            features[f"score:{intent} phrases"] = min(firmness(found), _MOST_FIRMNESS)
            features[f"score:{intent} leanings"] = min(leaning(found, len(words)), _MOST_LEANING)
            # A speech tends to come to its purpose last.
            closing = [hit for hit in found if hit.sentence == len(sentences) - 1]
            features[f"score:{intent} closing"] = min(firmness(closing), _MOST_FIRMNESS)
    return features


def wording(sentence: Sentence) -> list[str]:
    marks = ["!" if index in sentence.negated else "" for index in range(len(sentence.words))]
    stems = [mark + _stem(word) for mark, word in zip(marks, sentence.words, strict=True)]
    row = ["^", *stems, _stop(sentence)]
    names = [f"pair:{first} {second}" for first, second in pairwise(row)]
    names.append(f"shape:opens {sentence.words[sentence.opening]} {row[-1]}")
    classes = _classes()
    for index, (mark, word) in enumerate(zip(marks, sentence.words, strict=True)):
        before, stem, after = row[index : index + 3]
        names.append(f"word:{stem}")
        for name in classes.get(word, ()):
            names += f"class:{mark}{name}", f"near:{before} {mark}{name}", f"near:{mark}{name} {after}"
    return names


def _stop(sentence: Sentence) -> str:
    return "?" if sentence.question_mark else "$"


@lru_cache(maxsize=10_000)
def _stem(word: str) -> str:
    for ending in ("ing", "ed", "es", "s", "ly", "e"):
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            return word.removesuffix(ending)
    return word


@cache
def _classes() -> dict[str, list[str]]:
    """Classes let a word that no training line holds borrow the weights of its fellows."""
    classes: dict[str, list[str]] = {}
    for name in table("classes"):
        for phrase in phrases(f"@{name}"):
            if len(phrase) == 1:
                classes.setdefault(phrase[0], []).append(f"@{name}")
    return classes
