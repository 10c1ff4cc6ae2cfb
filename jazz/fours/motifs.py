"""Finds the ideas that an answer takes up from the bars before it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Literal, NamedTuple

from jazz.phrases import LineNote, Phrase

Likeness = Literal["intervals", "shape", "rhythm"]

_LONGEST_GAP = 2
_PAUSE = 1.5
_MOST = 2
_FEWEST_OF_ALL = 3
# How many notes it takes to be heard: inside a run of the answer, and at the start of one. Lines that were
# never played together often share fewer.
_FEWEST: dict[Likeness, tuple[int, int]] = {"intervals": (6, 4), "shape": (8, 6), "rhythm": (10, 6)}
_MORE_FOR_A_SCALE = 3


class Motif(NamedTuple):
    """To share a `shape` is to have the same rhythm, and each interval within a half step."""

    likeness: Likeness
    call: tuple[LineNote, ...]
    answer: tuple[LineNote, ...]

    @property
    def keeps_rhythm(self) -> bool:
        return _waits(self.call) == _waits(self.answer)


class _Move(NamedTuple):
    """From one note to the next. Times are floats, since they are compared many times."""

    interval: int
    wait: float
    within_beat: float


def motifs(call: Phrase, answer: Phrase) -> list[Motif]:
    """The longest first, from different notes of the answer. A rhythm is named only where no melody is."""
    melodic = [*_found("intervals", call, answer), *_found("shape", call, answer)]
    found = melodic or list(_found("rhythm", call, answer))
    chosen: list[Motif] = []
    for motif in sorted(found, key=lambda one: -len(one.answer)):
        if len(chosen) < _MOST and all(set(motif.answer).isdisjoint(one.answer) for one in chosen):
            chosen.append(motif)
    return chosen


def _waits(notes: Sequence[LineNote]) -> list[Fraction]:
    return [other.onset - one.onset for one, other in pairwise(notes)]


def _moves(phrase: Phrase) -> list[_Move]:
    return [
        _Move(other.pitch - one.pitch, float(other.onset - one.onset), float(one.onset % 1))
        for one, other in pairwise(phrase.notes)
    ]


def _are_alike(likeness: Likeness, one: _Move, other: _Move) -> bool:
    if max(one.wait, other.wait) > _LONGEST_GAP:
        return False
    if likeness == "intervals":
        return one.interval == other.interval
    if likeness == "rhythm":
        return (one.wait, one.within_beat) == (other.wait, other.within_beat)
    same_way = one.interval * other.interval > 0 or one.interval == other.interval
    return one.wait == other.wait and same_way and abs(one.interval - other.interval) <= 1


def _found(likeness: Likeness, call: Phrase, answer: Phrase) -> Iterator[Motif]:
    theirs, ours = _moves(call), _moves(answer)
    # For each pair of places, how many moves up to them are alike.
    runs: dict[tuple[int, int], int] = {}
    for i, one in enumerate(theirs):
        for j, other in enumerate(ours):
            if _are_alike(likeness, one, other):
                runs[i, j] = runs.pop((i - 1, j - 1), 0) + 1
    for (i, j), count in runs.items():
        if count + 1 >= _FEWEST_OF_ALL:
            first = j + 1 - count
            motif = Motif(likeness, call.notes[i + 1 - count : i + 2], answer.notes[first : j + 2])
            opens_a_run = not first or ours[first - 1].wait >= _PAUSE
            # The oldest way to answer: to begin with the notes that the other ended on.
            is_echo = likeness == "intervals" and not first and i + 1 == len(theirs)
            if is_echo or _stands_out(motif, theirs[i + 1 - count : i + 1], opens_a_run):
                yield motif


def _stands_out(motif: Motif, moves: Sequence[_Move], opens_a_run: bool) -> bool:
    """A stretch of scale or of even eighths is nobody's idea."""
    waits = [move.wait for move in moves]
    uneven = len(waits) - max(map(waits.count, waits)) if motif.keeps_rhythm else 0
    fewest = _FEWEST[motif.likeness][opens_a_run]
    if motif.likeness == "rhythm":
        return uneven >= 2 and len(motif.call) >= fewest
    is_scale = any(all(0 <= move.interval * way <= 2 for move in moves) for way in (1, -1))
    return len(motif.call) >= (max(4, fewest - 1) if uneven else fewest + _MORE_FOR_A_SCALE * is_scale)
