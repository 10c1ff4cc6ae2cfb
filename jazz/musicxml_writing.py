"""A phrase as a MusicXML lead sheet."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from jazz.chord_degrees import tones_of
from jazz.engraving import Figure, engrave
from jazz.phrases import Phrase
from jazz.pitch import HORNS, Horn

_HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE score-partwise PUBLIC '
    '"-//Recordare//DTD MusicXML 4.0 Partwise//EN" "http://www.musicxml.org/dtds/partwise.dtd">\n'
)
_TYPE_NAMES = ("whole", "half", "quarter", "eighth", "16th", "32nd", "64th", "128th", "256th", "512th")
_TYPES = {Fraction(4, 2**halvings): name for halvings, name in enumerate(_TYPE_NAMES)}
_ACCIDENTALS = {-2: "flat-flat", -1: "flat", 0: "natural", 1: "sharp", 2: "double-sharp"}
_SCALE_STEPS_ABOVE: dict[Horn, int] = {"Bb": 1, "Eb": 5}
_NUMBERS = {"7": "seventh", "9": "ninth", "11": "11th", "13": "13th"}
# What a chord's quality may begin with. The rest is written as degrees.
_KINDS = {
    "": "major",
    "m": "minor",
    "dim": "diminished",
    "aug": "augmented",
    "5": "power",
    "6": "major-sixth",
    "m6": "minor-sixth",
    "dim7": "diminished-seventh",
    "m7b5": "half-diminished",
    "mMaj7": "major-minor",
    "sus2": "suspended-second",
    "sus4": "suspended-fourth",
    **{f"maj{number}": f"major-{word}" for number, word in _NUMBERS.items()},
    **{f"m{number}": f"minor-{word}" for number, word in _NUMBERS.items()},
    **{number: f"dominant-{word}".removesuffix("-seventh") for number, word in _NUMBERS.items()},
}


def musicxml_of(
    phrase: Phrase, horn: Horn, *, title: str, credit: str, tempo: int, marks: Mapping[int, str]
) -> bytes:
    """`phrase` is at concert pitch, and is written for the horn. `marks` are words over bars, from 0."""
    written = phrase.transposed(HORNS[horn])
    bars = engrave(written)
    divisions = lcm(*(figure.length.denominator for bar in bars for figure in bar))
    score = Element("score-partwise", version="4.0")
    _add(score, "work", {"work-title": title})
    _add(score, "identification", {"rights": credit})
    name = "Solo" if horn == "C" else f"Solo in {horn}"
    _add(SubElement(score, "part-list"), "score-part", {"part-name": name}, id="P1")
    part = SubElement(score, "part", id="P1")
    for number, figures in enumerate(bars):
        measure = SubElement(part, "measure", number=str(number + 1))
        if not number:
            _attributes(measure, written, horn, divisions)
            SubElement(measure, "sound", tempo=str(tempo))
        if number in marks:
            direction = SubElement(measure, "direction", placement="above")
            _add(direction, "direction-type", {"rehearsal": marks[number]})
        for at, figure in enumerate(figures):
            if figure.change:
                _harmony(measure, written.symbol_of(figure.change.chord))
            _note(measure, figures, at, divisions)
    _add(part[-1], "barline", {"bar-style": "light-heavy"}, location="right")
    indent(score)
    return f"{_HEAD}{tostring(score, encoding='unicode')}\n".encode()


def _add(parent: Element, tag: str, children: Mapping[str, object], **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    for name, text in children.items():
        SubElement(element, name).text = str(text)
    return element


def _attributes(measure: Element, written: Phrase, horn: Horn, divisions: int) -> None:
    attributes = _add(measure, "attributes", {"divisions": divisions})
    key = written.key
    _add(attributes, "key", {"fifths": key.signature, "mode": "minor" if key.minor else "major"})
    _add(attributes, "time", {"beats": written.metre.beats, "beat-type": written.metre.unit})
    _add(attributes, "clef", {"sign": "G", "line": 2})
    if horn != "C":
        _add(attributes, "transpose", {"diatonic": -_SCALE_STEPS_ABOVE[horn], "chromatic": -HORNS[horn]})


def _harmony(measure: Element, symbol: str) -> None:
    harmony = SubElement(measure, "harmony")
    parts = re.fullmatch(r"([A-G])([b#]?)(.*?)(?:/([A-G])([b#]*))?", symbol)
    if not parts:
        _add(harmony, "root", {"root-step": "C"})[0].set("text", "")
        SubElement(harmony, "kind", text="N.C.").text = "none"
        return
    letter, sign, quality, bass, bass_sign = parts.groups()
    _add(harmony, "root", {"root-step": letter, "root-alter": _alter(sign)})
    head = max((one for one in _KINDS if quality.startswith(one)), key=len)
    SubElement(harmony, "kind", text=quality).text = _KINDS[head]
    if bass:
        _add(harmony, "bass", {"bass-step": bass, "bass-alter": _alter(bass_sign)})
    implied, wanted = tones_of(head), tones_of(quality)
    changes = [(degree, 0, "subtract") for degree, alter in implied if (degree, alter) not in wanted]
    changes += [(degree, alter, "add") for degree, alter in wanted if (degree, alter) not in implied]
    for change in changes:
        degree = dict(zip(("degree-value", "degree-alter", "degree-type"), change, strict=True))
        _add(harmony, "degree", degree).set("print-object", "no")


def _alter(sign: str) -> int:
    return sign.count("#") - sign.count("b")


def _note(measure: Element, bar: Sequence[Figure], at: int, divisions: int) -> None:
    figure, note = bar[at], SubElement(measure, "note")
    if figure.pitch:
        _add(note, "pitch", dict(zip(("step", "alter", "octave"), figure.pitch, strict=True)))
    else:
        SubElement(note, "rest")
    SubElement(note, "duration").text = str(figure.length * divisions)
    ties = ["stop"] * figure.tied_from + ["start"] * figure.tied_on
    for kind in ties:
        SubElement(note, "tie", type=kind)
    is_dotted = figure.value not in _TYPES
    SubElement(note, "type").text = _TYPES[figure.value * 2 / 3 if is_dotted else figure.value]
    if is_dotted:
        SubElement(note, "dot")
    if figure.pitch and figure.shows_accidental:
        SubElement(note, "accidental").text = _ACCIDENTALS[figure.pitch.alter]
    marks = [Element("tied", type=kind) for kind in ties]
    if tuplet := figure.tuplet:
        _add(note, "time-modification", {"actual-notes": tuplet.actual, "normal-notes": tuplet.normal})
        marks += [Element("tuplet", type="start")] * (figure.onset == tuplet.start)
        marks += [Element("tuplet", type="stop")] * (figure.end == tuplet.stop)
    if marks:
        SubElement(note, "notations").extend(marks)
