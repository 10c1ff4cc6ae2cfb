"""All that the network is told of a line and its context. Nothing here knows one game from another."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from agents.speech_judge.encoder import Vector, lower_states, tokens_of
from agents.speech_judge.line import Line
from agents.speech_judge.subjects import KINDS, Index
from agents.speech_judge.words import rarity, stem

_LAST_ACTS = ("ask", "locate", "offer", "agree", "decline")
_NAME, _OTHER_NAME, _PART_OF_NAME, _IN_EXAMPLES, _IN_ANSWERS, _IN_NAME = range(6)


class Features(NamedTuple):
    """`marks` has a row for each token, `traits` one for each subject, and `links` one for each pair.

    `known` has each subject's two rows among the learned vectors: in general, and with this listener.
    `setting` has those of the listener and of the last act's subject. Row 0 is for whatever is unknown.
    """

    states: Vector
    marks: Vector
    scene: Vector
    traits: Vector
    links: Vector
    known: NDArray[np.int64]
    setting: NDArray[np.int64]


class Learned:
    """The `names_to_learn` that have a vector, in the order of their rows."""

    def __init__(self, names: Sequence[str]) -> None:
        self.rows = {name: row for row, name in enumerate(names)}


def features_of(line: Line, learned: Learned) -> Features:
    pieces = [tokens_of(word) for word in line.words]
    # Each token takes its word's row, and the end marks take a blank one.
    rows = np.array([-1, *(at for at, tokens in enumerate(pieces) for _ in tokens), -1])
    shares = np.array([*(1 / len(tokens) for tokens in pieces), 0], np.float32)[rows]
    states = lower_states([token for tokens in pieces for token in tokens])[0]
    links = _links(line)[rows]
    links *= shares[:, None, None]
    known = _known(learned, line.index, line.context.listener)
    present = [line.context.listener, line.context.last and line.context.last.about]
    setting = np.array(
        [known[line.index.numbers[key], 0] if key in line.index.entries else 0 for key in present]
    )
    return Features(states, _marks(line)[rows], _scene(line), _traits(line), links, known, setting)


def names_to_learn(index: Index, listener: str) -> list[str]:
    """Two for each of `index.keys`. A subject that is renamed is taken for a new one."""
    person = index.entries[listener].subject.name if listener in index.entries else ""
    names = ["", f"{person}:"]
    for key, entry in index.entries.items():
        name = f"{key} {entry.subject.name}"
        names += (name, "" if entry.subject.detail_of else f"{person}: {name}")
    return names


@lru_cache(maxsize=16)
def _known(learned: Learned, index: Index, listener: str) -> NDArray[np.int64]:
    return np.array([learned.rows.get(name, 0) for name in names_to_learn(index, listener)]).reshape(-1, 2)


def _marks(line: Line) -> Vector:
    """For each word: how rare it is, whether it was just said, and what sort of subject it names."""
    context, marks = line.context, np.zeros((len(line.words) + 1, len(KINDS) + 8), np.float32)
    marks[:-1, 0] = [rarity(word) for word in line.words]
    marks[:-1, 1] = [stem(word) in line.said for word in line.words]
    groups = ([context.listener], line.mentioned[:1], line.mentioned, context.pending, context.wanted)
    for one in line.mentions:
        kind = line.index.kind_of(one.key)
        row = [one.is_name, *(one.key in keys for keys in groups), *(kind == each for each in KINDS)]
        marks[one.start : one.end, 2:] = np.maximum(marks[one.start : one.end, 2:], row)
    return marks


def _scene(line: Line) -> Vector:
    context, index = line.context, line.index
    choices, last = index.of_kind("choice"), context.last
    return np.array(
        [
            context.asked,
            "?" in context.said[-60:],
            bool(context.said),
            bool(choices),
            max((index.entries[key].denials for key in choices), default=0) > 0.6,
            bool(context.pending),
            bool(context.wanted),
            bool(index.of_kind("deed")),
            bool(index.more),
            last is not None and index.kind_of(last.about) == "question",
            *(last is not None and last.kind == kind for kind in _LAST_ACTS),
            *(index.kind_of(next(iter(line.mentioned), None)) == kind for kind in KINDS[:5]),
        ],
        np.float32,
    )


def _traits(line: Line) -> Vector:
    """For each subject: its kind, and its place in the talk so far."""
    context, index, mentioned = line.context, line.index, line.mentioned
    last = index.numbers.get(context.last.about, 0) if context.last else 0
    groups: tuple[Collection[str | None], ...] = (
        [None],
        [context.listener],
        mentioned[:1],
        mentioned,
        {index.kind_of(key): key for key in reversed(mentioned)}.values(),
        context.pending,
        context.wanted,
        [index.keys[last]] * bool(last),
        [index.keys[index.parents[last]]] * bool(index.parents[last]),
    )
    places = np.zeros((len(index.keys), len(groups) + 1), np.float32)
    for column, keys in enumerate(groups):
        places[[index.numbers[key] for key in keys if key in index.numbers], column] = 1
    for word in line.said & index.holders[-1].keys():
        places[index.holders[-1][word], -1] += 1
    places[:, -1] /= index.name_sizes
    return np.concatenate([index.traits, places], axis=1)


def _links(line: Line) -> Vector:
    """For each word and subject, the ways in which the one points to the other."""
    index, places = line.index, defaultdict[str, list[int]](list)
    links = np.zeros((len(line.words) + 1, len(index.keys), 6), np.float32)
    for one in line.mentions:
        way = _NAME if one.is_name else _PART_OF_NAME if one.is_partial else _OTHER_NAME
        links[one.start : one.end, index.numbers[one.key], way] = (one.end - one.start) ** -0.5
    for at, word in enumerate(line.words):
        places[stem(word)] += [at] if rarity(word) else []
    for word, found in places.items():
        for way, holders in enumerate(index.holders, _IN_EXAMPLES):
            numbers = holders.get(word, [])
            for at in found if numbers else ():
                # A word that many subjects have weighs little.
                links[at, numbers, way] = rarity(line.words[at]) / len(numbers) ** 0.5
    return links
