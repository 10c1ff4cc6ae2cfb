"""A solo as a single line, bar by bar, with exact times in quarter notes."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from jazz.chords import Chord
from jazz.phrases import Metre


class Change(NamedTuple):
    """A chord symbol at a time in quarter notes. N.C. has no chord."""

    time: Fraction
    bar: int
    beat: Fraction
    chord: Chord | None


class Sound(NamedTuple):
    time: Fraction
    length: Fraction
    pitch: int
    tied: bool
    """Whether it continues the note before."""


class Barline(NamedTuple):
    """Where a bar begins."""

    time: Fraction
    number: int
    metre: Metre


class MelodyNote(NamedTuple):
    beat: Fraction
    """Quarter notes after the barline."""
    length: Fraction
    """With its ties, so it may reach into later bars."""
    pitch: int
    """MIDI, at concert pitch."""


class MelodyBar(NamedTuple):
    number: int
    metre: Metre
    length: Fraction
    """From its barline to the next. A pickup counts as a whole bar that begins with rests."""
    notes: tuple[MelodyNote, ...]
    chords: tuple[tuple[Fraction, Chord | None], ...]
    """The symbols that begin in it, by beat. None is N.C., or a symbol that could not be read."""

    def to_json(self) -> list[Any]:
        notes = [[str(beat), str(length), pitch] for beat, length, pitch in self.notes]
        chords = [[str(beat), each and [each.root, each.quality, each.bass]] for beat, each in self.chords]
        return [self.number, self.metre, str(self.length), notes, chords]

    @classmethod
    def from_json(cls, data: list[Any]) -> "MelodyBar":
        number, metre, length, notes, chords = data
        return cls(
            number,
            Metre(*metre),
            _fraction(length),
            tuple([MelodyNote(_fraction(beat), _fraction(held), pitch) for beat, held, pitch in notes]),
            tuple([(_fraction(beat), chord and Chord(*chord)) for beat, chord in chords]),
        )


@lru_cache(maxsize=1024)
def _fraction(text: str) -> Fraction:
    return Fraction(text)


def first_changes(changes: Iterable[Change], end: Fraction) -> list[Change]:
    """In order of time. Of two symbols at one time, the second is an alternative or another staff's copy."""
    first_at: dict[Fraction, Change] = {}
    for change in changes:
        if change.time < end:
            first_at.setdefault(change.time, change)
    return [first_at[time] for time in sorted(first_at)]


def cut_bars(
    barlines: Sequence[Barline], changes: Iterable[Change], sounds: Iterable[Sound], end: Fraction
) -> tuple[MelodyBar, ...]:
    starts = [barline.time for barline in barlines]
    notes: list[list[MelodyNote]] = [[] for _ in starts]
    chords: list[list[tuple[Fraction, Chord | None]]] = [[] for _ in starts]
    for time, length, pitch, _ in _top_line(sounds):
        index = bisect_right(starts, time) - 1
        notes[index].append(MelodyNote(time - starts[index], length, pitch))
    for change in first_changes(changes, end):
        index = bisect_right(starts, change.time) - 1
        chords[index].append((change.time - starts[index], change.chord))
    return tuple(
        MelodyBar(number, metre, stop - start, tuple(notes[index]), tuple(chords[index]))
        for index, ((start, number, metre), stop) in enumerate(zip(barlines, [*starts[1:], end], strict=True))
    )


def _top_line(sounds: Iterable[Sound]) -> list[Sound]:
    """Ties are joined and grace notes left out. Where notes overlap, the highest is kept."""
    line: list[Sound] = []
    for sound in sorted(sounds, key=lambda sound: (sound.time, -sound.pitch)):
        if not sound.length:
            continue
        if line and (overlap := (last := line[-1]).time + last.length - sound.time) >= 0:
            if not overlap and sound.tied and sound.pitch == last.pitch:
                line[-1] = last._replace(length=last.length + sound.length)
                continue
            if overlap and sound.pitch <= last.pitch:
                continue
            line[-1] = last._replace(length=last.length - overlap)
        line.append(sound)
    return line
