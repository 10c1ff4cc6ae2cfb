"""The house book's text notation, as a tune. docs/jazz-corpus.md describes it."""

import re
from fractions import Fraction

from jazz.chords import NO_CHORD, parse_chord
from jazz.errors import CorpusError, JazzError, quoted
from jazz.melody import Barline, Change, Sound, cut_bars
from jazz.phrases import Metre
from jazz.pitch import NOTE_NAME, ascii_signs, parse_key, semitones_above_c
from jazz.tunes import MIDI_RANGE, Tune, cut_segments
from middleham.text import plain

_FIELDS = ("title", "key", "time", "credit")
_EIGHTH = Fraction(1, 2)
_FIRST_NOTE_NEAR = 67  # G4, the middle of a horn's range
_HEADER = re.compile(r"([A-Za-z][A-Za-z ]*?)\s*[:=]\s*(.*)")
_COMMENT = re.compile(r"(?:^|\s)#.*")
_TOKEN = re.compile(r"\[[^\[\]|]*\]|[|()\[\]]|[^\s|()\[\],]+")
_NOTE = re.compile(rf"({NOTE_NAME})([0-9])?")


def read_notation(text: str, fallback_title: str) -> Tune:
    reader = _Reader(fallback_title)
    for number, line in enumerate(re.split(r"\r*\n|\r", text), start=1):
        try:
            # Pasted text brings invisible characters, which no message could point to.
            reader.read_line(plain(line, limit=len(line)).strip())
        except JazzError as error:
            raise CorpusError(f"line {number}: {error}") from error
    return reader.tune()


def read_bars(text: str, metre: Fraction) -> tuple[list[Change], list[Sound], Fraction]:
    """Music with no fields: its chords, its notes and its length."""
    reader = _Reader("", metre)
    for line in text.splitlines():
        reader.read_bars(_TOKEN.findall(ascii_signs(line)))
    return reader.music()


class _Reader:
    def __init__(self, title: str, metre: Fraction = Fraction(4)) -> None:
        self._fields = {"title": title}
        self._given: set[str] = set()
        self._metre = Metre()
        self._bar_length = metre
        self._barlines: list[Barline] = []
        self._changes: list[Change] = []
        self._sounds: list[Sound] = []
        self._bar = 1
        self._bar_start = self._now = Fraction(0)
        self._pitch = _FIRST_NOTE_NEAR
        self._sounding = False

    def music(self) -> tuple[list[Change], list[Sound], Fraction]:
        return self._changes, self._sounds, self._now

    def tune(self) -> Tune:
        if not self._now:
            raise CorpusError("it has no bars of music")
        segments = cut_segments(self._changes, self._sounds, self._now)
        melody = cut_bars(self._barlines, self._changes, self._sounds, self._now)
        title, key, credit = (self._fields.get(name, "") for name in ("title", "key", "credit"))
        return Tune(title, parse_key(key), segments, credit=credit, melody=melody)

    def read_line(self, line: str) -> None:
        if header := _HEADER.fullmatch(line):
            self._read_field(header[1].lower(), header[2])
        elif tokens := _TOKEN.findall(ascii_signs(_COMMENT.sub("", line))):
            if "key" not in self._fields:
                raise JazzError(f'a line such as "key: Bb major" must come before the music, {quoted(line)}')
            self.read_bars(tokens)

    def _read_field(self, name: str, value: str) -> None:
        if name not in _FIELDS:
            raise JazzError(f"{quoted(name)} is not a field: the fields are {', '.join(_FIELDS)}")
        if name != "time" and name in self._given:
            raise JazzError(f"the {name} is given twice: a file holds one tune, in one key")
        self._given.add(name)
        if name in ("key", "time"):  # A title may hold a number sign.
            value = _COMMENT.sub("", value).strip()
        if name == "key":
            parse_key(value)
        if name == "time":
            metre = re.fullmatch(r"([1-9][0-9]?)\s*/\s*([248])", value)
            if not metre:
                raise JazzError(f"{quoted(value)} is not a time signature: write one like 4/4, 3/4 or 6/8")
            self._metre = Metre(int(metre[1]), int(metre[2]))
            self._bar_length = self._metre.bar
        if value:
            self._fields[name] = plain(value)

    def read_bars(self, tokens: list[str]) -> None:
        group: list[str] | None = None
        for token in [*tokens, "|"]:
            if group is None and token == "(":
                group = []
            elif group is None:
                self._read_token(token)
            elif token == ")" and group:
                for member in group:
                    self._play(member, Fraction(1, len(group)))
                group = None
            elif token[0] in "|()[":
                raise JazzError('"(" must be followed by the notes of one beat and then ")"')
            else:
                group.append(token)

    def _read_token(self, token: str) -> None:
        if token == "|":
            self._end_bar()
        elif token[0] in "[]":
            if len(token) == 1:
                raise JazzError("a chord symbol needs a bracket on each side, as in [F7]")
            if self._changes and self._changes[-1].time == self._now:
                raise JazzError(f"{quoted(token)} follows another chord with no note or rest between")
            chord = None if NO_CHORD.fullmatch(token[1:-1]) else parse_chord(token[1:-1])
            self._changes.append(Change(self._now, self._bar, self._now - self._bar_start, chord))
        else:
            self._play(token, _EIGHTH)

    def _end_bar(self) -> None:
        length = self._now - self._bar_start
        if self._changes and self._changes[-1].time == self._now and length:
            raise JazzError(
                f"bar {self._bar} ends with a chord symbol: put it before the notes played over it"
            )
        if length and length != self._bar_length:
            raise JazzError(
                f"bar {self._bar} has {length / _EIGHTH} eighth notes and needs {self._bar_length / _EIGHTH}"
            )
        if length:
            self._barlines.append(Barline(self._bar_start, self._bar, self._metre))
            self._bar += 1
        self._bar_start = self._now

    def _play(self, token: str, length: Fraction) -> None:
        if note := _NOTE.fullmatch(token):
            self._pitch = self._place(note[1], note[2])
            self._sounding = True
        elif token in (".", "r", "R"):
            self._sounding = False
        elif token != "-":
            raise JazzError(f"{quoted(token)} is not a note (Bb, F#5), a rest (.), a hold (-) or a [chord]")
        if self._sounding:
            self._sounds.append(Sound(self._now, length, self._pitch, tied=token == "-"))
        self._now += length

    def _place(self, name: str, octave: str | None) -> int:
        """In its octave if it has one, else nearest to the note before; a tritone goes up."""
        step = semitones_above_c(name)
        pitch = 12 * (int(octave) + 1) + step if octave else self._pitch + (step - self._pitch + 5) % 12 - 5
        if pitch not in MIDI_RANGE:
            raise JazzError(
                f"{quoted(name + (octave or ''))} is out of range: give it an octave, as in {name}4"
            )
        return pitch
