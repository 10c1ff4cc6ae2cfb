"""MusicXML's <harmony> element, as a chord."""

from xml.etree.ElementTree import Element

from jazz.chords import NO_CHORD, Chord, standard_quality
from jazz.errors import CorpusError, quoted
from jazz.harmony import pitch_class
from jazz.xml_tree import number_of, text_of

_QUALITIES = {
    "major": "",
    "minor": "m",
    "augmented": "aug",
    "diminished": "dim",
    "dominant": "7",
    "dominant-seventh": "7",
    "major-seventh": "maj7",
    "minor-seventh": "m7",
    "diminished-seventh": "dim7",
    "augmented-seventh": "7#5",
    "augmented-ninth": "9#5",
    "augmented-major-seventh": "maj7#5",
    "half-diminished": "m7b5",
    "half-diminished-seventh": "m7b5",
    "major-minor": "mMaj7",
    "minor-major": "mMaj7",
    "minor-major-seventh": "mMaj7",
    "major-sixth": "6",
    "minor-sixth": "m6",
    "dominant-ninth": "9",
    "major-ninth": "maj9",
    "minor-ninth": "m9",
    "dominant-11th": "11",
    "major-11th": "maj11",
    "minor-11th": "m11",
    "dominant-13th": "13",
    "major-13th": "maj13",
    "minor-13th": "m13",
    "suspended-second": "sus2",
    "suspended-fourth": "sus4",
    "suspended-fourth-seventh": "7sus4",
    "power": "5",
    "pedal": "5",
    "neapolitan": "",
    "italian": "7",
    "french": "7b5",
    "german": "7",
    "tristan": "m7b5",
}
# Exporters write these sevenths as a triad with an added degree.
_WITH_SEVENTH = {"": "7", "m": "m7", "aug": "7#5", "dim": "m7b5", "sus2": "7sus2", "sus4": "7sus4"}


def read_harmony(harmony: Element) -> Chord | None:
    """As written, before any transposition. None is N.C."""
    kind = harmony.find("kind")
    name = text_of(harmony, "kind")
    printed = "" if kind is None else kind.get("text", "")
    if name.lower() == "none" or NO_CHORD.fullmatch(printed):
        return None
    if harmony.find("root") is None:
        raise CorpusError("a chord symbol has no root (Roman numerals and Nashville numbers are not read)")
    root = pitch_class(harmony, "root/root-")
    bass = None if harmony.find("bass") is None else pitch_class(harmony, "bass/bass-")
    quality = _quality(name, printed, harmony.findall("degree"))
    if quality is None:
        raise CorpusError(f"the chord kind {quoted(printed or name)} is not one that can be read")
    return Chord(root % 12, quality, None if bass is None or (bass - root) % 12 == 0 else bass % 12)


def _quality(name: str, printed: str, degrees: list[Element]) -> str | None:
    if name.lower() in ("other", "") and (printed or not degrees):
        # Only the printed text says what the chord is, and it usually includes the degrees.
        base = standard_quality(printed)
        if base is None or not degrees or len(base) > 2:
            return base
    else:
        base = _QUALITIES.get(name.lower().replace("other", "major"), standard_quality(name))
    if base is None:
        return None
    if base == "7" and "alt" in printed:
        return "7alt"
    return _with_degrees(base, degrees)


def _with_degrees(base: str, degrees: list[Element]) -> str | None:
    changes = []
    for degree in degrees:
        value, alter = int(number_of(degree, "degree-value")), number_of(degree, "degree-alter")
        sign = "b" if alter < 0 else "#" if alter > 0 else ""
        action = text_of(degree, "degree-type")
        if action == "subtract":
            changes.append(f"no{value}")
        elif value == 7 and base in _WITH_SEVENTH:
            # An added degree is measured from a dominant chord, so a sharp seventh is a major one.
            base = _WITH_SEVENTH[base].replace("7", "Maj7" if alter > 0 else "7")
        elif sign or action == "add":
            changes.append(f"{sign or 'add'}{value}")
    if {"no3", "add4"} <= set(changes):
        changes = ["sus4", *(change for change in changes if change not in ("no3", "add4"))]
    return standard_quality(base + "".join(changes))
