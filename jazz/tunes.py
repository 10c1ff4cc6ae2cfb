"""Tunes, and the segments that their chord symbols cut them into."""

import hashlib
import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from jazz.chords import Chord
from jazz.errors import CorpusError
from jazz.melody import Change, MelodyBar, Sound, first_changes
from jazz.pitch import Key, PitchSet, pitch_set

FEWEST_PITCH_CLASSES = 3
MIDI_RANGE = range(128)

Note = tuple[float, float, int]
"""Quarter notes from the segment's start, length in quarter notes, and concert MIDI pitch."""


@dataclass(frozen=True)
class Segment:
    """From one chord symbol to the next."""

    bar: int
    beat: float
    """Quarter notes after the barline: 0 is the downbeat."""
    length: float
    chord: Chord
    notes: tuple[Note, ...]

    @cached_property
    def pcs(self) -> PitchSet:
        return pitch_set([note[2] for note in self.notes])

    def transposed(self, semitones: int) -> "Segment":
        notes = tuple((onset, length, pitch + semitones) for onset, length, pitch in self.notes)
        return replace(self, chord=self.chord.transposed(semitones), notes=notes)

    def to_json(self) -> dict[str, Any]:
        chord = self.chord
        place = {"bar": self.bar, "beat": self.beat, "length": self.length}
        notes = [list(note) for note in self.notes]
        return place | {"root": chord.root, "quality": chord.quality, "bass": chord.bass, "notes": notes}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Segment":
        """Trusts its data, for speed: a task's is validated first, and the cache's has a checksum."""
        chord = Chord(data["root"], data["quality"], data["bass"])
        return cls(data["bar"], data["beat"], data["length"], chord, tuple(map(tuple, data["notes"])))


@dataclass(frozen=True)
class Tune:
    title: str
    key: Key
    segments: tuple[Segment, ...]
    name: str = ""
    """Its file, within the corpus."""
    group: str = ""
    """Shared by a tune's alternate takes."""
    credit: str = ""
    remark: str = ""
    """A choice made in reading it that its owner should check, such as which part is the solo."""
    melody: Sequence[MelodyBar] = field(default=(), repr=False)
    """The solo as one line, with octave and rhythm. It is no part of the fingerprint."""
    player: str = ""
    style: str = ""
    """Only Weimar's solos name these two."""

    @cached_property
    def usable(self) -> tuple[Segment, ...]:
        """The segments that tasks are cut from and that baselines learn from."""
        return tuple(segment for segment in self.segments if len(segment.pcs) >= FEWEST_PITCH_CLASSES)

    @cached_property
    def fingerprint(self) -> str:
        """Names the music, whatever the file's name, layout, encoding or software."""
        music = [(each.chord.root, each.chord.quality, each.length, each.notes) for each in self.segments]
        return content_hash(music)[:16]

    @property
    def model_composed(self) -> bool:
        return "model-composed" in self.credit.lower()


class Skipped(NamedTuple):
    """A file of a corpus that could not be used."""

    name: str
    reason: str

    def __str__(self) -> str:
        return f"{self.name}: {self.reason}"


def content_hash(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def group_of(stem: str) -> str:
    """Takes of one tune are named "Kim_1" and "Kim_2", or "Kim" and "Kim (take 2)"."""
    return re.sub(r"(?i)(?<=.)(_[0-9]{1,2}|[ _-]+\(?take[ _-]?[0-9]{1,2}\)?)$", "", stem)


def cut_segments(changes: Iterable[Change], sounds: Iterable[Sound], end: Fraction) -> tuple[Segment, ...]:
    """Notes before the first chord or under N.C. belong to no segment."""
    first_at = {change.time: change for change in first_changes(changes, end)}
    starts = list(first_at)
    heard: list[list[Sound]] = [[] for _ in starts]
    for sound in sorted(sounds, key=lambda sound: sound.time):
        if index := bisect_right(starts, sound.time):
            _add_sound(heard[index - 1], sound)
    segments = []
    for start, stop, line in zip(starts, [*starts[1:], end], heard, strict=False):
        _, bar, beat, chord = first_at[start]
        if chord is not None:
            notes = tuple((_beats(each.time - start), _beats(each.length), each.pitch) for each in line)
            segments.append(Segment(bar, _beats(beat), _beats(stop - start), chord, notes))
    if not segments:
        raise CorpusError("it has no chord symbols")
    if not any(segment.notes for segment in segments):
        raise CorpusError("it has no notes under its chord symbols")
    return tuple(segments)


def _add_sound(line: list[Sound], sound: Sound) -> None:
    if sound.tied and line and line[-1].pitch == sound.pitch:
        line[-1] = line[-1]._replace(length=line[-1].length + sound.length)
    else:
        line.append(sound)


def _beats(time: Fraction) -> float:
    return round(float(time), 4)
