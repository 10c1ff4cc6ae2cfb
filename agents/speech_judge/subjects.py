"""A context's subjects, made ready to be found by name and compared by meaning."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from agents.speech_judge import clauses, kinds
from agents.speech_judge.encoder import Vector, vocabulary
from agents.speech_judge.words import Words, folded, plain_words, stem
from middleham.speech import Subject

_ARTICLES = ("the", "a", "an")
_COMPARED = ("topic", "question", "secret", "choice")
_MOST_EXAMPLES = 48
_FUNCTION_WORDS = """
a about after again all also am an and any anyone anything are as at be because been before being but by can
could did do does doing else even ever for from get go got had has have he her here him his how i if in into
is it just know let like may me mean might mind more much must my no not now of on one only or our out
please quite really said say says shall she should so some someone something still tell than that the their
them then there these they think this those to too up us very want was we well were what when where which
who whom whose why will with would yes yet you your
"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())


@dataclass(frozen=True, slots=True)
class Mention:
    """`is_name` tells the subject's name from its other words. `is_partial` is "map" for the old map."""

    key: str
    start: int
    end: int
    is_name: bool
    is_partial: bool


class Entry:
    """What is worked out once for a subject."""

    def __init__(self, subject: Subject) -> None:
        self.subject, self.kind = subject, subject.kind
        self.phrases = list(_phrases(subject))
        lines = list(subject.examples[:_MOST_EXAMPLES])
        if subject.kind == "choice":
            lines.append(subject.name)
        elif subject.kind in _COMPARED and subject.kind != "question":
            lines.append(f"Tell me about {subject.name}")
        self.examples = [clause for line in lines if (clause := clauses.whole(line)).words]
        self.spellings = {
            word for text in (subject.name, *subject.words, *lines) for word in plain_words(folded(text))
        }
        self.content = {stem(word) for word in self.spellings - FUNCTION_WORDS}

    @cached_property
    def meanings(self) -> Vector:
        return np.stack([kinds.encoded(example).meaning for example in self.examples])

    @cached_property
    def manner(self) -> kinds.Odds:
        """What kinds of thing its examples do."""
        each = [kinds.odds_of(example, kinds.encoded(example)) for example in self.examples]
        return {kind: max(odds[kind] for odds in each) for kind in each[0]} if each else {}

    @cached_property
    def withholds(self) -> bool:
        """Whether its examples mostly decline to say."""
        each = [kinds.odds_of(example, kinds.encoded(example))["withhold"] for example in self.examples]
        return sum(each) > 0.4 * len(each)

    def likenesses(self, meaning: Vector) -> list[float]:
        """To each of the examples."""
        found: list[float] = (self.meanings @ meaning).tolist() if self.examples else []
        return found


class Index:
    def __init__(self, subjects: Sequence[tuple[str, Subject]]) -> None:
        self.entries = {key: entry(subject) for key, subject in subjects}
        self._by_first_word: dict[str, list[tuple[Words, str, bool, bool]]] = defaultdict(list)
        # A slip is never mended into a secret.
        self.spellings: set[str] = set()
        self.secret_spellings: set[str] = set()
        for key, one in self.entries.items():
            (self.secret_spellings if one.kind == "secret" else self.spellings).update(one.spellings)
            for words, is_name, is_partial in one.phrases if one.kind != "choice" else ():
                self._by_first_word[words[0]].append((words, key, is_name, is_partial))

    @cached_property
    def more(self) -> str | None:
        """The game's own question for hearing more, if it has one."""
        return self._asked_by("tell me more")

    @cached_property
    def meaning(self) -> str | None:
        """Its question for what a word means, if it has one."""
        return self._asked_by("what does that word mean")

    def _asked_by(self, text: str) -> str | None:
        keys = self.of_kind("question")
        return next((key for key in keys for one in self.entries[key].examples if one.text == text), None)

    def of_kind(self, kind: str) -> list[str]:
        return [key for key, one in self.entries.items() if one.kind == kind]

    def mentions(self, words: Words) -> list[Mention]:
        """Where two overlap, the longer stands: "the tariff letter" is no mention of the tariffs."""
        stems = tuple(map(stem, words))
        found = [
            Mention(key, at, at + len(phrase), is_name, is_partial)
            for at, word in enumerate(stems)
            for phrase, key, is_name, is_partial in self._by_first_word.get(word, ())
            if stems[at : at + len(phrase)] == phrase
        ]
        kept: dict[tuple[str, int], Mention] = {}
        for one in found:
            if not any(o.start <= one.start and one.end <= o.end and _size(o) > _size(one) for o in found):
                kept.setdefault((one.key, one.start), one)
        return list(kept.values())


def index_of(subjects: Mapping[str, Subject]) -> Index:
    return _index(tuple(subjects.items()))


_index = lru_cache(maxsize=32)(Index)
entry = lru_cache(maxsize=2048)(Entry)


def rarity(word: str) -> float:
    """From 0 for a function word to 1 for a rare one. The encoder's words are listed commonest first."""
    if word in FUNCTION_WORDS:
        return 0
    return min(1, max(0.2, math.log10(vocabulary().get(word, 10_000)) / 2 - 0.9))


def _size(mention: Mention) -> int:
    return mention.end - mention.start


def _phrases(subject: Subject) -> Iterator[tuple[Words, bool, bool]]:
    for at, text in enumerate((subject.name, *subject.words)):
        words = tuple(map(stem, plain_words(folded(text))))
        # Without its article, a secret's name may be an everyday word, as "marked" is.
        if words[1:] and words[0] in _ARTICLES and not (subject.kind == "secret" and at == 0):
            words = words[1:]
        if words:
            yield words, at == 0 or subject.kind == "person", False
        if at == 0 and words[1:] and subject.kind == "item":
            # In "the ring of keys" the thing is a ring, and in "the old map" a map.
            yield (words[words.index("of", 1) - 1 if "of" in words[1:] else -1],), False, True
