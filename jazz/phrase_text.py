"""Phrases in the text notation of `jazz.notation`, written with every octave."""

from fractions import Fraction
from math import ceil, lcm

from jazz.errors import JazzError
from jazz.notation import read_bars
from jazz.phrases import ChordChange, LineNote, Metre, Phrase, beginning_in, sounding_in
from jazz.pitch import Key

MOST_SIGNS_IN_A_BEAT = 12


def write_bars(phrase: Phrase, *, chords: bool = True) -> list[str]:
    """Each bar, as in "[F7] . C5 A4 - (G4 Ab4 G4) F4 .". Raises JazzError for a rhythm that is too fine."""
    bar = phrase.metre.bar
    return [
        " ".join(
            _beat(phrase, number * bar + beat, min(Fraction(1), bar - beat), chords)
            for beat in range(ceil(bar))
        )
        for number in range(phrase.bars)
    ]


def write_phrase(phrase: Phrase, *, chords: bool = True) -> str:
    return " | ".join(write_bars(phrase, chords=chords))


def read_phrase(text: str, key: Key, metre: Metre) -> Phrase:
    """Whole bars. Raises JazzError, naming the slip."""
    changes, sounds, length = read_bars(text, metre.bar)
    notes: list[LineNote] = []
    for sound in sounds:
        if sound.tied:
            notes[-1] = notes[-1]._replace(length=notes[-1].length + sound.length)
        else:
            notes.append(LineNote(sound.time, sound.length, sound.pitch))
    chords = tuple(ChordChange(change.time, change.chord) for change in changes)
    return Phrase(tuple(notes), chords, int(length / metre.bar), key, metre)


def _beat(phrase: Phrase, start: Fraction, length: Fraction, with_chords: bool) -> str:
    stop = start + length
    notes = sounding_in(phrase.notes, start, stop)
    changes = dict(beginning_in(phrase.chords, start, stop)) if with_chords else {}
    spans = [(note.onset, note.end, note) for note in notes]
    times = [stop, *changes, *(time for onset, end, _ in spans for time in (onset, end))]
    parts = max(2, lcm(*((time - start).denominator for time in times if start < time <= stop)))
    if parts > 2 and (parts > MOST_SIGNS_IN_A_BEAT or length < 1 or set(changes) - {start}):
        raise JazzError(f"bar {start // phrase.metre.bar + 1} has a rhythm too fine to be written")
    signs = []
    for time in (start + Fraction(part, parts) for part in range(int(parts * length))):
        note = next((note for onset, end, note in spans if onset <= time < end), None)
        sign = "." if note is None else phrase.name_of(note) if note.onset == time else "-"
        sign = f"({sign}" if parts > 2 and time == start else sign
        signs.append(f"[{phrase.symbol_of(changes[time])}] {sign}" if time in changes else sign)
    return " ".join(signs) + ")" * (parts > 2)
