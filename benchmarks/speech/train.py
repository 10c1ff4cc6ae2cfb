"""Tunes the speech judge's encoder and trains its network, on the lines in tests/agents/speech_lines.

    python -m benchmarks.speech.train [--lines N] [--resume [FOLDER...]] [--seed N] [--out FOLDER]

It rewrites tuned.onnx and parts.onnx in agents/speech_judge/minilm. Run it after any change to those lines or
to the features. It needs `torch` and `onnx`, which the project does not install.
"""

import argparse
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from agents.speech_judge.encoder import FOLDER, meaning, tokens_of
from agents.speech_judge.features import Features, features_of
from agents.speech_judge.line import Line, parsed
from agents.speech_judge.network import PARTS
from agents.speech_judge.subjects import Entry, Index, example_of
from agents.speech_judge.words import spoken
from benchmarks.speech.fingerprint import fingerprint
from benchmarks.speech.lessons import ANY, Lesson, Teacher
from benchmarks.speech.model import NEVER, Parts, Tuned
from benchmarks.speech.scenes import cases
from middleham.speech import Act

_LINES, _BATCH, _SORTED_TOGETHER, _ENCODER_RATE, _PARTS_RATE, _DECAY = 135_000, 32, 512, 1.5e-3, 3e-3, 0.03
_LINES_AT_FULL_RATE, _SMOOTHING, _ANCHOR, _FOCUS, _MOST_WAYS = 36_000, 0.003, 1.5, 0.2, 6
_NAMES, _KINDS = [*PARTS], 1 + max(map(len, PARTS.values()))
_HARMLESS = {"choice": [None], "answer": [None, "decline"], "deed": [None, *PARTS["deed"][:5]]}


@dataclass(slots=True)
class Example:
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


def _ways(meant: Sequence[frozenset[Act]]) -> Iterator[dict[str, set[Act]]]:
    """Each way to share a line's acts out among its parts."""
    options = []
    for acts in meant:
        parts = {part: {act for act in acts if act.kind in kinds} for part, kinds in PARTS.items()}
        options.append([(part, some) for part, some in parts.items() if some and part != "earlier question"])
    for chosen in islice(product(*options), _MOST_WAYS):
        way: dict[str, set[Act]] = {}
        for part, acts in chosen:
            if part == "question" and part in way:
                way["earlier question"] = way.pop(part)
            way[part] = way.get(part, set()) | acts
        yield way


def _example(lesson: Lesson) -> Example:
    context = lesson.context
    line: Line = parsed(lesson.line, context, Index([*context.subjects.items()], [*context.answers.items()]))
    features, index, ways = features_of(line), line.index, [*_ways(lesson.meant)]
    kinds = np.zeros((_MOST_WAYS, len(PARTS), _KINDS), bool)
    subjects, unanswered = np.ones((*kinds.shape[:2], len(index.keys)), bool), np.full(len(index.keys), -1.0)
    for number, way in enumerate(ways):
        for at, (part, every) in enumerate(PARTS.items()):
            acts, right = way.get(part, set()), [None]
            if lesson.is_open:
                right = _HARMLESS.get(part, [None, *every])
            elif part == "courtesy" and not acts:
                right = lesson.courtesies or [None, *every]
            kinds[
                number, at, [[None, *every].index(kind) for kind in {act.kind for act in acts} or right]
            ] = True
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
    return Example(features, index, kinds, subjects, unanswered, focus, span, anchor)


class _Meanings:
    """One table of the meanings of all examples and answers, for the lines of a batch to share."""

    def __init__(self) -> None:
        self.table, self._texts, self._rows = torch.zeros(20_000, 384), {(): 0}, {}

    def rows(self, index: Index) -> np.ndarray:
        return np.concatenate([[0], *map(self._of, index.entries.values())]).astype(np.int64)

    def _of(self, entry: Entry) -> np.ndarray:
        if entry not in self._rows:
            for text in (*entry.examples, *entry.sentences):
                if text not in self._texts:
                    self.table[len(self._texts)] = torch.from_numpy(meaning(text))
                    self._texts[text] = len(self._texts)
            self._rows[entry] = np.array([self._texts[text] for text in (*entry.examples, *entry.sentences)])
        return self._rows[entry]

    @property
    def used(self) -> Tensor:
        return self.table[: len(self._texts)]


def _padded(arrays: Sequence[np.ndarray], fill: float = 0) -> Tensor:
    whole = np.full((len(arrays), *np.max([one.shape for one in arrays], axis=0)), fill, arrays[0].dtype)
    for row, one in zip(whole, arrays, strict=True):
        row[tuple(map(slice, one.shape))] = one
    return torch.from_numpy(whole)


def _loss(tuned: Tuned, parts: Parts, meanings: _Meanings, batch: Sequence[Example]) -> Tensor:
    states, marks, scene, traits, links = map(_padded, zip(*(one.features for one in batch), strict=True))
    rows, owners = (
        _padded(each) for each in zip(*((meanings.rows(e.index), e.index.owners) for e in batch), strict=True)
    )
    padding = _padded([np.zeros(len(one.span), np.float32) for one in batch], NEVER)
    missing = _padded([np.zeros(len(one.index.keys), np.float32) for one in batch], NEVER)[:, None]
    given = (
        marks,
        scene,
        traits,
        links,
        meanings.used,
        owners,
        _padded([one.index.parents for one in batch]),
    )
    kinds, subjects, beyond, attention, queries = parts(
        tuned(states, marks, scene, padding), *given, (rows, padding, missing)
    )
    right_kinds, right_subjects, unanswered, span, anchor = (
        _padded([getattr(one, name) for one in batch], -(name == "unanswered"))
        for name in ("kinds", "subjects", "unanswered", "span", "anchor")
    )
    each = torch.where(right_kinds, kinds[:, None], NEVER).logsumexp(-1)
    each = each + torch.where(right_subjects, subjects[:, None], NEVER).logsumexp(-1)
    loss = (
        -each.sum(-1).logsumexp(-1).clamp(min=-30).sum()
        - _SMOOTHING * kinds[kinds > NEVER / 2].sum() / _KINDS
    )
    within = (1 - beyond.exp()).clamp(min=1e-6).log()
    loss = loss - beyond[unanswered == 1].sum() - within[unanswered == 0].sum()
    # The point's query stays near its meaning as published, which is how every subject's examples are known.
    focus = torch.tensor([one.focus for one in batch])
    known = torch.nonzero(focus >= 0)[:, 0]
    loss = loss + _ANCHOR * (1 - (queries[known, focus[known]] * anchor[known]).sum(-1)).sum()
    loss = loss - _FOCUS * torch.where(span[known], attention[known, focus[known]], -30).logsumexp(-1).sum()
    return loss / len(batch)


def _batches(lessons: Iterator[Lesson]) -> Iterator[list[Example]]:
    """Lines of like length go together, so that little is padding."""
    dice = random.Random(0)
    while True:
        every = sorted(map(_example, islice(lessons, _SORTED_TOGETHER)), key=lambda one: len(one.span))
        batches = [every[at : at + _BATCH] for at in range(0, len(every), _BATCH)]
        yield from dice.sample(batches, len(batches))


def train(lines: int, starts: Sequence[Path], seed: int, out: Path, left_out: Sequence[str]) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    fitted_to = fingerprint()
    lessons, meanings = iter(Teacher(f"{fitted_to} {seed}", left_out)), _Meanings()
    first = _example(next(lessons))
    tuned, parts, steps, losses = Tuned(first.features), Parts(first.features), lines // _BATCH, []
    for network, name in ((tuned, "tuned.onnx"), (parts, "parts.onnx")) if starts else ():
        each = [network.stored(start / name) for start in starts]
        network.load_state_dict({key: sum(one[key] for one in each) / len(each) for key in each[0]})
    # A short run could not settle again from a high rate.
    top = min(1, lines / _LINES_AT_FULL_RATE)
    groups = [
        {"params": tuned.parameters(), "lr": _ENCODER_RATE},
        {"params": parts.parameters(), "lr": _PARTS_RATE},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    pace = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: top * min((step + 1) / 30, 1.4 * (1 - step / (steps or 1)), 1)
    )
    for step, batch in enumerate(islice(_batches(lessons), steps), 1):
        loss = _loss(tuned, parts, meanings, batch)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*tuned.parameters(), *parts.parameters()], 2)
        optimiser.step()
        pace.step()
        losses.append(loss.item())
        if step % 96 == 0:
            print(
                f"step {step} of {steps}: loss {np.mean(losses[-96:]):.3f}, {time.process_time():.0f} s",
                flush=True,
            )
    sample = {name: torch.from_numpy(one[None]) for name, one in first.features._asdict().items()}
    sample |= {"states": sample["states"].repeat(1, 1, 3), "meanings": torch.from_numpy(first.index.meanings)}
    sample |= {name: torch.from_numpy(getattr(first.index, name)[None]) for name in ("owners", "parents")}
    tuned.save(out / "tuned.onnx")
    parts.eval().save(out / "parts.onnx", sample, fitted_to)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=_LINES)
    parser.add_argument("--resume", type=Path, nargs="*", help="go on from the mean of these, or the shipped")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=FOLDER)
    parser.add_argument("--leave-out", nargs="*", default=[], help="sets whose lines are not trained on")
    options = parser.parse_args()
    starts = [FOLDER] if options.resume == [] else options.resume or []
    train(
        options.lines,
        starts,
        options.seed,
        options.out,
        {case.line for name in options.leave_out for case in cases(name)},
    )
