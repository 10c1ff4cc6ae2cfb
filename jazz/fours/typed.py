"""Reads the bars that a player types. It takes the club's own notation, and much that is near it."""

import re
import unicodedata
from dataclasses import replace
from fractions import Fraction
from math import ceil

from jazz.chords import parse_chord
from jazz.errors import JazzError, quoted
from jazz.phrase_text import write_bars
from jazz.phrases import LineNote, Phrase
from jazz.pitch import ascii_signs, fifths_of, semitones_above_c

NOTATION_HELP = """\
Each note is an eighth: C, Bb, F#. It takes the octave nearest the note before, unless you give one: C5.
  -         holds the note for another eighth, and . rests for one
  (C D E)   fits the notes into one beat: three make a triplet, and four sixteenths
  C/4       is a quarter note. Also /1, /2, /16, dotted as in /4. and triplets as in /8t and /4t
  |         ends a bar, and rests fill what is left of it"""
LONGEST_TEXT = 2000
PITCHES = range(36, 96)

_FIRST_NOTE_NEAR = 67
# E3 to E6: a note with no octave that would leave them comes back by one.
_IN_REACH = range(52, 89)
_EIGHTH = Fraction(1, 2)
_VALUES = (1, 2, 4, 6, 8, 12, 16, 24, 32)
_SPELLED_SIGN = re.compile(r"(?i)\b([a-g])[ -]?(flat|sharp)")
_CHORD = re.compile(r"\[([^\[\]|]*)\]")
_TOKEN = re.compile(r"[()]|[^\s(),;]+")
_SIGN = re.compile(
    r"(?:(?P<name>[A-Ga-g](?:bb|##|[b#n])?)(?P<octave>[0-9])?|(?P<rest>(?i:rest|r|z)|\.)|[-_~])"
    r"(?:[/:](?P<value>[0-9]{1,2})(?P<change>[.tT])?)?(?P<holds>[-_~]*)"
)


def add_bars(draft: Phrase, text: str, most: int, *, runs_on: bool = False) -> tuple[Phrase, str]:
    """The draft with the typed bars as far as any slip, and words that name the slip.

    Notes run on into the next bar if no barline is typed, or with `runs_on` after the last one.
    """
    if len(text) > LONGEST_TEXT:
        return draft, f"That is too long: {most} bars take at most {LONGEST_TEXT} characters."
    for stretch, is_closed, is_first in _stretches(text):
        reader = _Reader(draft, most)
        try:
            reader.read(_TOKEN.findall(stretch))
            draft = reader.result(is_one_bar=is_closed or not (is_first or runs_on))
        except JazzError as error:
            return draft, f"In bar {reader.bar}, {error}."
    return draft, ""


def bars_typed(text: str) -> int:
    """As the barlines have it, whatever is between them."""
    return len(_stretches(text))


def _stretches(text: str) -> list[tuple[str, bool, bool]]:
    """The text between barlines, each with whether one follows it, and whether it comes first."""
    *closed, last = re.split(r"\|+", _tidied(text).lstrip("|"))
    stretches = [(stretch, True, False) for stretch in closed]
    return [*stretches, (last, False, not closed)] if _TOKEN.search(last) else stretches


def looks_like_notes(text: str) -> bool:
    """Whether a line with no command is meant as music, slips and all."""
    tokens = [token for token in _TOKEN.findall(_tidied(text).replace("|", " ")) if token not in "()"]
    signs = [sign for token in tokens if (sign := _SIGN.fullmatch(token))]
    if len(tokens) == 1:
        # Alone, a letter may be a way to go.
        return bool(signs and signs[0]["name"] and (signs[0]["octave"] or signs[0]["value"]))
    return any(sign["name"] for sign in signs) and len(signs) >= max(2, 0.7 * len(tokens))


def _tidied(text: str) -> str:
    text = unicodedata.normalize("NFKC", ascii_signs(text))
    text = "".join(char for char in text if unicodedata.category(char) != "Cf").strip().strip("\"'“”`")
    text = _SPELLED_SIGN.sub(lambda found: found[1] + ("b" if found[2].lower() == "flat" else "#"), text)
    text = _CHORD.sub(lambda found: " " if _is_chord(found[1]) else found[0], text)
    # A run of dots is so many rests.
    return re.sub(r"(?<![^\s(|,])\.{2,}", lambda found: " ".join(found[0]), text)


def _is_chord(text: str) -> bool:
    try:
        return text.strip().upper() == "N.C." or bool(parse_chord(text))
    except JazzError:
        return False


class _Reader:
    """Reads from one barline to the next that is typed."""

    def __init__(self, draft: Phrase, most: int) -> None:
        self._draft, self._most = draft, most
        self._notes = list(draft.notes)
        self._now = draft.length
        self.bar = draft.bars + 1

    def read(self, tokens: list[str]) -> None:
        group: list[re.Match[str]] | None = None
        for token in tokens:
            self.bar = self._now // self._draft.metre.bar + 1
            if token == "(" and group is None:
                group = []
            elif token == ")" and group:
                parts = sum(1 + len(sign["holds"]) for sign in group)
                for sign in group:
                    self._play(sign, Fraction(1, parts))
                group = None
            elif token in "()":
                raise JazzError("brackets go around the notes of one beat, as in (C D E)")
            elif group is None:
                self._play(_sign(token), _EIGHTH)
            elif _sign(token)["value"]:
                raise JazzError(f"{quoted(token)} is in brackets, where notes share the beat evenly")
            else:
                group.append(_sign(token))
        if group is not None:
            raise JazzError('a "(" has no ")"')

    def result(self, *, is_one_bar: bool) -> Phrase:
        draft, bar = self._draft, self._draft.metre.bar
        length = self._now - draft.length
        if is_one_bar and length > bar:
            self.bar = draft.bars + 1
            raise JazzError(f"there are {float(length):.3g} beats, and room for {float(bar):g}")
        bars = draft.bars + max(1, ceil(length / bar))
        if bars > self._most:
            self.bar = self._most + 1
            raise JazzError(f"the band is already playing: you have {self._most} bars")
        longer = replace(draft, notes=tuple(self._notes), bars=bars)
        for number in range(draft.bars, bars):
            try:
                write_bars(_around(longer, number), chords=False)
            except JazzError:
                self.bar = number + 1
                raise JazzError("the rhythm is too fine: a beat has at most 12 even parts") from None
        return longer

    def _play(self, sign: re.Match[str], unit: Fraction) -> None:
        length = (_length(sign) if sign["value"] else unit) + len(sign["holds"]) * unit
        last = self._notes[-1] if self._notes else None
        if sign["name"]:
            self._notes.append(LineNote(self._now, length, _pitch(sign, last), fifths_of(sign["name"])))
        elif not sign["rest"] and last and last.end == self._now:
            self._notes[-1] = last._replace(length=last.length + length)
        self._now += length


def _around(phrase: Phrase, number: int) -> Phrase:
    """One bar, with any note that is held into it."""
    start = number * phrase.metre.bar
    notes = [
        LineNote(max(note.onset, start), note.end - max(note.onset, start), note.pitch)
        for note in phrase.notes
        if note.end > start
    ]
    return replace(phrase, notes=tuple(notes)).excerpt(number, 1)


def _sign(token: str) -> re.Match[str]:
    if sign := _SIGN.fullmatch(token):
        return sign
    if re.fullmatch(r"[A-Ga-g][b#]?[0-9]?\.+", token):
        note = token.rstrip(".")
        raise JazzError(
            f"{quoted(token)} is unclear: type {note} . for a rest after it, or {note}/4. to dot it"
        )
    if re.fullmatch(r"([A-Ga-g][b#]?[0-9]?[-_.]*){2,}", token[:24]):
        raise JazzError(f"{quoted(token)} needs spaces between its notes (a flat is a small b, as in Eb)")
    if _is_chord(token):
        raise JazzError(f"{quoted(token)} is a chord symbol: play its notes one by one")
    raise JazzError(f"{quoted(token)} is not a note (Bb, F#5, C/4), a rest (.) or a hold (-)")


def _length(sign: re.Match[str]) -> Fraction:
    if int(sign["value"]) not in _VALUES:
        raise JazzError(f"{quoted(sign[0])} has no length that I know: use /1, /2, /4, /8, /16 or /32")
    change = {".": Fraction(3, 2), "t": Fraction(2, 3)}.get((sign["change"] or "").lower(), 1)
    return Fraction(4, int(sign["value"])) * change


def _pitch(sign: re.Match[str], last: LineNote | None) -> int:
    """A tritone goes up, as in the house book."""
    step, near = semitones_above_c(sign["name"]), last.pitch if last else _FIRST_NOTE_NEAR
    if not sign["octave"]:
        pitch = near + (step - near + 5) % 12 - 5
        if pitch in _IN_REACH or (near not in _IN_REACH and pitch in PITCHES):
            return pitch
        return pitch + (12 if pitch < near else -12)
    pitch = 12 * (int(sign["octave"]) + 1) + step
    if pitch not in PITCHES:
        raise JazzError(
            f"{quoted(sign[0])} is outside C2 to B6. A number after a note is its octave, "
            f"as in {sign['name']}4, and a length follows a slash, as in {sign['name']}/4"
        )
    return pitch
