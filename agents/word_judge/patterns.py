"""Finds patterns of whole words in a sentence.

A pattern is a row of slots with spaces between. A slot is a set of words (see vocabulary.py), or:

    %ed     any word of five letters or more with that ending; also %ing and %est
    a|b?    a set of words that may be left out
    ~3      up to three words, none of them a negator
    *3      up to three words of any kind
    ^  $    the start and the end of a clause
    ^^      the start of the sentence, or of its first clause after words such as "well" and "Captain"
    ??      the sentence has a question mark

All patterns share one tree, and none can loop, so the time taken grows in step with the sentence's length.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, TypeVar

from agents.word_judge.sentences import NEGATORS, Sentence
from agents.word_judge.vocabulary import phrases

T = TypeVar("T")


@dataclass(slots=True, eq=False)
class _Node:
    by_slot: dict[str, "_Node"] = field(default_factory=dict)
    by_word: dict[str, list["_Node"]] = field(default_factory=dict)
    # Gaps, edges and optional slots: the ways on that don't depend on the next word.
    jumps: list[tuple[str, "_Node"]] = field(default_factory=list)
    finished: list[int] = field(default_factory=list)


class Patterns(Generic[T]):
    """Patterns, each with a value to report where it is found."""

    def __init__(self) -> None:
        self._root = _Node()
        self._values: list[T] = []

    def add(self, pattern: str, value: T) -> None:
        node = self._root
        for slot in pattern.split():
            if slot not in node.by_slot:
                node.by_slot[slot] = _attach(node, slot)
            node = node.by_slot[slot]
        node.finished.append(len(self._values))
        self._values.append(value)

    def find(self, sentence: Sentence) -> Iterator[tuple[T, int, int]]:
        """Each match's value, with the positions where it starts and ends."""
        keys = [*map(_keys, sentence.words), ()]
        for start in range(len(sentence.words)):
            pending = [(self._root, start)]
            while pending:
                node, at = pending.pop()
                for number in node.finished:
                    yield self._values[number], start, at
                for key in keys[at]:
                    for child in node.by_word.get(key, ()):
                        pending.append((child, at + 1))
                for slot, child in node.jumps:
                    if slot == "?":
                        pending.append((child, at))
                        continue
                    for landing in _landings(slot, sentence, at):
                        pending.append((child, landing))


@lru_cache(maxsize=10_000)
def _keys(word: str) -> tuple[str, ...]:
    for ending in ("ed", "ing", "est"):
        if len(word) >= 5 and word.endswith(ending):
            return word, f"%{ending}"
    return (word,)


def _attach(node: _Node, slot: str) -> _Node:
    child = _Node()
    if slot in ("^", "^^", "$", "??") or slot[0] in "~*":
        node.jumps.append((slot, child))
        return child
    if slot.endswith("?"):
        node.jumps.append(("?", child))
    for *lead, last in sorted(phrases(slot.removesuffix("?"))):
        step = node
        for word in lead:
            # The underscore keeps a phrase's inner steps apart from one-word slots.
            if f"{word}_" not in step.by_slot:
                step.by_slot[f"{word}_"] = _Node()
                step.by_word.setdefault(word, []).append(step.by_slot[f"{word}_"])
            step = step.by_slot[f"{word}_"]
        step.by_word.setdefault(last, []).append(child)
    return child


def _landings(slot: str, sentence: Sentence, at: int) -> range:
    """The positions that a jump from `at` can reach."""
    if slot == "^":
        return range(at, at + (at in sentence.starts))
    if slot == "^^":
        return range(at, at + (at <= sentence.opening))
    if slot == "$":
        return range(at, at + (at in sentence.ends))
    if slot == "??":
        return range(at, at + sentence.question_mark)
    skipped = 0
    for word in sentence.words[at : at + int(slot[1:])]:
        if slot[0] == "~" and word in NEGATORS:
            break
        skipped += 1
    return range(at, at + skipped + 1)
