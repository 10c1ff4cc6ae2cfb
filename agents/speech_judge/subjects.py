"""A context's subjects, made ready to be found by name and compared by meaning."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from agents.speech_judge.encoder import Vector, meaning
from agents.speech_judge.words import FUNCTION_WORDS, Words, is_negated, spoken, stem
from middleham.speech import Context, Subject

KINDS = ("person", "item", "place", "scenery", "topic", "secret", "question", "deed", "choice")
_ARTICLES = ("the", "a", "an")
_MOST_EXAMPLES, _MOST_SENTENCES, _LEAST_WORDS = 48, 24, 4
_MORE = ("tell", "me", "more")


@dataclass(frozen=True, slots=True)
class Mention:
    """`is_name` tells the subject's name from its other words. `is_partial` is "map" for the old map."""

    key: str
    start: int
    end: int
    is_name: bool
    is_partial: bool


class Entry:
    """What is worked out once for a subject and the text of its answers."""

    def __init__(self, subject: Subject, answers: str) -> None:
        self.subject, self.kind = subject, subject.kind
        self.phrases = [] if subject.detail_of else list(_phrases(subject))
        lines = [*subject.examples[:_MOST_EXAMPLES], subject.name]
        if subject.kind not in ("question", "choice") and not subject.detail_of:
            lines[-1] = f"Tell me about {subject.name}"
        self.examples = [words for line in lines if (words := example_of(line))]
        sentences = [
            tuple(words) for is_end, words in groupby(spoken(answers), ".?".__contains__) if not is_end
        ]
        self.sentences = [words for words in sentences if len(words) >= _LEAST_WORDS][:_MOST_SENTENCES]
        names = [spoken(text) for text in (subject.name, *subject.words)]
        self.spellings = {word for words in (*names, *self.examples) for word in words}
        self.name_stems, self.answer_stems = _stems(names), _stems(sentences)
        self.stems = _stems([self.spellings])
        self.is_more = subject.kind == "question" and _MORE in self.examples
        self.denials = sum(is_negated(" ".join(words)) for words in self.examples) / (len(self.examples) or 1)
        others = (
            bool(subject.detail_of),
            self.is_more,
            bool(answers),
            self.denials * (self.kind == "choice"),
        )
        self.traits = np.array([*(self.kind == kind for kind in KINDS), *others], np.float32)

    @cached_property
    def meanings(self) -> Vector:
        """Of its examples, and then of its answers' sentences."""
        rows = [meaning(words) for words in (*self.examples, *self.sentences)]
        return np.array(rows, np.float32).reshape(-1, 384)


class Index:
    """A subject's number is its place in `keys`, where 0 stands for no subject."""

    def __init__(self, subjects: Sequence[tuple[str, Subject]], answers: Sequence[tuple[str, str]]) -> None:
        texts = dict(answers)
        self.entries = {key: _entry(subject, texts.get(key, "")) for key, subject in subjects}
        self.keys = [None, *self.entries]
        self.numbers = {key: number for number, key in enumerate(self.keys)}
        self.more = next((key for key, one in self.entries.items() if one.is_more), None)
        self.parents = np.array([0, *(self.numbers.get(subject.detail_of, 0) for _, subject in subjects)])
        self._by_first_word: dict[str, list[tuple[Words, str, bool, bool]]] = defaultdict(list)
        self._by_kind: dict[str, list[str]] = {kind: [] for kind in KINDS}
        for key, one in self.entries.items():
            self._by_kind[one.kind].append(key)
            for words, is_name, is_partial in one.phrases:
                self._by_first_word[words[0]].append((words, key, is_name, is_partial))

    @cached_property
    def traits(self) -> Vector:
        rows = [np.zeros(len(KINDS) + 4, np.float32), *(one.traits for one in self.entries.values())]
        return np.array(rows)

    @cached_property
    def meanings(self) -> Vector:
        return np.concatenate([np.zeros((1, 384), np.float32), *(e.meanings for e in self.entries.values())])

    @cached_property
    def owners(self) -> NDArray[np.int64]:
        """For each of `meanings`, twice its subject's number, and one more for a sentence of an answer."""
        counts = [len(some) for one in self.entries.values() for some in (one.examples, one.sentences)]
        return np.repeat(np.arange(len(counts) + 2), [1, 0, *counts])

    @cached_property
    def holders(self) -> list[dict[str, list[int]]]:
        """By stem, the subjects that have it in their examples; in their answers; and in their names."""
        found = [defaultdict[str, list[int]](list) for _ in range(3)]
        for number, one in enumerate(self.entries.values(), 1):
            for holders, stems in zip(found, (one.stems, one.answer_stems, one.name_stems), strict=True):
                for word in stems:
                    holders[word].append(number)
        return [*found]

    @cached_property
    def name_sizes(self) -> list[int]:
        return [1, *(len(one.name_stems) or 1 for one in self.entries.values())]

    @cached_property
    def spellings(self) -> set[str]:
        """What a slip may be mended into, which is never a secret."""
        return set().union(*(one.spellings for one in self.entries.values() if one.kind != "secret"))

    def kind_of(self, key: str | None) -> str | None:
        return self.entries[key].kind if key in self.entries else None

    def of_kind(self, kind: str) -> list[str]:
        return self._by_kind[kind]

    def mentions(self, words: Words) -> list[Mention]:
        """Where two overlap, the longer stands: "the tariff letter" is no mention of the tariffs."""
        stems = tuple(map(stem, words))
        found = [
            Mention(key, at, at + len(phrase), is_name, is_partial)
            for at, word in enumerate(stems)
            for phrase, key, is_name, is_partial in self._by_first_word.get(word, ())
            if stems[at : at + len(phrase)] == phrase
        ]
        things = [one for one in found if self.kind_of(one.key) != "choice"]
        kept: dict[tuple[str, int], Mention] = {}
        for one in found:
            if not any(o.start <= one.start and one.end <= o.end and _size(o) > _size(one) for o in things):
                kept.setdefault((one.key, one.start), one)
        return list(kept.values())


def index_of(context: Context) -> Index:
    return _index(tuple(context.subjects.items()), tuple(context.answers.items()))


# An index's meanings take up to 4 MB.
_index = lru_cache(maxsize=16)(Index)
_entry = lru_cache(maxsize=4096)(Entry)


def example_of(line: str) -> Words:
    words = spoken(line)
    return words[:-1] if words[-1:] == (".",) else words


def _stems(texts: Iterable[Iterable[str]]) -> frozenset[str]:
    return frozenset(stem(word) for words in texts for word in words if word not in FUNCTION_WORDS)


def _size(mention: Mention) -> int:
    return mention.end - mention.start


def _phrases(subject: Subject) -> Iterator[tuple[Words, bool, bool]]:
    for at, text in enumerate((subject.name, *subject.words)):
        words = tuple(map(stem, spoken(text)))
        # Without its article, a secret's name may be an everyday word, as "marked" is.
        if words[1:] and words[0] in _ARTICLES and not (subject.kind == "secret" and at == 0):
            words = words[1:]
        if words:
            yield words, at == 0 or subject.kind == "person", False
        if at == 0 and words[1:] and subject.kind == "item":
            # In "the ring of keys" the thing is a ring, and in "the old map" a map.
            yield (words[words.index("of", 1) - 1 if "of" in words[1:] else -1],), False, True
