"""Finds which subjects' answers a clause draws on, by its words and by its meaning."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from itertools import accumulate

import numpy as np

from agents.speech_judge.encoder import Encoding, Vector
from agents.speech_judge.subjects import FUNCTION_WORDS, rarity
from agents.speech_judge.words import folded, plain_words, stem

_MOST_SENTENCES, _LEAST_WORDS = 24, 4


class Recall:
    def __init__(self, answers: tuple[tuple[str, str], ...]) -> None:
        self._answers = answers
        self._stems = {key: _stems(text) for key, text in answers}
        self._having: dict[str, list[str]] = {}
        for key, stems in self._stems.items():
            for word in stems:
                self._having.setdefault(word, []).append(key)

    def sharing(self, words: Iterable[str]) -> dict[str, float]:
        """By subject, the weight of the words in its answers. A word of many answers weighs little."""
        sizes: dict[str, float] = {}
        for word, size in {stem(word): rarity(word) for word in words}.items():
            for key in (keys := self._having.get(word, [])):
                sizes[key] = sizes.get(key, 0) + size / len(keys) ** 0.5
        return sizes

    def alike(self, meaning: Vector) -> dict[str, float]:
        """By subject, the likeness of the nearest sentence of its answers."""
        if not self._answers:
            return {}
        sentences, starts = self._sentences
        return dict(zip(self._stems, np.maximum.reduceat(sentences @ meaning, starts).tolist(), strict=True))

    @cached_property
    def _sentences(self) -> tuple[Vector, list[int]]:
        """Their meanings, and the row at which each subject's begin."""
        each = [_meanings(text) for _, text in self._answers]
        return np.stack([row for rows in each for row in rows]), [0, *accumulate(map(len, each[:-1]))]


def recall_of(answers: Mapping[str, str]) -> Recall:
    return _recall(tuple(answers.items()))


_recall = lru_cache(maxsize=16)(Recall)


def encode_ahead(answers: Iterable[str]) -> None:
    for text in answers:
        _meanings(text)


@lru_cache(maxsize=1024)
def _stems(text: str) -> frozenset[str]:
    return frozenset(stem(word) for word in plain_words(folded(text)) if word not in FUNCTION_WORDS)


@lru_cache(maxsize=1024)
def _meanings(text: str) -> list[Vector]:
    sentences = [plain_words(one) for one in re.split(r"[.!?]", folded(text))]
    telling = [words for words in sentences if len(words) >= _LEAST_WORDS] or sentences[:1]
    return [_meaning(" ".join(words)) for words in telling[:_MOST_SENTENCES]]


@lru_cache(maxsize=2048)
def _meaning(sentence: str) -> Vector:
    return Encoding(sentence).meaning
