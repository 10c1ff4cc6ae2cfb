"""All that a page needs to draw a phrase, play it, and read it aloud."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from jazz.abc_notation import abc_bar
from jazz.accompaniment import bass_line, piano_chords
from jazz.engraving import Figure, engrave
from jazz.phrases import LineNote, Phrase
from jazz.pitch import HORNS, Horn

_VALUE_NAMES = ("whole", "half", "quarter", "eighth", "sixteenth", "thirty-second")
_VALUES = {Fraction(4, 2**halvings): name for halvings, name in enumerate(_VALUE_NAMES)}
_VALUES |= {value * 3 / 2: f"dotted {name}" for value, name in _VALUES.items()}
_SIGNS = {-2: " double flat", -1: " flat", 0: "", 1: " sharp", 2: " double sharp"}


@lru_cache(maxsize=512)
def staff_of(phrase: Phrase, horn: Horn) -> dict[str, Any]:
    """`phrase` is at concert pitch, as its sounds are. The rest is written for the horn.

    Each bar has its ABC and the onset of each note or rest in it. Times are in quarter notes.
    """
    written = phrase.transposed(HORNS[horn])
    bars = engrave(written)
    return {
        "key": written.key.short_name,
        "metre": str(phrase.metre),
        "bars": [{"abc": abc_bar(bar, written), "onsets": [float(one.onset) for one in bar]} for bar in bars],
        "beats": float(phrase.length),
        "sounds": {
            "line": _sounds(phrase.notes),
            "piano": _sounds(piano_chords(phrase)),
            "bass": _sounds(bass_line(phrase)),
        },
        "spoken": " ".join(f"Bar {at}: {_spoken(bar, written)}." for at, bar in enumerate(bars, start=1)),
    }


def _sounds(notes: Iterable[LineNote]) -> list[tuple[float, float, int]]:
    return [(float(note.onset), float(note.end), note.pitch) for note in notes]


def _spoken(bar: Sequence[Figure], phrase: Phrase) -> str:
    """A value is said only where it changes."""
    words, last = [], ""
    for figure in bar:
        if figure.change:
            symbol = phrase.symbol_of(figure.change.chord)
            words.append(f"chord {symbol.replace('b', ' flat ').replace('#', ' sharp ').strip()}")
        value = _VALUES.get(figure.value, "very short")
        if tuplet := figure.tuplet:
            value = f"{'triplet' if tuplet.actual == 3 else f'{tuplet.actual}-tuplet'} {value}"
        pitch = figure.pitch
        name = f"{pitch.letter}{_SIGNS[pitch.alter]} {pitch.octave}" if pitch else "rest"
        words.append("tied " * figure.tied_from + f"{value} " * (value != last) + name)
        last = value
    return ", ".join(words)
