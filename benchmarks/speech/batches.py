"""Turns training lines into padded tensors: what the network is given, and what it should make of it."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice, product

import numpy as np
import torch
from torch import Tensor

from agents.speech_judge.encoder import meaning, stored_meanings, tokens_of
from agents.speech_judge.features import Features, Learned, features_of, names_to_learn
from agents.speech_judge.line import parsed
from agents.speech_judge.network import PARTS
from agents.speech_judge.subjects import Entry, Index, example_of
from agents.speech_judge.words import spoken
from benchmarks.speech.composing import ANY, Lesson
from benchmarks.speech.lessons import Teacher
from benchmarks.speech.model import MOST_KINDS, NEVER
from middleham.speech import MANNERS, Act, Context

BATCH, _SORTED_TOGETHER, _MOST_WAYS = 32, 512, 6
_NAMES = [*PARTS]
_HARMLESS = {"choice": [None], "answer": [None, "decline"], "deed": [None, *PARTS["deed"][:5]]}


@dataclass(slots=True)
class _Example:
    """`kinds` and `subjects` have what is right for each part, in each of the ways to take the line.

    `unanswered` is 1 or 0 for a subject of the question where that is known, and else -1. `span` has the
    tokens of the line's point, if that is one sentence and is the part `focus`. `anchor` is its
    meaning, if it is a question.
    """

    features: Features
    index: Index
    kinds: np.ndarray
    subjects: np.ndarray
    unanswered: np.ndarray
    focus: int
    span: np.ndarray
    anchor: np.ndarray


def _kinds_of(act: Act) -> set[str]:
    """A remark that was not labelled with its manner may have any."""
    return {*MANNERS} if act == Act("remark", act.about) else {act.manner or act.kind}


def _ways(meant: Sequence[frozenset[Act]]) -> Iterator[dict[str, set[Act]]]:
    """Each way to share a line's acts out among its parts."""
    options = []
    for acts in meant:
        parts = {part: {act for act in acts if _kinds_of(act) <= {*kinds}} for part, kinds in PARTS.items()}
        options.append([(part, some) for part, some in parts.items() if some and part != "earlier question"])
    for chosen in islice(product(*options), _MOST_WAYS):
        way: dict[str, set[Act]] = {}
        for part, acts in chosen:
            if part == "question" and part in way:
                way["earlier question"] = way.pop(part)
            way[part] = way.get(part, set()) | acts
        yield way


_index = lru_cache(maxsize=1500)(Index)


def _index_of(context: Context) -> Index:
    return _index((*context.subjects.items(),), (*context.answers.items(),))


def _example(lesson: Lesson, learned: Learned) -> _Example:
    line = parsed(lesson.line, lesson.context, _index_of(lesson.context))
    features, index, ways = features_of(line, learned), line.index, [*_ways(lesson.meant)]
    kinds = np.zeros((_MOST_WAYS, len(PARTS), MOST_KINDS), bool)
    subjects, unanswered = np.ones((*kinds.shape[:2], len(index.keys)), bool), np.full(len(index.keys), -1.0)
    for number, way in enumerate(ways):
        for at, (part, every) in enumerate(PARTS.items()):
            acts, right = way.get(part, set()), [None]
            if lesson.is_open:
                right = _HARMLESS.get(part, [None, *every])
            elif part == "courtesy" and not acts:
                right = lesson.courtesies or [None, *every]
            right = {kind for act in acts for kind in _kinds_of(act)} or right
            kinds[number, at, [[None, *every].index(kind) for kind in right]] = True
            keys = {act.about for act in acts}
            # A label leaves out what a courtesy, or an offer, happens to be about.
            if (
                keys
                and ANY not in keys
                and part != "answer"
                and (at < 3 or keys != {None} or not line.mentions)
            ):
                subjects[number, at] = [key in keys for key in index.keys]
            for act in acts if part == "question" else ():
                if act.about not in (None, ANY) and (act.unanswered is not None or lesson.is_answered):
                    unanswered[index.numbers[act.about]] = act.unanswered is not None
    is_sentence = not any(mark in spoken(lesson.point)[:-1] for mark in ".?") and not line.is_cut
    focus = next((at for at in (0, 2) if is_sentence and all(_NAMES[at] in way for way in ways)), -1)
    start, size = (sum(len(tokens_of(w)) for w in spoken(text)) for text in (lesson.before, lesson.roughened))
    span = np.zeros(len(features.states), bool)
    span[start + bool(start) : start + size + 1 + (not lesson.after)] = True
    anchor = meaning(example_of(lesson.point)) if focus == 0 else np.zeros(384, np.float32)
    return _Example(features, index, kinds, subjects, unanswered, focus, span, anchor)


def _padded(arrays: Sequence[np.ndarray], fill: float = 0) -> Tensor:
    whole = np.full((len(arrays), *np.max([one.shape for one in arrays], axis=0)), fill, arrays[0].dtype)
    for row, one in zip(whole, arrays, strict=True):
        row[tuple(map(slice, one.shape))] = one
    return torch.from_numpy(whole)


@cache
def _rows_of(entry: Entry) -> np.ndarray:
    """In `Batches.meanings`. The few texts that no labelled line's scene has are blank."""
    rows = stored_meanings()[0]
    return np.array(
        [rows.get(" ".join(one), -1) + 1 for one in (*entry.examples, *entry.sentences)], np.int64
    )


def _batch(examples: Sequence[_Example]) -> dict[str, Tensor]:
    columns = dict(zip(Features._fields, zip(*(one.features for one in examples), strict=True), strict=True))
    columns |= {name: [getattr(one.index, name) for one in examples] for name in ("owners", "parents")}
    columns |= {
        name: [getattr(one, name) for one in examples] for name in ("kinds", "subjects", "span", "anchor")
    }
    columns["rows"] = [np.concatenate([[0], *map(_rows_of, one.index.entries.values())]) for one in examples]
    return {name: _padded(arrays) for name, arrays in columns.items()} | {
        "unanswered": _padded([one.unanswered for one in examples], -1),
        "focus": torch.tensor([one.focus for one in examples]),
        "padding": _padded([np.zeros(len(one.span), np.float32) for one in examples], NEVER),
        "missing": _padded([np.zeros(len(one.index.keys), np.float32) for one in examples], NEVER)[:, None],
    }


class Batches(torch.utils.data.IterableDataset):
    """`names` are the subjects that get a learned vector, after an empty one for all others."""

    def __init__(self, teacher: Teacher) -> None:
        self.teacher = teacher
        contexts = {(id(one.context.subjects), one.context.listener): one.context for one in teacher.cases}
        self.names = sorted(
            {name for c in contexts.values() for name in names_to_learn(_index_of(c), c.listener)}
        )
        stored = torch.nn.functional.normalize(torch.tensor(stored_meanings()[1]).float())
        self.meanings = torch.cat([torch.zeros_like(stored[:1]), stored])

    def _examples(self) -> Iterator[_Example]:
        learned = Learned(self.names)
        return (_example(lesson, learned) for lesson in self.teacher)

    def sample(self) -> tuple[Features, Index]:
        first = next(self._examples())
        return first.features, first.index

    def __iter__(self) -> Iterator[dict[str, Tensor]]:
        """Lines of like length go together, so that little is padding."""
        dice, examples = random.Random(0), self._examples()
        while True:
            every = sorted(islice(examples, _SORTED_TOGETHER), key=lambda one: len(one.span))
            batches = [every[at : at + BATCH] for at in range(0, len(every), BATCH)]
            yield from map(_batch, dice.sample(batches, len(batches)))
