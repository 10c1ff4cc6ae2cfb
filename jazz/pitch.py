"""Note names, keys and horns. A pitch class is 0 to 11, with C as 0."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from jazz.errors import JazzError, quoted

PitchSet = tuple[int, ...]
"""Pitch classes, sorted and without repeats."""

Horn = Literal["C", "Bb", "Eb"]
HORNS: dict[Horn, int] = {"C": 0, "Bb": 2, "Eb": 9}
"""How many semitones above concert pitch each instrument reads."""

LETTERS = {"C": 0, "D": 2, "E": 4, "F": 5, "G": 7, "A": 9, "B": 11}
NOTE_NAME = r"[A-Ga-g](?:bb|##|[b#])?"

_SIGNS = str.maketrans(
    {"♭": "b", "♯": "#", "𝄫": "bb", "𝄪": "##", "♮": "", "–": "-", "—": "-", "−": "-"}
    # Phones add a variation selector to signs, and web pages zero-width spaces.
    | dict.fromkeys("\ufe0e\ufe0f\u200b\ufeff", "")
)
_INSTRUMENTS: dict[Horn, tuple[str, ...]] = {
    "C": ("c", "concert", "piano", "guitar", "bass", "flute", "trombone"),
    "Bb": ("bb", "bflat", "trumpet", "tenor", "soprano", "clarinet", "flugelhorn"),
    "Eb": ("eb", "eflat", "alto", "baritone", "bari"),
}


def ascii_signs(text: str) -> str:
    """Typographic accidentals and dashes, as a keyboard types them."""
    return text.translate(_SIGNS)


def semitones_above_c(name: str) -> int:
    """Not reduced to an octave: Cb is -1, so that Cb5 comes out as B4."""
    return LETTERS[name[0].upper()] + name[1:].count("#") - name[1:].count("b")


def pitch_set(pitches: Iterable[int], shift: int = 0) -> PitchSet:
    return tuple(sorted({(pitch + shift) % 12 for pitch in pitches}))


def name_at(fifths: int) -> str:
    """The note so many fifths above C. Spelling is arithmetic on this line: 6 is F#, -6 is Gb."""
    sharps, letter = divmod(fifths + 1, 7)
    return "FCGDAEB"[letter] + "#" * sharps + "b" * -sharps


def fifths_of(name: str) -> int:
    """The reverse of `name_at`."""
    return "FCGDAEB".index(name[0].upper()) - 1 + 7 * (name[1:].count("#") - name[1:].count("b"))


def fifths_from(pitch: int, lowest: int) -> int:
    """The one place of a pitch class among the twelve fifths that start at `lowest`."""
    return (pitch * 7 - lowest) % 12 + lowest


@dataclass(frozen=True)
class Key:
    tonic: int
    minor: bool = False

    @property
    def fifths(self) -> int:
        """The tonic's place. Jazz leans flat: Gb major and Eb minor, not F# and D#."""
        return fifths_from(self.tonic, -3 if self.minor else -6)

    @property
    def signature(self) -> int:
        """Sharps, or flats if negative."""
        return self.fifths - 3 if self.minor else self.fifths

    @property
    def short_name(self) -> str:
        """As ABC and MIDI libraries write it: "Bb", "Gm"."""
        return name_at(self.fifths) + "m" * self.minor

    def __str__(self) -> str:
        return f"{name_at(self.fifths)} {'minor' if self.minor else 'major'}"

    def transposed(self, semitones: int) -> "Key":
        return Key((self.tonic + semitones) % 12, self.minor)


def parse_key(text: str) -> Key:
    match = re.fullmatch(rf"({NOTE_NAME})\s*(M|(?i:major|maj|minor|min|m|-))?", ascii_signs(text).strip())
    if not match:
        raise JazzError(f"{quoted(text)} is not a key: write one like Bb major or G minor")
    mode = match[2] or "major"
    return Key(semitones_above_c(match[1]) % 12, minor=mode != "M" and not mode.lower().startswith("maj"))


def parse_horn(text: str) -> Horn:
    """A transposition, from its own name or an instrument's."""
    word = re.sub(r"[\s-]|sax(ophone)?", "", ascii_signs(text).lower())
    for horn, names in _INSTRUMENTS.items():
        if word in names:
            return horn
    raise JazzError(f"There are no charts for {quoted(text)}. Choose C (concert pitch), Bb or Eb.")
