"""The places in a solo where a lead-in and the phrase after it are fit for a task."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from jazz.chords import Chord
from jazz.lines.tasks import LEAD_IN_BARS, PHRASE_BARS
from jazz.passages import passages
from jazz.phrases import ChordChange, Metre, Phrase, beginning_in
from jazz.tunes import Tune

FEWEST_IN_A_LEAD_IN = 8
NOTES_IN_A_PHRASE = range(5, 33)
# Into how many even parts a beat may be cut. Finer rhythms are hard to read.
_PARTS = frozenset((1, 2, 3, 4, 5, 6, 8))
_PLAIN_QUALITIES = {
    "major": "maj7",
    "major-sixth": "maj7",
    "minor": "m7",
    "dominant": "7",
    "half-diminished": "m7b5",
    "diminished": "dim7",
    "augmented": "aug",
}

Changes = tuple[Metre, tuple[ChordChange, ...]]


@dataclass(frozen=True, eq=False)
class Window:
    """`bar` is the place in the passage where the phrase begins, and `root` is that of its first chord."""

    tune: Tune
    passage: Phrase
    bar: int
    root: int
    changes: Changes
    """The phrase's chords in plain form, moved so that the first is on C."""
    notes: int
    first_note: int
    """In semitones above the root, within an octave."""

    @property
    def lead_in(self) -> Phrase:
        return self.passage.excerpt(self.bar - LEAD_IN_BARS, LEAD_IN_BARS)

    @property
    def phrase(self) -> Phrase:
        return self.passage.excerpt(self.bar, PHRASE_BARS)


class _Bar(NamedTuple):
    pitches: list[int]
    chords: list[tuple[Fraction, Chord]]
    """By their time in the passage, from the one that sounds at the barline."""
    is_usable: bool


def plain_chord(chord: Chord, root: int) -> Chord:
    """Without its extensions and bass, as seen from a root. To a soloist, C6 and Cmaj9 are one change."""
    return Chord(
        (chord.root - root) % 12, "7sus4" if "sus" in chord.quality else _PLAIN_QUALITIES[chord.kind]
    )


def windows(tune: Tune) -> Iterator[Window]:
    for _, passage in passages(tune):
        # Weimar writes free time as bars of one beat. Other odd metres can't be written beat by beat.
        if passage.metre.bar < 2 or passage.metre.unit not in (1, 2, 4, 8):
            continue
        bars = [_bar(passage, number) for number in range(passage.bars)]
        for at in range(LEAD_IN_BARS, passage.bars - PHRASE_BARS + 1):
            before, after = bars[at - LEAD_IN_BARS : at], bars[at : at + PHRASE_BARS]
            pitches = [pitch for bar in after for pitch in bar.pitches]
            if (
                all(bar.is_usable for bar in before + after)
                and sum(len(bar.pitches) for bar in before) >= FEWEST_IN_A_LEAD_IN
                and len(pitches) in NOTES_IN_A_PHRASE
            ):
                root = after[0].chords[0][1].root
                changes = passage.metre, _plain_changes([chord for bar in after for chord in bar.chords])
                yield Window(tune, passage, at, root, changes, len(pitches), (pitches[0] - root) % 12)


def _plain_changes(chords: list[tuple[Fraction, Chord]]) -> tuple[ChordChange, ...]:
    start, first = chords[0]
    changes: list[ChordChange] = []
    for onset, chord in chords:
        plain = plain_chord(chord, first.root)
        if not changes or changes[-1].chord != plain:
            changes.append(ChordChange(onset - start, plain))
    return tuple(changes)


def _bar(passage: Phrase, number: int) -> _Bar:
    length = passage.metre.bar
    start, stop = number * length, (number + 1) * length
    notes = beginning_in(passage.notes, start, stop)
    chords = {start: passage.chord_at(start)} | dict(beginning_in(passage.chords, start, stop))
    # A note that is held over from the bar before ends in this one.
    ends = (note.end for note in beginning_in(passage.notes, start - LEAD_IN_BARS * length, start)[-1:])
    times = [stop, *chords, *ends, *(time for note in notes for time in (note.onset, note.end))]
    parts: defaultdict[int, int] = defaultdict(lambda: 1)
    for time in (time - start for time in times if start <= time <= stop):
        parts[int(time)] = lcm(parts[int(time)], time.denominator)
    # The notation has no tuplet that holds a change of chord, or that fills less than a beat.
    split = [time - start for time in (*chords, stop) if (time - start).denominator > 1]
    is_usable = (
        None not in chords.values()
        and _PARTS.issuperset(parts.values())
        and all(parts[int(time)] == 2 for time in split)
    )
    return _Bar([note.pitch for note in notes], [(at, one) for at, one in chords.items() if one], is_usable)
