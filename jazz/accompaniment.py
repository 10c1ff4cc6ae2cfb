"""A walking bass and a piano's chords for a phrase to be heard over."""

from collections.abc import Iterator
from fractions import Fraction
from math import ceil

from jazz.chord_tones import tones
from jazz.chords import Chord
from jazz.phrases import LineNote, Phrase

_LOWEST_BASS, _LOWEST_PIANO = 36, 52


def _spans(phrase: Phrase) -> Iterator[tuple[Fraction, Fraction, Chord]]:
    """Each chord, begun again at each barline."""
    barlines = {number * phrase.metre.bar for number in range(phrase.bars)}
    starts = sorted(barlines | {change.onset for change in phrase.chords})
    for start, stop in zip(starts, [*starts[1:], phrase.length], strict=True):
        if chord := phrase.chord_at(start):
            yield start, stop, chord


def _from(lowest: int, pitch: int) -> int:
    return lowest + (pitch - lowest) % 12


def bass_line(phrase: Phrase) -> list[LineNote]:
    """The root first, then chord tones alone, so that the bass favours no soloist's outside note."""
    notes = []
    for start, stop, chord in _spans(phrase):
        named, root = tones(chord), _from(_LOWEST_BASS, chord.root)
        third = next((step for step in (4, 3, 5, 2) if step in named), 7)
        fifth = next((step for step in (7, 6, 8) if step in named), 12)
        first = root if chord.bass is None else _from(_LOWEST_BASS, chord.bass)
        walk = (
            [first, root + third, root + fifth, root + third] if stop - start > 2 else [first, root + fifth]
        )
        for beat in range(ceil(stop - start)):
            notes.append(
                LineNote(start + beat, min(Fraction(1), stop - start - beat), walk[beat % len(walk)])
            )
    return notes


def piano_chords(phrase: Phrase) -> list[LineNote]:
    """Up to four notes around middle C. The root and then the plain fifth are left to the bass first."""
    notes = []
    for start, stop, chord in _spans(phrase):
        steps = sorted(tones(chord), key=lambda step: (step == 0, step == 7, step not in (4, 10, 11)))[:4]
        pitches = sorted(_from(_LOWEST_PIANO, chord.root + step) for step in steps)
        notes += [LineNote(start, stop - start, pitch) for pitch in pitches]
    return notes
