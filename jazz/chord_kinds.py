"""What MusicXML's <kind> and <degree> elements say of a chord, apart from its root."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from jazz.chord_degrees import ALTERED, Tone, quality_of, semitones, tones_of, without
from jazz.chords import standard_quality
from jazz.errors import CorpusError, quoted
from jazz.xml_tree import number_of, text_of

_EXTENSIONS = {"seventh": "7", "ninth": "9", "11th": "11", "13th": "13"}
# MusicXML has the first three of these families in full, and music21 exports the rest.
_FAMILIES = {
    "dominant": "{}",
    "major": "maj{}",
    "minor": "m{}",
    "minor-major": "mMaj{}",
    "augmented": "{}#5",
    "augmented-dominant": "{}#5",
    "augmented-major": "maj{}#5",
    "half-diminished": "m{}b5",
    "diminished": "dim{}",
}
_QUALITIES = {
    "major": "",
    "minor": "m",
    "augmented": "aug",
    "diminished": "dim",
    "dominant": "7",
    "half-diminished": "m7b5",
    "major-minor": "mMaj7",
    "minor-major": "mMaj7",
    "major-sixth": "6",
    "minor-sixth": "m6",
    "suspended-second": "sus2",
    "suspended-fourth": "sus4",
    "suspended-fourth-seventh": "7sus4",
    "seventh-flat-five": "7b5",
    "half-diminished-minor-ninth": "m7b5b9",
    "diminished-minor-ninth": "dim7b9",
    "power": "5",
    "pedal": "5",
    "neapolitan": "",
    "italian": "7",
    "french": "7b5",
    "german": "7",
    "tristan": "m7b5",
} | {
    f"{family}-{extension}": pattern.format(number)
    for family, pattern in _FAMILIES.items()
    for extension, number in _EXTENSIONS.items()
}
# By semitones above the root.
_TENSIONS = (
    (1, 0),
    (9, -1),
    (9, 0),
    (9, 1),
    (3, 0),
    (11, 0),
    (11, 1),
    (5, 0),
    (13, -1),
    (13, 0),
    (7, 0),
    (7, 1),
)
_DEGREES = (1, 2, 3, 4, 5, 6, 7, 9, 11, 13)


class _Degree(NamedTuple):
    action: str
    value: int
    alter: int


def read_quality(chord: Element) -> str:
    """Raises CorpusError if the chord can't be understood."""
    name, printed = text_of(chord, "kind").lower(), printed_kind(chord)
    degrees = [_degree(each) for each in chord.findall("degree")]
    shown = standard_quality(printed.rstrip(".")) if printed else None
    if name in ("other", "") and _spell_a_chord(degrees, shown):
        base, tones = None, []
    else:
        base = _base(name, printed, shown)
        tones = tones_of(base)
    changed = _with_degrees(tones, degrees)
    words = [printed, *(each.get("text", "") for each in chord.iterfind("degree/*"))]
    if any(re.search(r"(?i)alt\b", word) for word in words):
        changed += ALTERED
    quality = base if set(changed) == set(tones) else quality_of(changed)
    if quality is None:
        raise CorpusError("a chord's degrees make no symbol that a chart can show")
    return quality


def printed_kind(chord: Element) -> str:
    kind = chord.find("kind")
    return "" if kind is None else kind.get("text", "").strip()


def with_upper_notes(quality: str, steps: Sequence[int]) -> str:
    """A polychord's lower chord, with notes so many semitones above its root, if one symbol can hold them."""
    tones = tones_of(quality)
    present = {0, *map(semitones, tones)}
    upper = sorted(_TENSIONS[step % 12] for step in steps if step % 12 not in present)
    # A major third or seventh over a minor one would turn the lower chord into another.
    upper = [tone for tone in upper if tone[0] not in (3, 7) or tones == without(tones, tone[0])]
    return quality_of([*tones, *upper]) or quality


def _degree(element: Element) -> _Degree:
    action, value = text_of(element, "degree-type").lower(), number_of(element, "degree-value")
    if action not in ("add", "alter", "subtract"):
        raise CorpusError(f"a chord's degree has the type {quoted(action)}")
    if value not in _DEGREES:
        raise CorpusError(f"a chord has the degree {quoted(text_of(element, 'degree-value'))}")
    return _Degree(action, int(value), int(number_of(element, "degree-alter")))


def _spell_a_chord(degrees: Sequence[_Degree], shown: str | None) -> bool:
    """Whether they are the whole chord, and not changes to the printed one."""
    added = {each.value for each in degrees if each.action == "add"}
    return (5 in added and bool(added & {2, 3, 4})) or (shown is None and bool(added & {3, 4, 5}))


def _base(name: str, printed: str, shown: str | None) -> str:
    # Some exporters write the symbol itself, as in "min7", or leave a major triad's kind empty.
    named = _QUALITIES.get(name, standard_quality(name))
    base = shown if name == "other" or (printed and not name) else named
    if base is None:
        raise CorpusError(f"the chord kind {quoted(printed or name)} is not one that can be read")
    return shown if shown is not None and _says_more(shown, base) else base


def _says_more(shown: str, base: str) -> bool:
    """A kind's text may be a part of the symbol, as "7" is beside a triangle, or hold more than the kind."""
    more, less = set(tones_of(shown)), set(tones_of(base))
    replaced = {(5, 0), (9, 0), (11, 0), (13, 0)} | ({(3, 0)} if "sus" in shown else set())
    changed = {degree for degree, _ in more - less} | ({3} if "sus" in shown else set())
    return bool(more - less) and all(tone in replaced and tone[0] in changed for tone in less - more)


def _with_degrees(base: Sequence[Tone], degrees: Sequence[_Degree]) -> list[Tone]:
    tones, before = list(base), dict(base)
    for action, value, alter in degrees:
        if action == "subtract":
            tones = [tone for tone in tones if tone not in ((value, before.get(value)), (value, alter))]
        elif action == "alter" and value in before:
            # It counts from the kind's own degree, but exporters also restate the flat fifth of "m7b5".
            moved = alter if alter == before[value] else before[value] + alter
            tones = [*(tone for tone in tones if tone != (value, before[value])), (value, moved)]
        elif value == 7 and ((7, 1) in tones or (not alter and (7, -1) in tones)):
            continue  # The kind or its text has said which seventh it is.
        elif value == 7:
            # By the letter a flat seventh is a diminished one, but exporters mean "b7" by it.
            diminished = {(3, -1), (5, -1)} <= {*tones, *((each.value, each.alter) for each in degrees)}
            tones = [*without(tones, 7), (7, alter if diminished else max(alter, 0))]
        else:
            tones.append((value, alter))
    return tones
