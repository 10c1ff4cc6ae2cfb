"""Names for notes and chords as a musician expects them in a key.

Every number here but a pitch is a place on the line of fifths: from a root, 4 is a major third,
-3 a minor third and -2 a minor seventh.
"""

from collections.abc import Iterable

from jazz.chords import Chord
from jazz.pitch import Key, fifths_from, name_at

_CHORD_TONES = {
    "major": (0, 4, 1, 5),
    "major-sixth": (0, 4, 1, 3),
    "minor": (0, -3, 1, -2),
    "dominant": (0, 4, 1, -2),
    "half-diminished": (0, -3, -6, -2),
    "diminished": (0, -3, -6),
    "augmented": (0, 4, 8),
}
_ALTERED_TONES = {"b5": -6, "#5": 8, "b9": -5, "#11": 6, "b13": -4, "dim": -9}
_EVERYDAY = range(-6, 11)  # Gb to A#
_SINGLE_ACCIDENTAL = range(-8, 13)  # adds Fb, Cb, E# and B#

# For each kind, the flattest root as seen from the tonic, and the roots that charts use at all.
# Diminished chords lead upwards (C#dim in C) and the others slide down (Db7), and nobody writes Cb7.
_ROOTS = {
    "minor": (-4, range(-5, 11)),
    "half-diminished": (-2, range(-2, 11)),
    "diminished": (-3, range(-3, 11)),
}
_MAJOR_ROOTS = (-6, range(-6, 9))


def _within(fifths: int, allowed: range) -> int:
    while fifths not in allowed:
        fifths += 12 if fifths < allowed.start else -12
    return fifths


def _in_key(fifths: int, key: Key) -> bool:
    is_leading_note = fifths == key.fifths + 5
    return is_leading_note or -1 <= fifths - key.signature <= 5


def _root(chord: Chord, key: Key) -> int:
    flattest, usual = _ROOTS.get(chord.kind, _MAJOR_ROOTS)
    if key.minor:
        flattest = max(flattest, -5)
    return _within(fifths_from(chord.root, key.fifths + flattest), usual)


def spell(pitch: int, key: Key, chord: Chord) -> str:
    """A note of the chord or its scale is named from the chord, another from the key, else as a tension."""
    root = _root(chord, key)
    for step in _CHORD_TONES[chord.kind]:
        if fifths_from(pitch, root + step) == root + step:
            return name_at(_within(root + step, _SINGLE_ACCIDENTAL))
    for sign, step in _ALTERED_TONES.items():
        if sign in chord.quality and fifths_from(pitch, root + step) == root + step:
            return name_at(_within(root + step, _EVERYDAY))
    from_chord, from_key = fifths_from(pitch, root - 5), fifths_from(pitch, key.signature - 1)
    follows_chord = pitch in chord.scale and chord.kind != "diminished"
    # Cb is in the key of Gb, but reads oddly over a chord that is spelled with sharps.
    near_root = abs(from_key - root) <= 6
    if _in_key(from_key, key) and (from_key == from_chord or (near_root and not follows_chord)):
        return name_at(_within(from_key, _SINGLE_ACCIDENTAL))
    return name_at(_within(from_chord, _EVERYDAY))


def spell_notes(pitches: Iterable[int], key: Key, chord: Chord) -> str:
    """A set of notes, upwards from the chord's root. An empty one is "rest", as it is typed."""
    rising = sorted({pitch % 12 for pitch in pitches}, key=lambda pitch: (pitch - chord.root) % 12)
    return " ".join(spell(pitch, key, chord) for pitch in rising) or "rest"


def chord_symbol(chord: Chord, key: Key) -> str:
    bass = "" if chord.bass is None else "/" + spell(chord.bass, key, chord)
    return name_at(_root(chord, key)) + chord.quality + bass
