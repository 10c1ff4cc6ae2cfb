"""A phrase as it is written on a staff: note values, ties, tuplets, beams and accidentals."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from math import ceil, lcm
from typing import NamedTuple

from jazz.chords import Chord
from jazz.phrases import ChordChange, LineNote, Phrase
from jazz.pitch import name_at

_PLAIN = [Fraction(4, 2**halvings) for halvings in range(9)]
_VALUES = sorted([*_PLAIN, *(value * 3 / 2 for value in _PLAIN[1:-1])], reverse=True)
_HALF = Fraction(1, 2)


class Tuplet(NamedTuple):
    """`actual` notes in the time of `normal`, from `start` to `stop`."""

    actual: int
    normal: int
    start: Fraction
    stop: Fraction


class WrittenPitch(NamedTuple):
    letter: str
    alter: int
    octave: int


@dataclass(frozen=True)
class Figure:
    """One note or rest on the staff. Times are quarter notes from the phrase's start."""

    onset: Fraction
    length: Fraction
    pitch: WrittenPitch | None
    tuplet: Tuplet | None = None
    change: ChordChange | None = None
    tied_from: bool = False
    tied_on: bool = False
    shows_accidental: bool = False
    beamed_on: bool = False

    @property
    def end(self) -> Fraction:
        return self.onset + self.length

    @property
    def value(self) -> Fraction:
        """The length that it is written with: an eighth of a triplet is still an eighth."""
        return self.length * self.tuplet.actual / self.tuplet.normal if self.tuplet else self.length


def engrave(phrase: Phrase) -> list[list[Figure]]:
    """The figures of each bar."""
    pitches = {note: _written(phrase.name_of(note)) for note in phrase.notes}
    bars = [list(_Bar(phrase, number, pitches).figures()) for number in range(phrase.bars)]
    signed = _with_accidentals(bars, phrase.key.signature)
    return [_with_beams(bar, phrase) for bar in signed]


def _written(name: str) -> WrittenPitch:
    stem = name.rstrip("-0123456789")
    return WrittenPitch(stem[0], stem.count("#") - stem[1:].count("b"), int(name[len(stem) :]))


class _Bar:
    """Times here count from the barline."""

    def __init__(self, phrase: Phrase, number: int, pitches: dict[LineNote, WrittenPitch]) -> None:
        self._length = phrase.metre.bar
        self._start = start = number * self._length
        self._phrase, self._pitches = phrase, pitches
        # A chord that goes on from the bar before is not written again.
        before: list[Chord | None] = [None, *(change.chord for change in phrase.chords)]
        self._changes = {
            one.onset - start: one
            for one, last in zip(phrase.chords, before, strict=False)
            if one.chord != last
        }
        times = {*self._changes, *(time - start for note in phrase.notes for time in (note.onset, note.end))}
        self._times = sorted({Fraction(0), self._length, *(at for at in times if 0 < at < self._length)})

    def figures(self) -> Iterator[Figure]:
        tuplets = list(self._tuplets())
        cuts = sorted({*self._times, *(time for one in tuplets for time in (one.start, one.stop))})
        onsets = [note.onset for note in self._phrase.notes]
        for start, stop in pairwise(cuts):
            at = bisect_right(onsets, self._start + start)
            note = self._phrase.notes[at - 1] if at else None
            note = note if note and note.end > self._start + start else None
            tuplet = next((one for one in tuplets if one.start <= start < one.stop), None)
            placed = tuplet and tuplet._replace(
                start=tuplet.start + self._start, stop=tuplet.stop + self._start
            )
            while start < stop:
                length, onset = self._longest(start, stop, tuplet, is_rest=not note), self._start + start
                yield Figure(
                    onset,
                    length,
                    self._pitches[note] if note else None,
                    placed,
                    self._changes.get(start),
                    tied_from=bool(note and note.onset < onset),
                    tied_on=bool(note and note.end > onset + length),
                )
                start += length

    def _grid(self, start: Fraction, stop: Fraction) -> int:
        """Into how many equal parts the span must be cut for all that happens in it."""
        return lcm(*(((at - start) / (stop - start)).denominator for at in self._times if start < at < stop))

    def _is_tuplet(self, start: Fraction, stop: Fraction) -> bool:
        return start in self._times and stop in self._times and self._grid(start, stop) in (3, 5, 7)

    def _tuplets(self) -> Iterator[Tuplet]:
        beat = Fraction(0)
        while beat < self._length:
            stop = min(beat + 1, self._length)
            spans = [(beat, stop)]
            can_pair = beat + 2 <= self._length and (beat % 2 == 0 or self._length % 2)
            # Three quarters in the time of two.
            if can_pair and self._grid(beat, beat + 2) == 3:
                stop = beat + 2
                spans = [(beat, stop)]
            # A tuplet from one off-beat to the next.
            elif beat + 2 <= self._length and self._is_tuplet(beat + _HALF, beat + 1 + _HALF):
                stop = beat + 2
                spans = list(pairwise([beat, beat + _HALF, stop - _HALF, stop]))
            elif beat + _HALF in self._times and stop - beat == 1 and self._grid(beat, stop) % 3 == 0:
                spans = [(beat, beat + _HALF), (beat + _HALF, stop)]
            for start, end in spans:
                parts = self._grid(start, end)
                if (odd := parts // (parts & -parts)) > 1:
                    yield Tuplet(odd, 1 << (odd.bit_length() - 1), start, end)
            beat = stop

    def _longest(self, start: Fraction, stop: Fraction, tuplet: Tuplet | None, *, is_rest: bool) -> Fraction:
        if is_rest and stop - start == self._length == 4:
            return stop
        scale = Fraction(tuplet.normal, tuplet.actual) if tuplet else 1
        for value in _PLAIN if is_rest else _VALUES:
            if start + value * scale <= stop and (tuplet or self._shows_the_beat(start, value, is_rest)):
                return value * scale
        return stop - start

    def _shows_the_beat(self, start: Fraction, value: Fraction, is_rest: bool) -> bool:
        stop = start + value
        if is_rest:
            return start % value == 0
        if ceil(stop) - start // 1 == 1:
            return True
        # Only a note on a beat, of whole beats, may hide the middle of a bar of four.
        if self._length == 4 and start < 2 < stop:
            return start % 1 == stop % 1 == 0
        ragged = [Fraction(time // 1) for time in (start, stop) if time % 1]
        return start % _HALF == stop % _HALF == 0 and all(self._grid(one, one + 1) <= 2 for one in ragged)


def _with_accidentals(bars: Sequence[Sequence[Figure]], signature: int) -> Iterator[list[Figure]]:
    """A sign holds for its bar and octave. Where a reader might carry it further, a reminder is added."""
    names = [name_at(signature + fifths) for fifths in range(-1, 6)]
    in_key = {name[0]: name.count("#") - name[1:].count("b") for name in names}
    lately: dict[str, int] = {}
    for bar in bars:
        holding: dict[tuple[str, int], int] = {}
        heard: dict[str, int] = {}
        signed = []
        for figure in bar:
            shows = False
            if figure.pitch:
                letter, alter, octave = figure.pitch
                if not figure.tied_from:
                    reminder = (letter, octave) not in holding and (lately | heard).get(
                        letter, alter
                    ) != alter
                    shows = reminder or holding.get((letter, octave), in_key[letter]) != alter
                    holding[letter, octave] = alter
                heard[letter] = alter
            signed.append(replace(figure, shows_accidental=shows))
        lately = heard
        yield signed


def _with_beams(bar: Sequence[Figure], phrase: Phrase) -> list[Figure]:
    """Beams go by the beat, and by the half bar where that holds nothing but eighths."""
    start, metre = bar[0].onset, phrase.metre
    beat = Fraction(3, 2) if metre.unit == 8 and metre.beats % 3 == 0 else Fraction(1)

    def group(figure: Figure) -> object:
        if figure.tuplet:
            return figure.tuplet
        half = [one for one in bar if (one.onset - start) // 2 == (figure.onset - start) // 2]
        if metre.bar == 4 and len(half) == 4 and all(one.length == _HALF and not one.tuplet for one in half):
            return half[0].onset, "half"
        return (figure.onset - start) // beat

    def are_joined(one: Figure, other: Figure) -> bool:
        if not (one.pitch and other.pitch and one.value < 1 and other.value < 1):
            return False
        # An eighth and a triplet of sixteenths share their beat's beam.
        spans = [each.tuplet.stop - each.tuplet.start for each in (one, other) if each.tuplet]
        if spans and max(spans) < 1:
            return (one.onset - start) // beat == (other.onset - start) // beat
        return group(one) == group(other)

    return [*(replace(one, beamed_on=are_joined(one, other)) for one, other in pairwise(bar)), bar[-1]]
