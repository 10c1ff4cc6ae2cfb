"""Weimar's spelling of chords and keys. It lists every extension, with the sign after the number."""

import re

from jazz.chords import Chord, standard_quality
from jazz.errors import CorpusError, quoted
from jazz.pitch import Key, semitones_above_c

_ROOT = r"[A-G][b#]?"
_SYMBOL = re.compile(
    rf"(?P<root>{_ROOT})(?P<triad>-|m|o|\+|sus)?(?P<major>j)?(?P<number>[67])?"
    rf"(?P<more>b5|alt|(?:(?:9|11|13)[b#]?)*)(?:/(?P<bass>{_ROOT}))?"
)
_TRIADS = {"-": "m", "m": "m", "o": "dim", "+": "aug"}
_MINOR_MODES = {"maj": False, "mix": False, "blues": False, "": False, "min": True, "dor": True}


def read_symbol(symbol: str) -> Chord | None:
    """G79b is G7b9, Ebj7911# is Ebmaj9#11, and NC is no chord."""
    if symbol == "NC":
        return None
    match = _SYMBOL.fullmatch(symbol)
    quality = standard_quality(_usual_spelling(match)) if match else None
    if match is None or quality is None:
        raise CorpusError(f"{quoted(symbol)} is not a chord symbol in Weimar's spelling")
    bass = semitones_above_c(match["bass"]) % 12 if match["bass"] else None
    return Chord(semitones_above_c(match["root"]) % 12, quality, bass)


def _usual_spelling(match: re.Match[str]) -> str:
    """The highest unaltered extension names the chord, and the altered ones follow."""
    extensions = re.findall(r"(9|11|13)([b#]?)", match["more"])
    natural = [number for number, sign in extensions if not sign]
    altered = "".join(sign + number for number, sign in extensions if sign) if extensions else match["more"]
    number = match["number"] or ""
    if natural:
        number = natural[-1] if number == "7" else number + "".join(f"add{each}" for each in natural)
    suspended = "sus4" if match["triad"] == "sus" else ""
    return _TRIADS.get(match["triad"], "") + "maj" * bool(match["major"]) + number + suspended + altered


def read_key(text: str) -> Key | None:
    """None where there is none, or only a tonal centre, as in "D-chrom". A mode goes by its third."""
    tonic, _, mode = text.partition("-")
    if not re.fullmatch(_ROOT, tonic) or mode not in _MINOR_MODES:
        return None
    return Key(semitones_above_c(tonic) % 12, _MINOR_MODES[mode])
