"""MusicXML's <harmony> element, as a chord."""

import re
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple
from xml.etree.ElementTree import Element

from jazz.chord_degrees import semitones, tones_of
from jazz.chord_kinds import printed_kind, read_quality, with_upper_notes
from jazz.chords import NO_CHORD, Chord, parse_chord
from jazz.errors import CorpusError, JazzError, quoted
from jazz.numerals import read_numerals
from jazz.pitch import LETTERS
from jazz.signatures import Signature
from jazz.xml_tree import number_of, text_of

_OPENERS = ("root", "numeral", "function")
_SAME_AGAIN = re.compile(r"[%/\s]+")
_MOST_STACKED = 8


class Rank(IntEnum):
    """Of the symbols at one time, the lowest counts."""

    SYMBOL = 0
    HIDDEN = 1
    NUMERAL = 2
    TEXT = 3
    ALTERNATE = 4


class Symbol(NamedTuple):
    """In concert pitch. N.C. has no chord, and nor has one that can't be understood."""

    chord: Chord | None
    rank: Rank
    notice: str = ""
    """What the score's owner should know, if this symbol counts."""


def lost(cause: object) -> str:
    return f"{cause}, so the notes under it are left out"


def read_harmony(harmony: Element, signature: Signature | None, transposition: int) -> Symbol | None:
    """None for a sign that the chord before goes on."""
    chords = _stacked(harmony)
    rank, notice = Rank.HIDDEN if harmony.get("print-object") == "no" else Rank.SYMBOL, ""
    try:
        if len(chords) > _MOST_STACKED:
            raise CorpusError(f"a symbol stacks more than {_MOST_STACKED} chords")
        if NO_CHORD.fullmatch(printed_kind(chords[0])):
            chord = None
        elif chords[0].find("numeral") is not None or chords[0].find("function") is not None:
            rank = Rank.NUMERAL
            chord, key = read_numerals(chords, signature)
            chord = _with_bass(chord, chords[0])
            notice = f"a numeral is read in {key.transposed(transposition)}"
        elif _is_text(chords[0]):
            if _SAME_AGAIN.fullmatch(text := printed_kind(chords[0])):
                return None
            rank = Rank.TEXT if text else rank
            chord = _from_text(text, chords[0])
        else:
            chord = _with_bass(_lettered(chords), chords[-1])
    except CorpusError as error:
        chord, notice = None, lost(error)
    if harmony.get("type") == "alternate":
        rank = Rank.ALTERNATE
    return Symbol(chord and chord.transposed(transposition), rank, notice)


def pitch_class(element: Element, prefix: str = "") -> int:
    """From a step and its alteration, not reduced to an octave. Quarter tones go to the natural's side."""
    step = text_of(element, prefix + "step")
    if step.upper() not in LETTERS:
        raise CorpusError(f"{quoted(step)} is not a note from A to G")
    return LETTERS[step.upper()] + int(number_of(element, prefix + "alter"))


def _stacked(harmony: Element) -> list[Element]:
    """An element for each of its chords, from the top down."""
    chords, opened = [Element("chord")], False
    for child in harmony:
        if child.tag in _OPENERS:
            chords += [Element("chord")] if opened else []
            opened = True
        chords[-1].append(child)
    return chords


def _is_text(chord: Element) -> bool:
    """MuseScore exports what it can't parse as the text of a kind, on a C that is not printed."""
    kind, step = text_of(chord, "kind").lower(), chord.find("root/root-step")
    return kind == "none" or step is None or (step.get("text") == "" and kind in ("other", ""))


def _from_text(text: str, chord: Element) -> Chord | None:
    if not text:
        if text_of(chord, "kind").lower() != "none" or chord.find("degree") is not None:
            raise CorpusError("a chord symbol has no root, or no kind")
        return None
    try:
        return parse_chord(text[1:-1] if text[0] + text[-1] == "()" else text)
    except JazzError:
        raise CorpusError(f"the text {quoted(text)} is not a chord symbol") from None


def _lettered(chords: Sequence[Element]) -> Chord:
    """A polychord is its lowest chord, with the others' notes as tensions."""
    *upper, lowest = [Chord(pitch_class(each, "root/root-") % 12, read_quality(each)) for each in chords]
    steps = [
        each.root - lowest.root + step
        for each in upper
        for step in (0, *map(semitones, tones_of(each.quality)))
    ]
    return replace(lowest, quality=with_upper_notes(lowest.quality, steps)) if upper else lowest


def _with_bass(chord: Chord, element: Element) -> Chord:
    if element.find("bass") is not None:
        bass = pitch_class(element, "bass/bass-")
    elif inversion := int(number_of(element, "inversion")):
        tones = sorted(tones_of(chord.quality))
        if not 0 < inversion <= len(tones):
            raise CorpusError(f"a chord of {len(tones) + 1} notes has no inversion {inversion}")
        bass = chord.root + semitones(tones[inversion - 1])
    else:
        return chord
    return chord if bass % 12 == chord.root else replace(chord, bass=bass % 12)
