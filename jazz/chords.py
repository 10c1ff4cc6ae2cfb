"""Chord symbols: one ASCII spelling for the many in use, and the kind that each belongs to."""

import re
from dataclasses import dataclass
from functools import lru_cache

from jazz.errors import JazzError, quoted
from jazz.pitch import PitchSet, ascii_signs, pitch_set, semitones_above_c

SCALES = {
    "major": (0, 2, 4, 5, 7, 9, 11),
    "major-sixth": (0, 2, 4, 5, 7, 9, 11),
    "minor": (0, 2, 3, 5, 7, 9, 10),
    "dominant": (0, 2, 4, 5, 7, 9, 10),
    "half-diminished": (0, 1, 3, 5, 6, 8, 10),
    "diminished": (0, 2, 3, 5, 6, 8, 9, 11),
    "augmented": (0, 2, 4, 6, 8, 10),
}
"""The textbook scale of each chord kind, in semitones above the root."""

LONGEST_QUALITY = 24
NO_CHORD = re.compile(r"(?i)\s*n\.?\s?c\.?\s*")

_DEGREE = r"(?:1[13]|[1-79])"
_ALTERATION = rf"sus[24]?|alt|aug|(?:add|no|omit)[b#]?{_DEGREE}|[b#+-]{_DEGREE}|\+"
_QUALITY = re.compile(
    r"(?:(?P<minor>(?i:min|mi)|m(?!a(?!dd|lt))|-)|(?P<dim>(?i:dim)|[o°º])|(?P<half>[øØh])|(?P<aug>(?i:aug)|\+))?"
    r"(?:(?P<triangle>[Δ∆△^])|(?P<major>(?i:maj|ma(?!dd))|M|j))?"
    rf"(?P<number>69|{_DEGREE})?(?P<alterations>(?:{_ALTERATION})*)"
)
_SYNONYMS = {"sus": "sus4", "+": "#5", "aug": "#5"}
_KINDS = (
    (r"dim", "diminished"),
    (r"aug", "augmented"),
    (r"m(7|9|11|13).*b5", "half-diminished"),
    (r"m(?!aj)", "minor"),
    (r"6", "major-sixth"),
    (r"7|9|11|13|sus4|alt", "dominant"),
)


@dataclass(frozen=True)
class Chord:
    root: int
    quality: str
    """What follows the root in the symbol, as `standard_quality` writes it: "", "m7", "7b9"."""
    bass: int | None = None

    @property
    def kind(self) -> str:
        """A key of SCALES. It comes from the symbol, so a chart's reader knows all that a baseline does."""
        return _kind(self.quality)

    @property
    def scale(self) -> PitchSet:
        return pitch_set(SCALES[self.kind], self.root)

    def transposed(self, semitones: int) -> "Chord":
        bass = None if self.bass is None else (self.bass + semitones) % 12
        return Chord((self.root + semitones) % 12, self.quality, bass)


@lru_cache(maxsize=1024)
def _kind(quality: str) -> str:
    return next((kind for pattern, kind in _KINDS if re.match(pattern, quality)), "major")


@lru_cache(maxsize=1024)
def standard_quality(text: str) -> str | None:
    """One spelling for many: "-7(♭5)", "ø" and "mi7-5" are all "m7b5". None if it is no chord quality."""
    bare = re.sub(r"[\s(),/]|^dom(?=[0-9])", "", ascii_signs(text)).replace("6add9", "69")
    match = _QUALITY.fullmatch(bare) if len(bare) <= 2 * LONGEST_QUALITY else None
    if not match:
        return None
    number = match["number"] or ("7" if match["triangle"] or match["half"] else "")
    major_seventh = bool(match["triangle"] or match["major"]) and number not in ("", "6", "69")
    alterations = [_alteration(each) for each in re.findall(_ALTERATION, match["alterations"])]
    triad = "m" if match["minor"] or match["half"] else "dim" if match["dim"] else ""
    if match["half"]:
        alterations.insert(0, "b5")
    elif match["aug"] and number not in ("", "5"):
        alterations.insert(0, "#5")
    elif match["aug"]:
        triad, number = "aug", ""
    base = triad + (("Maj" if triad else "maj") if major_seventh else "") + number
    tail = "".join(dict.fromkeys(alterations))
    # Without brackets, C with a flat fifth would read as a chord on Cb.
    quality = f"({tail})" if not base and tail.startswith(("b", "#")) else base + tail
    return quality if len(quality) <= LONGEST_QUALITY else None


def _alteration(text: str) -> str:
    return _SYNONYMS.get(text) or text.replace("+", "#").replace("-", "b").replace("omit", "no")


def parse_chord(symbol: str) -> Chord:
    match = re.fullmatch(r"([A-G][b#]?)(.*?)(?:/([A-G][b#]?))?", ascii_signs(symbol).strip())
    quality = standard_quality(match[2]) if match else None
    if match is None or quality is None:
        raise JazzError(f"{quoted(symbol)} is not a chord symbol: write one like F7, Gm7, Bbmaj7 or D7b9/F#")
    bass = semitones_above_c(match[3]) % 12 if match[3] else None
    return Chord(semitones_above_c(match[1]) % 12, quality, bass)
