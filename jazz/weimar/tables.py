"""Turns Weimar's three R tables into solos."""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import floor, isnan, lcm
from typing import Any, NamedTuple

from jazz.melody import Barline, Change, MelodyBar, Sound, cut_bars
from jazz.phrases import Metre
from jazz.weimar.solos import Solo
from jazz.weimar.symbols import read_symbol

_SHORTEST_REST = Fraction(1, 2)


class About(NamedTuple):
    """A row of `wjd_meta`."""

    melid: int
    performer: str
    title: str
    style: str
    key: str


class Beat(NamedTuple):
    """A row of `wjd_annotated_beat_tracks`. `period` is the number of beats in its bar."""

    melid: int
    bar: int
    beat: int
    period: int
    chord: str
    chord_change: bool


class Played(NamedTuple):
    """A row of `wjd_transforms`: a note on part `tatum` of a beat that has `division` parts."""

    melid: int
    bar: int
    beat: int
    tatum: int
    division: int
    pitch_raw: int
    articulation_raw: float
    """Its length, as a share of the time to the next note. A solo's last note has NaN."""


def read_rows(data: bytes, row: Any) -> list[Any]:
    """The rows of the one table in an .rda file. Only the columns that `row` names are converted."""
    import rdata

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Unknown file type")
        table = rdata.parser.parse_data(data, extension=".rda").object.value[0]
    names = rdata.conversion.convert(table.attributes)["names"].tolist()
    columns = (rdata.conversion.convert(table.value[names.index(name)]).tolist() for name in row._fields)
    return [row(*values) for values in zip(*columns, strict=True)]


def solos_of(about: Sequence[About], beats: Sequence[Beat], notes: Sequence[Played]) -> list[Solo]:
    beats_of, notes_of = defaultdict(list), defaultdict(list)
    for beat in beats:
        beats_of[beat.melid].append(beat)
    for note in notes:
        notes_of[note.melid].append(note)
    return [
        Solo(title, player, style.capitalize(), key, _melody(beats_of[melid], notes_of[melid]))
        for melid, player, title, style, key in about
    ]


def _melody(beats: list[Beat], notes: list[Played]) -> tuple[MelodyBar, ...]:
    starts: dict[int, int] = {}
    barlines: list[Barline] = []
    changes: list[Change] = []
    end, symbol = 0, ""
    for beat in sorted(beats):
        if beat.bar not in starts:
            barlines.append(Barline(Fraction(end), beat.bar, Metre(beat.period, 4)))
            starts[beat.bar], end = end, end + beat.period
        if beat.chord_change or beat.chord != symbol:
            symbol, place = beat.chord, Fraction(beat.beat - 1)
            changes.append(Change(starts[beat.bar] + place, beat.bar, place, read_symbol(symbol)))
    timed = [
        (starts[note.bar] + note.beat - 1 + Fraction(note.tatum - 1, note.division), note) for note in notes
    ]
    return cut_bars(barlines, changes, _sounds(sorted(timed), Fraction(end)), Fraction(end))


def _sounds(timed: list[tuple[Fraction, Played]], end: Fraction) -> Iterator[Sound]:
    """Weimar puts onsets on a grid, and not ends. So each end goes to the grid of the beat that it is in."""
    parts: defaultdict[int, int] = defaultdict(lambda: 1)
    for onset, _ in timed:
        parts[floor(onset)] = lcm(parts[floor(onset)], onset.denominator)
    for (onset, note), following in zip(timed, [*(onset for onset, _ in timed[1:]), end], strict=False):
        gap = following - onset
        held = min(float(gap), 1.0) if isnan(note.articulation_raw) else gap * note.articulation_raw
        stop = following
        # A player breathes and tongues between notes, and a transcriber writes no rest for that.
        if gap - held >= _SHORTEST_REST:
            grid = max(2, parts[floor(onset + held)])
            stop = min(stop, Fraction(max(round((onset + held) * grid), floor(onset * grid) + 1), grid))
        yield Sound(onset, stop - onset, note.pitch_raw, tied=False)
