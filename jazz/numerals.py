"""The roots of chords that MusicXML gives as Roman numerals or Nashville numbers."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from jazz.chord_kinds import read_quality
from jazz.chords import Chord, standard_quality
from jazz.errors import CorpusError, quoted
from jazz.pitch import Key, ascii_signs
from jazz.signatures import Signature
from jazz.xml_tree import number_of, text_of

_MAJOR, _MINOR = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10)
_SCALES = {"harmonic minor": (0, 2, 3, 5, 7, 8, 11), "melodic minor": (0, 2, 3, 5, 7, 9, 11)}
_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII")
_FUNCTION = re.compile(r"([b#]?)(VI{0,2}|IV|I{1,3}|vi{0,2}|iv|i{1,3}|[1-7])(.*)")
# These are named for what they do in a key, and programs disagree on which of their notes is the root.
_ROOTLESS = ("neapolitan", "italian", "french", "german", "tristan")


def read_numerals(chords: Sequence[Element], signature: Signature | None) -> tuple[Chord, Key]:
    """The first chord, of which each later one is the key, as in "V of II". Also the key of the whole."""
    stated = next((key for chord in chords for key in chord.iterfind("numeral/numeral-key")), None)
    mode = "" if stated is None else text_of(stated, "numeral-mode").lower()
    if stated is not None:
        signature = Signature(int(number_of(stated, "numeral-fifths")), mode.rpartition(" ")[2])
    if signature is None:
        raise CorpusError("a chord is a numeral, and the score has no key signature to read it in")
    key = signature.key
    scale = _SCALES.get(mode) or (_MINOR if key.minor else _MAJOR)
    root = key.tonic
    for chord in reversed(chords):
        degree, alter, quality = _numeral(chord)
        # Analysts write the leading note's chord in a minor key with no sharp.
        leads = (
            chord.find("function") is not None
            and degree == 7
            and Chord(0, quality).kind.endswith("diminished")
        )
        root += 11 if leads and not alter else scale[degree - 1] + alter
        scale = _MINOR if Chord(0, quality).kind == "minor" else _MAJOR
    return Chord(root % 12, quality), key


def _numeral(chord: Element) -> tuple[int, int, str]:
    """Its degree of the scale, that degree's alteration, and its quality."""
    kind = text_of(chord, "kind").lower()
    text = text_of(chord, "function") or text_of(chord, "numeral/numeral-root")
    match = _FUNCTION.fullmatch(ascii_signs(text))
    unreadable = CorpusError(f"the numeral {quoted(text)} is not one that can be read")
    if not match or kind in _ROOTLESS or "/" in text:
        raise unreadable
    sign, number, rest = match.groups()
    if number.isdigit() and rest[:1].isdigit() and chord.find("function") is None:
        raise unreadable
    degree = int(number) if number.isdigit() else _ROMAN.index(number.upper()) + 1
    alter = int(number_of(chord, "numeral/numeral-alter")) + (sign == "#") - (sign == "b")
    if kind != "none":
        return degree, alter, read_quality(chord)
    # MuseScore keeps an analysis as plain text. A 6, 4 or 2 there may be an inversion or an added note.
    quality = None if number.isdigit() or re.search("[642]", rest) else standard_quality(rest)
    if quality is not None and number.islower() and not re.match(r"m(?!aj)|dim|aug", quality):
        quality = standard_quality("m" + quality)
    if quality is None:
        raise unreadable
    return degree, alter, quality
