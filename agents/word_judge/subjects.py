"""Finds where a speech mentions the people, items and topics of a scenario."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from typing import NamedTuple

from agents.word_judge.sentences import Sentence, split
from agents.word_judge.typos import everyday_words
from middleham.signals import Subject, Subjects

_ARTICLES = frozenset({"the", "a", "an"})
# After one of these, "pass" and "ring" are not things.
_BEFORE_VERBS = frozenset({"i", "you", "we", "they", "to", "will", "shall", "must", "not", "it"})
_ENDINGS = ("ing", "ed", "es", "y", "e")
_SHORTEST_STEM = 4
_SHORTEST_MISSPELT = 6
_LIKENESS = 0.74
# Scripts from here up, such as Thai and Chinese, put no spaces between words.
_FIRST_UNSPACED = "\u0e00"


@dataclass(frozen=True, slots=True)
class Mention:
    """`partial` is for one word of a longer name, such as "map" for the old map."""

    key: str
    kind: str
    sentence: int
    span: range
    partial: bool


class _Phrase(NamedTuple):
    words: tuple[str, ...]
    key: str
    kind: str
    partial: bool


def mentions(sentences: list[Sentence], subjects: Subjects) -> list[Mention]:
    """Where two overlap, the longer stands: "the tariff letter" is no mention of the tariffs."""
    index = _index(json.dumps(subjects))
    found = [
        Mention(phrase.key, phrase.kind, number, range(at, at + len(phrase.words)), phrase.partial)
        for number, sentence in enumerate(sentences)
        for at, word in enumerate(sentence.words)
        for phrase in index.get(_initial(word), ())
        if at + len(phrase.words) <= len(sentence.words)
        and all(map(_same if phrase.kind == "secret" else _alike, phrase.words, sentence.words[at:]))
        and not (phrase.partial and at and sentence.words[at - 1] in _BEFORE_VERBS)
    ]
    kept, used = [], set[tuple[int, int]]()
    for mention in sorted(found, key=lambda mention: (-len(mention.span), mention.partial)):
        places = {(mention.sentence, at) for at in mention.span}
        if used.isdisjoint(places):
            kept.append(mention)
            used |= places
    return kept


@lru_cache(maxsize=32)
def _index(subjects: str) -> dict[str, list[_Phrase]]:
    """Every way of naming a subject, by its initial. The subjects come as JSON so that they can be a key."""
    index = defaultdict(list)
    for key, subject in json.loads(subjects).items():
        for words, partial in _names(subject):
            if words:
                index[_initial(words[0])].append(_Phrase(words, key, subject["kind"], partial))
    return index


def _initial(word: str) -> str:
    return min(word[0], _FIRST_UNSPACED)


def _names(subject: Subject) -> Iterator[tuple[tuple[str, ...], bool]]:
    name = _plain(subject["name"])
    bare = name[1:] if len(name) > 1 and name[0] in _ARTICLES else name
    # Without its article, a secret's name may be an everyday word, as "marked" is.
    guarded = subject["kind"] == "secret" and bare != name
    yield from [(name, False), (bare, True)] if guarded else [(bare, False)]
    yield from ((_plain(words), False) for words in subject["words"])
    if subject["kind"] == "item" and len(bare) > 1:
        # In "the ring of keys" the thing is a ring, and in "the old map" a map.
        yield ((bare[bare.index("of", 1) - 1],) if "of" in bare[1:] else bare[-1:]), True


def _plain(text: str) -> tuple[str, ...]:
    return tuple(word for sentence in split("", text) for word in sentence.words)


def _same(known: str, typed: str) -> bool:
    """For secrets, where a guess would cost dearly: "information" is no misspelling of "informant"."""
    return (
        known in typed
        if known[0] >= _FIRST_UNSPACED
        else typed in (known, f"{known}s", re.sub("y$", "ies", known))
    )


@lru_cache(maxsize=65536)
def _alike(known: str, typed: str) -> bool:
    if _same(known, typed) or not _stems(known).isdisjoint(_stems(typed)):
        return True
    # A misspelling keeps the word's letters; "market" for "marked" and "guilty" for "guilds" do not.
    same_letters = set(known.removesuffix("s")) == set(typed.removesuffix("s"))
    long_enough = min(len(known), len(typed)) >= _SHORTEST_MISSPELT and abs(len(known) - len(typed)) <= 2
    if not (same_letters and long_enough) or typed in everyday_words():
        return False
    return SequenceMatcher(None, known, typed).ratio() >= _LIKENESS


def _stems(word: str) -> set[str]:
    """What the word may be a form of. A short stem is too often another word, as "win" is of "wine"."""
    stems = {word.removesuffix(ending) for ending in _ENDINGS}
    plurals = {word.removesuffix("s"), re.sub(r"(?<=x)es$", "", word), re.sub(r"ies$", "y", word)}
    return {word, *plurals, *(stem for stem in stems if len(stem) >= _SHORTEST_STEM)}
