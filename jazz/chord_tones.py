"""Which notes a chord symbol names, and what a musician calls each note over it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Literal

from jazz.chord_degrees import Tone, semitones, tones_of
from jazz.chords import Chord

Role = Literal["chord tone", "colour", "altered", "blue", "rub"]

_OTHER_DEGREES = ("root", "b9", "9", "#9", "major 3", "11", "#11", "5", "b13", "13", "b7", "major 7")
# For each kind, the steps above the root that are no chord tones and sit well all the same.
_COLOURS = {
    "major": (2, 6, 9, 11),
    "major-sixth": (2, 6, 11),
    "minor": (2, 5, 9, 10),
    "dominant": (2, 9, 6),
    "half-diminished": (2, 5, 8),
    "diminished": (2, 5, 8, 9, 11),
    "augmented": (2, 6, 10),
}


@lru_cache(maxsize=1024)
def _named_steps(quality: str) -> Mapping[int, str]:
    # As they are played: a 13th chord with a major 3rd has no 11th, and an altered one no plain 5th.
    named = tones_of(quality)
    unplayed = [(11, 0)] * ("13" in quality and (3, 0) in named) + [(5, 0)] * ("alt" in quality)
    return {semitones(tone): _name(tone) for tone in reversed(named) if tone not in unplayed} | {0: "root"}


def _name(tone: Tone) -> str:
    """A chord's own 3rd and 7th need no sign."""
    degree, alter = tone
    if tone == (7, -1):
        return "diminished 7"
    return str(degree) if degree in (3, 7) else f"{'b' * -alter}{'#' * alter}{degree}"


def tones(chord: Chord) -> Mapping[int, str]:
    """The steps above the root that the symbol names, each with its degree: "root", "3", "b9"."""
    return _named_steps(chord.quality)


def step_of(pitch: int, chord: Chord) -> int:
    return (pitch - chord.root) % 12


def is_tone(pitch: int, chord: Chord) -> bool:
    return step_of(pitch, chord) in tones(chord)


def is_chromatic(pitch: int, chord: Chord) -> bool:
    """Whether it is in neither the chord nor its textbook scale."""
    return not is_tone(pitch, chord) and pitch % 12 not in chord.scale


def degree_of(pitch: int, chord: Chord) -> str:
    """As in "root", "3rd", "b9" or "major 7th"."""
    step = step_of(pitch, chord)
    degree = tones(chord).get(step) or _OTHER_DEGREES[step]
    if step not in tones(chord):
        if step == 3 and chord.kind != "dominant":
            degree = "minor 3"
        elif step == 9 and chord.kind == "diminished":
            degree = "diminished 7"
        elif step == 6 and chord.kind == "minor":
            degree = "b5"
        elif step in (8, 9) and chord.kind in ("major", "major-sixth", "minor"):
            degree = "b6" if step == 8 else "6"
        elif step == 5 and chord.kind in ("major", "major-sixth", "dominant"):
            degree = "4"
    if degree[0] in "b#r":
        return degree
    return degree + {"2": "nd", "3": "rd"}.get(degree.split()[-1], "th")


def role_of(pitch: int, chord: Chord) -> Role:
    """What the note is to the chord when it is dwelt on."""
    step, named = step_of(pitch, chord), tones(chord)
    if step in named:
        return "chord tone"
    # The symbol has its own form of that degree: the 9th over a b9, or the b7 over a major 7th.
    rivals = {2: ("b9", "#9"), 9: ("b13", "#5"), 10: ("7", "6")}.get(step, ())
    if step in _COLOURS[chord.kind] and not set(rivals) & set(named.values()):
        return "colour"
    if chord.kind == "dominant" and step in (1, 3, 8):
        return "altered"
    if step in {"major": (3, 10), "major-sixth": (3, 10), "minor": (6,)}.get(chord.kind, ()):
        return "blue"
    # The tonic minor's leading note is at home where no seventh is named.
    return "colour" if chord.kind == "minor" and step == 11 and 10 not in named else "rub"
