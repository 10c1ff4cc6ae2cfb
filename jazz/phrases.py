"""A phrase: whole bars of one melodic line over its chords, timed exactly in quarter notes."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar

from jazz.chord_tones import is_chromatic
from jazz.chords import Chord
from jazz.pitch import Key, fifths_from, name_at
from jazz.spelling import chord_symbol, spell

_NO_HARMONY = Chord(0, "")
_DOUBLE_ACCIDENTAL = range(-15, 20)  # Fbb to B##
_ONSET = attrgetter("onset")


class Metre(NamedTuple):
    """A time signature."""

    beats: int = 4
    unit: int = 4

    @property
    def bar(self) -> Fraction:
        """A bar's length in quarter notes."""
        return Fraction(4 * self.beats, self.unit)

    def __str__(self) -> str:
        return f"{self.beats}/{self.unit}"


class LineNote(NamedTuple):
    """Times are quarter notes from the phrase's start. The pitch is MIDI's, at concert pitch."""

    onset: Fraction
    length: Fraction
    pitch: int
    spelling: int | None = None
    """The place on the line of fifths of the name that a player gave it."""

    @property
    def end(self) -> Fraction:
        return self.onset + self.length


class ChordChange(NamedTuple):
    """A chord that lasts until the next. N.C. has no chord."""

    onset: Fraction
    chord: Chord | None


_Timed = TypeVar("_Timed", LineNote, ChordChange)


def beginning_in(ordered: Sequence[_Timed], start: Fraction, stop: Fraction) -> Sequence[_Timed]:
    return ordered[bisect_left(ordered, start, key=_ONSET) : bisect_left(ordered, stop, key=_ONSET)]


def sounding_in(notes: Sequence[LineNote], start: Fraction, stop: Fraction) -> Sequence[LineNote]:
    first = bisect_left(notes, start, key=_ONSET)
    is_held_over = first > 0 and notes[first - 1].end > start
    return notes[first - is_held_over : bisect_left(notes, stop, first, key=_ONSET)]


@dataclass(frozen=True)
class Phrase:
    """Notes are in order and never overlap, and a gap is a rest. The key decides only their spelling."""

    notes: tuple[LineNote, ...]
    chords: tuple[ChordChange, ...]
    bars: int
    key: Key
    metre: Metre = Metre()  # noqa: RUF009 - a tuple

    @property
    def length(self) -> Fraction:
        return self.bars * self.metre.bar

    def chord_at(self, time: Fraction) -> Chord | None:
        begun = bisect_right(self.chords, time, key=_ONSET)
        return self.chords[begun - 1].chord if begun else None

    def transposed(self, semitones: int) -> "Phrase":
        key = self.key.transposed(semitones)
        fifths = key.fifths - self.key.fifths
        return replace(
            self,
            notes=tuple(
                LineNote(onset, length, pitch + semitones, None if spelling is None else spelling + fifths)
                for onset, length, pitch, spelling in self.notes
            ),
            chords=tuple(
                ChordChange(onset, chord and chord.transposed(semitones)) for onset, chord in self.chords
            ),
            key=key,
        )

    def excerpt(self, first: int, bars: int) -> "Phrase":
        """Bars are counted from 0. It has the notes that begin in them, and none sounds past its end."""
        start, stop = first * self.metre.bar, (first + bars) * self.metre.bar
        notes = [
            LineNote(onset - start, min(length, stop - onset), pitch, spelling)
            for onset, length, pitch, spelling in beginning_in(self.notes, start, stop)
        ]
        chords = [
            ChordChange(onset - start, chord) for onset, chord in beginning_in(self.chords, start, stop)
        ]
        if not chords or chords[0].onset:
            chords.insert(0, ChordChange(Fraction(0), self.chord_at(start)))
        return replace(self, notes=tuple(notes), chords=tuple(chords), bars=bars)

    def name_of(self, note: LineNote) -> str:
        """As in "Bb4", spelled as it was given, or else for the chord under it. Cb5 is the pitch of B4."""
        name = self._letter_and_sign(note)
        chord = self.chord_at(note.onset)
        # A chromatic note is spelled by where it leads: G# A and G# Bb A, with no Ab.
        if chord and note.spelling is None and is_chromatic(note.pitch, chord):
            after = bisect_right(self.notes, note.onset, key=_ONSET)
            coming = [one for one in self.notes[after : after + 2] if one.onset <= note.end + 1]
            goal = next((one for one in coming if abs(one.pitch - note.pitch) == 1), None)
            if goal and self._letter_and_sign(goal)[0] == name[0]:
                name = name_at(fifths_from(note.pitch, -1 if goal.pitch > note.pitch else -6))
        natural = note.pitch - name[1:].count("#") + name[1:].count("b")
        return f"{name}{natural // 12 - 1}"

    def _letter_and_sign(self, note: LineNote) -> str:
        if note.spelling is not None and note.spelling in _DOUBLE_ACCIDENTAL:
            return name_at(note.spelling)
        chord = self.chord_at(note.onset) or _NO_HARMONY.transposed(self.key.tonic)
        return spell(note.pitch, self.key, chord)

    def symbol_of(self, chord: Chord | None) -> str:
        return chord_symbol(chord, self.key) if chord else "N.C."

    def to_json(self) -> dict[str, Any]:
        """For pages and programs. Times are exact, as text: "0", "3/2"."""
        return {
            "metre": str(self.metre),
            "bars": self.bars,
            "key": str(self.key),
            "chords": [
                {"onset": str(onset), "symbol": self.symbol_of(chord)} for onset, chord in self.chords
            ],
            "notes": [
                {"onset": str(note.onset), "length": str(note.length), "pitch": note.pitch}
                | {"name": self.name_of(note)}
                for note in self.notes
            ],
        }
