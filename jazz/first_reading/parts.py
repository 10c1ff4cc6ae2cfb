"""One part of a MusicXML score: its notes and chord symbols, bar by bar, in concert pitch."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from xml.etree.ElementTree import Element

from jazz.chords import Chord
from jazz.errors import CorpusError
from jazz.first_reading.harmony import read_harmony
from jazz.harmony import pitch_class
from jazz.melody import Sound
from jazz.score_layout import Measures
from jazz.tunes import MIDI_RANGE
from jazz.xml_tree import number_of, text_of


@dataclass
class Bar:
    """Its times are quarter notes from its own start."""

    number: int
    metre: Fraction = Fraction(4)
    length: Fraction = Fraction(0)
    """As far as its notes and rests reach."""
    sounds: list[Sound] = field(default_factory=list)
    chords: list[tuple[Fraction, Chord | None]] = field(default_factory=list)


class Part:
    def __init__(self, name: str, measures: Measures) -> None:
        self.name = name
        self.bars: list[Bar] = []
        self.signature: int | None = None
        """The first key signature, in concert pitch, if it says anything about the key."""
        self.minor = False
        self._staves = 1
        self._stacked = 0
        self._divisions = Fraction(1)
        self._metre = Fraction(4)
        self._transposition = 0
        self._slashes = False
        for heading, measure in measures:
            # Labels such as "X1" mark the second half of a bar that a repeat sign splits.
            digits = re.match(r"\s*([0-9]{1,5})", heading.get("number", ""))
            bar = Bar(int(digits[1]) if digits else self.bars[-1].number if self.bars else 0)
            try:
                self._read_measure(measure, bar)
            except CorpusError as error:
                raise CorpusError(f"bar {bar.number}: {error}") from error
            self.bars.append(bar)

    @property
    def note_count(self) -> int:
        return sum(len(bar.sounds) for bar in self.bars)

    @property
    def chord_count(self) -> int:
        return sum(len(bar.chords) for bar in self.bars)

    @property
    def accompanies(self) -> bool:
        """Whether it looks like a rhythm-section part rather than a single line."""
        is_bass = re.search(r"(?i)bass\b(?! *(clar|sax|trom|flute))", self.name) is not None
        return is_bass or self._staves > 1 or 3 * self._stacked > self.note_count

    def _read_measure(self, measure: Element, bar: Bar) -> None:
        now = onset = Fraction(0)
        for element in measure:
            if element.tag == "note":
                length = Fraction(0) if element.find("grace") is not None else self._duration(element)
                stacked = element.find("chord") is not None
                if not stacked:
                    onset, now = now, now + length
                if (pitch := self._pitch(element)) is not None:
                    tied = any(tie.get("type") == "stop" for tie in element.iter("tie"))
                    bar.sounds.append(Sound(onset, length, pitch, tied))
                    self._stacked += stacked
            elif element.tag == "backup":
                bar.length = max(bar.length, now)
                now = max(now - self._duration(element), Fraction(0))
            elif element.tag == "forward":
                now += self._duration(element)
            elif element.tag == "harmony":
                chord = read_harmony(element)
                time = now + number_of(element, "offset") / self._divisions
                bar.chords.append((time, chord and chord.transposed(self._transposition)))
            elif element.tag == "attributes":
                self._read_attributes(element)
        bar.length, bar.metre = max(bar.length, now), self._metre

    def _duration(self, element: Element) -> Fraction:
        duration = number_of(element, "duration")
        if duration < 0:
            raise CorpusError("a duration is negative")
        return duration / self._divisions

    def _pitch(self, note: Element) -> int | None:
        """None for rests and drums, and for cues and rhythm slashes, which nobody plays as written."""
        pitch = note.find("pitch")
        if (
            pitch is None
            or self._slashes
            or note.find("cue") is not None
            or text_of(note, "notehead") == "slash"
        ):
            return None
        midi = 12 * (int(number_of(pitch, "octave")) + 1) + pitch_class(pitch) + self._transposition
        if midi not in MIDI_RANGE:
            raise CorpusError("a note is outside the range of any instrument")
        return midi

    def _read_attributes(self, attributes: Element) -> None:
        if attributes.find("divisions") is not None:
            self._divisions = number_of(attributes, "divisions")
            if self._divisions <= 0:
                raise CorpusError("<divisions> must be above 0")
        if (transpose := attributes.find("transpose")) is not None:
            octaves = number_of(transpose, "octave-change")
            self._transposition = int(number_of(transpose, "chromatic") + 12 * octaves)
        beats = sum(map(int, re.findall(r"[0-9]{1,3}", text_of(attributes, "time/beats"))))
        if beats and (unit := number_of(attributes, "time/beat-type")) > 0:
            self._metre = 4 * beats / unit
        if (slash := attributes.find("measure-style/slash")) is not None:
            self._slashes = slash.get("type") == "start"
        self._staves = max(self._staves, int(number_of(attributes, "staves")))
        if not self.bars and attributes.find("key/fifths") is not None:
            written = int(number_of(attributes, "key/fifths"))
            concert = (written + 7 * self._transposition) % 12
            self.minor = text_of(attributes, "key/mode") == "minor"
            # No sharps or flats, written or sounding, is also what a score gets when nobody sets a key.
            self.signature = concert if self.minor or (written and concert) else None
