"""A tune's melody as long phrases, from which shorter ones are cut."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from jazz.chords import Chord
from jazz.phrases import ChordChange, LineNote, Phrase
from jazz.tunes import Tune


class Passage(NamedTuple):
    first_bar: int
    """Its number in the score."""
    phrase: Phrase


def passages(tune: Tune) -> Iterator[Passage]:
    """Each stretch of whole bars in one metre. A bar that is too long or too short is left out."""
    chord: Chord | None = None
    for metre, run in groupby(tune.melody, lambda bar: bar.metre if bar.length == bar.metre.bar else None):
        bars = list(run)
        notes: list[LineNote] = []
        chords, now = {Fraction(0): chord}, Fraction(0)
        for bar in bars:
            notes += [LineNote(now + beat, length, pitch) for beat, length, pitch in bar.notes]
            for beat, chord in bar.chords:
                chords[now + beat] = chord
            now += bar.length
        if notes:
            notes[-1] = notes[-1]._replace(length=min(notes[-1].length, now - notes[-1].onset))
        if metre:
            changes = tuple(map(ChordChange._make, chords.items()))
            yield Passage(bars[0].number, Phrase(tuple(notes), changes, len(bars), tune.key, metre))
