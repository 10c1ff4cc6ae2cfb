"""All that the network is told of a line and its context. Nothing here knows one game from another."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from agents.speech_judge.encoder import Vector, lower_states, tokens_of
from agents.speech_judge.line import Line
from agents.speech_judge.subjects import KINDS
from agents.speech_judge.words import rarity, stem

_LAST_ACTS = ("ask", "locate", "offer", "agree", "decline")
_NAME, _OTHER_NAME, _PART_OF_NAME, _IN_EXAMPLES, _IN_ANSWERS, _IN_NAME = range(6)


class Features(NamedTuple):
    """`marks` has a row for each token, `traits` one for each subject, and `links` one for each pair."""

    states: Vector
    marks: Vector
    scene: Vector
    traits: Vector
    links: Vector


def features_of(line: Line) -> Features:
    pieces = [tokens_of(word) for word in line.words]
    # Each token takes its word's row, and the end marks take a blank one.
    rows = np.array([-1, *(at for at, tokens in enumerate(pieces) for _ in tokens), -1])
    shares = np.array([*(1 / len(tokens) for tokens in pieces), 0], np.float32)[rows]
    states = lower_states([token for tokens in pieces for token in tokens])[0]
    links = _links(line)[rows] * shares[:, None, None]
    return Features(states, _marks(line)[rows], _scene(line), _traits(line), links)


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
    places[1:, -1] = [
        len(e.name_stems & line.said) / (len(e.name_stems) or 1) for e in index.entries.values()
    ]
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
    stems, sharing = {word for word in places if places[word]}, defaultdict(list)
    for number, entry in enumerate(index.entries.values(), 1):
        for way, own in (
            (_IN_EXAMPLES, entry.stems),
            (_IN_ANSWERS, entry.answer_stems),
            (_IN_NAME, entry.name_stems),
        ):
            for word in stems & own:
                sharing[word, way].append(number)
    for (word, way), numbers in sharing.items():
        for at in places[word]:
            # A word that many subjects have weighs little.
            links[at, numbers, way] = rarity(line.words[at]) / len(numbers) ** 0.5
    return links
