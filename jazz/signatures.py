"""Key signatures, and the keys that they stand for."""

from collections.abc import Sequence
from typing import NamedTuple

from jazz.pitch import Key
from jazz.tunes import Segment

# Each mode's tonic, in semitones above the major key's, and whether its third is minor.
_MODES = {
    "ionian": (0, False),
    "dorian": (2, True),
    "phrygian": (4, True),
    "lydian": (5, False),
    "mixolydian": (7, False),
    "minor": (9, True),
    "aeolian": (9, True),
    "locrian": (11, True),
}


class Signature(NamedTuple):
    fifths: int
    mode: str = ""

    @property
    def key(self) -> Key:
        """Taken at its word. A mode is the major or minor key on its own tonic."""
        step, minor = _MODES.get(self.mode, (0, False))
        return Key((7 * self.fifths + step) % 12, minor)


def signed_key(written: Signature | None, transposition: int, segments: Sequence[Segment]) -> Key | None:
    """In concert pitch. None if the signature says nothing of the key."""
    if written is None:
        return None
    key = written.key.transposed(transposition)
    if written.mode in _MODES:
        return key
    # No sharps or flats, written or sounding, is also what a score gets when nobody sets a key.
    if not written.fifths or not key.tonic:
        return None

    def time_at_home(key: Key) -> float:
        at_root = [each for each in segments if each.chord.root == key.tonic]
        return sum(each.length for each in at_root if (each.chord.kind == "minor") == key.minor)

    # Editors mark every signature as major unless told otherwise, so the chords get a say.
    return max(key, Key((key.tonic + 9) % 12, minor=True), key=time_at_home)
