"""One part of a MusicXML score: its notes and chord symbols, bar by bar, in concert pitch."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from xml.etree.ElementTree import Element

from jazz.bar_clock import BarClock, drawn_length, exact_length
from jazz.errors import CorpusError
from jazz.harmony import Symbol, lost, pitch_class, read_harmony
from jazz.melody import Sound
from jazz.phrases import Metre
from jazz.score_layout import Measures
from jazz.signatures import Signature
from jazz.tunes import MIDI_RANGE
from jazz.xml_tree import number_of, text_of

_MOST_METRES_JOINED = 16


@dataclass
class Bar:
    """Its times are quarter notes from its own start."""

    number: int
    counted: bool
    """False for a pickup, or the second half of a bar that a repeat sign splits."""
    metre: Metre = field(default_factory=Metre)
    length: Fraction = Fraction(0)
    """As far as its notes and rests reach."""
    sounds: list[Sound] = field(default_factory=list)
    symbols: list[tuple[Fraction, Symbol]] = field(default_factory=list)


class Part:
    def __init__(self, name: str, measures: Measures) -> None:
        self.name = name
        self.bars: list[Bar] = []
        self.signature: Signature | None = None
        """The one that the music begins in, as written."""
        self.transposition = 0
        """Semitones from written to concert pitch, where the music begins."""
        self.note_count = 0
        self.divisions_known = True
        self._staves = 1
        self._stacked = 0
        self._divisions = self._first_divisions([music for _, music in measures])
        self._metre = Metre()
        self._signature: Signature | None = None
        self._transposition = 0
        self._slashes: dict[str | None, set[str]] = {}
        """For each staff that shows rhythm slashes, or None for all, the voices that keep their notes."""
        for heading, measure in measures:
            digits = re.match(r"\s*([0-9]{1,5})", heading.get("number", ""))
            number = int(digits[1]) if digits else self.bars[-1].number if self.bars else 0
            bar = Bar(number, counted=bool(digits) and heading.get("implicit") != "yes")
            try:
                self._read_measure(measure, bar)
            except CorpusError as error:
                raise CorpusError(f"bar {bar.number}: {error}") from error
            self.bars.append(bar)

    @property
    def chord_count(self) -> int:
        return sum(len(bar.symbols) for bar in self.bars)

    @property
    def accompanies(self) -> bool:
        """Whether it looks like a rhythm-section part rather than a single line."""
        is_bass = re.search(r"(?i)bass\b(?! *(clar|sax|trom|flute))", self.name) is not None
        # A chart from iReal Pro hangs its chords on one repeated note.
        is_chart = self.note_count > 1 and len({each.pitch for bar in self.bars for each in bar.sounds}) == 1
        return is_bass or is_chart or self._staves > 1 or 3 * self._stacked > self.note_count

    def _first_divisions(self, measures: Sequence[Element]) -> Fraction:
        """They hold from the start, though they may be stated after the first notes, or not at all."""
        for measure in measures:
            for attributes in measure.iterfind("attributes[divisions]"):
                # A bad number is reported when its bar is read.
                with suppress(CorpusError):
                    return _divisions(attributes)
        for measure in measures:
            for note in measure.iterfind("note[duration]"):
                with suppress(CorpusError):
                    if (drawn := drawn_length(note)) and (duration := number_of(note, "duration")) > 0:
                        return duration / drawn
        self.divisions_known = False
        return Fraction(1)

    def _read_measure(self, measure: Element, bar: Bar) -> None:
        clock, onset = BarClock(), Fraction(0)
        for element in measure:
            if element.tag == "note":
                stated = Fraction(0) if element.find("grace") is not None else self._duration(element)
                length = stated and exact_length(element, stated, self._divisions)
                stacked = element.find("chord") is not None
                if not stacked:
                    onset = clock.now
                    clock.play(stated, length)
                if (pitch := self._pitch(element)) is not None:
                    bar.sounds.append(Sound(onset, length, pitch, _is_tied(element)))
                    self._stacked += stacked
                    self.note_count += 1
            elif element.tag == "backup":
                clock.move(-self._duration(element))
            elif element.tag == "forward":
                clock.move(self._duration(element))
            elif element.tag == "harmony":
                self._read_symbol(element, clock.now, bar)
            elif element.tag == "attributes":
                self._read_attributes(element)
        bar.length, bar.metre = clock.furthest, self._metre

    def _read_symbol(self, harmony: Element, time: Fraction, bar: Bar) -> None:
        if symbol := read_harmony(harmony, self._signature, self._transposition):
            try:
                time += number_of(harmony, "offset") / self._divisions
            except CorpusError as error:
                symbol = symbol._replace(chord=None, notice=lost(f"a chord symbol's {error}"))
            bar.symbols.append((time, symbol))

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
            or self._is_slashed(note)
            or note.find("cue") is not None
            or text_of(note, "notehead") == "slash"
        ):
            return None
        midi = 12 * (int(number_of(pitch, "octave")) + 1) + pitch_class(pitch) + self._transposition
        if midi not in MIDI_RANGE:
            raise CorpusError("a note is outside the range of any instrument")
        return midi

    def _is_slashed(self, note: Element) -> bool:
        if not self._slashes:
            return False
        kept = self._slashes.get(text_of(note, "staff") or "1", self._slashes.get(None))
        return kept is not None and (text_of(note, "voice") or "1") not in kept

    def _read_attributes(self, attributes: Element) -> None:
        if attributes.find("divisions") is not None:
            self._divisions = _divisions(attributes)
        if (transpose := attributes.find("transpose")) is not None:
            octaves = number_of(transpose, "octave-change")
            self._transposition = int(number_of(transpose, "chromatic") + 12 * octaves)
        if (time := attributes.find("time")) is not None:
            self._metre = _metre(time) or self._metre
        for style in attributes.iterfind("measure-style"):
            for slash in style.iterfind("slash"):
                self._read_slash(slash, style.get("number"))
        self._staves = max(self._staves, int(number_of(attributes, "staves")))
        if (key := attributes.find("key")) is not None:
            # One that lists its own sharps and flats stands for no key.
            usual = key.find("fifths") is not None
            self._signature = (
                Signature(int(number_of(key, "fifths")), text_of(key, "mode").lower()) if usual else None
            )
        # The first signature may come late, as the divisions may, or after a pickup.
        opening = not self.bars or (len(self.bars) == 1 and self.bars[0].length < self.bars[0].metre.bar)
        if not self.note_count or (opening and self.signature is None):
            self.signature, self.transposition = self._signature, self._transposition

    def _read_slash(self, slash: Element, staff: str | None) -> None:
        if slash.get("type") == "start":
            self._slashes[staff] = {(each.text or "").strip() for each in slash.iterfind("except-voice")}
        elif staff in self._slashes and staff is not None:
            del self._slashes[staff]
        else:
            self._slashes.clear()


def _divisions(attributes: Element) -> Fraction:
    divisions = number_of(attributes, "divisions")
    if divisions <= 0:
        raise CorpusError("<divisions> must be above 0")
    return divisions


def _metre(time: Element) -> Metre | None:
    """A composite one, such as 3+2/8 or 2/4 + 3/8, is its sum."""
    counts, units = (
        [sum(map(int, re.findall(r"[0-9]{1,3}", each.text or ""))) for each in time.iterfind(tag)]
        for tag in ("beats", "beat-type")
    )
    parts = [pair for pair in zip(counts, units, strict=False) if all(pair)][:_MOST_METRES_JOINED]
    unit = lcm(*(each for _, each in parts))
    return Metre(sum(count * unit // each for count, each in parts), unit) if parts else None


def _is_tied(note: Element) -> bool:
    """<tie> is for the sound and <tied> for the page, and some files have only one of them."""
    ties = [*note.iter("tie"), *note.iter("tied")]
    return any(tie.get("type") in ("stop", "continue") for tie in ties)
