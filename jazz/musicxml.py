"""A MusicXML score, as a tune.

It is read here rather than by music21, which takes ten times as long and can't be told to refuse entities.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import zip_longest

from jazz.bar_clock import checked_time
from jazz.errors import CorpusError, quoted
from jazz.harmony import Rank, Symbol
from jazz.key_estimate import estimate_key
from jazz.melody import Barline, Change, cut_bars
from jazz.parts import Part
from jazz.score_layout import named_parts, title_of
from jazz.signatures import signed_key
from jazz.tunes import Tune, cut_segments
from jazz.xml_tree import parse_xml, text_of
from middleham.text import plain

_MOST_BARS_NAMED = 40
_MOST_CAUSES_NAMED = 20


def read_musicxml(text: str, fallback_title: str) -> Tune:
    score = parse_xml(text)
    parts = [Part(name, measures) for name, measures in named_parts(score)]
    played = [part for part in parts if part.note_count]
    if not played:
        raise CorpusError("it has no notes")
    solo = min(played, key=lambda part: (part.accompanies, not part.chord_count))
    charted = max([solo, *parts], key=lambda part: _chart_worth(part, part is solo))
    starts, barlines = _timeline([charted, *parts])
    sounds = [
        sound._replace(time=start + sound.time)
        for bar, start in zip(solo.bars, starts, strict=False)
        for sound in bar.sounds
    ]
    changes, notices = _changes(charted, starts, barlines)
    remarks = list(_by_cause(notices))
    try:
        segments = cut_segments(changes, sounds, starts[-1])
    except CorpusError as error:
        raise CorpusError(
            f"{error} that can be read: {'; '.join(remarks)}" if remarks else str(error)
        ) from None
    if len(played) > 1 or charted is not solo:
        remarks.append(
            f"the solo is taken from {quoted(solo.name)} and the chords from {quoted(charted.name)}"
        )
    if not (solo.divisions_known and charted.divisions_known):
        remarks.append("it has no <divisions>, so a duration of 1 is taken as a quarter note")
    key = signed_key(solo.signature, solo.transposition, segments)
    if key is None:
        key = estimate_key(segments)
        remarks.append(f"the key, {key}, is estimated from the chords and notes")
    return Tune(
        title_of(score) or fallback_title,
        key,
        segments,
        credit=plain(text_of(score, "identification/creator")),
        remark="; ".join(remarks),
        melody=cut_bars(barlines, changes, sounds, starts[-1]),
    )


def _chart_worth(part: Part, is_solo: bool) -> tuple[bool, bool, int]:
    """The solo's own symbols come first, unless they are only an analysis of another part's."""
    lettered = any(each.chord and each.rank < Rank.NUMERAL for bar in part.bars for _, each in bar.symbols)
    return lettered, is_solo and part.chord_count > 0, part.chord_count


def _timeline(parts: Sequence[Part]) -> tuple[list[Fraction], list[Barline]]:
    """When each measure begins, and the last one ends. Parts share them, so that they stay in step."""
    starts = [Fraction(0)]
    barlines: list[Barline] = []
    for column in zip_longest(*(part.bars for part in parts)):
        bars = [bar for bar in column if bar is not None]
        first, start = bars[0], starts[-1]
        end = checked_time(start + (max(bar.length for bar in bars) or first.metre.bar))
        starts.append(end)
        if not barlines:
            # A short first bar is a pickup, whose beats are the last of a bar.
            barlines.append(Barline(min(end - first.metre.bar, start), first.number, first.metre))
        elif first.counted or end - barlines[-1].time != barlines[-1].metre.bar:
            barlines.append(Barline(start, first.number, first.metre))
    return starts, barlines


def _changes(
    part: Part, starts: Sequence[Fraction], barlines: Sequence[Barline]
) -> tuple[list[Change], list[tuple[int, str]]]:
    """The symbols that count, and the notices on them with their bars."""
    at_time: defaultdict[Fraction, list[Symbol]] = defaultdict(list)
    for bar, start in zip(part.bars, starts, strict=False):
        for offset, symbol in bar.symbols:
            at_time[max(start + offset, Fraction(0))].append(symbol)
    changes, notices = [], []
    lettered_root = None
    times = [barline.time for barline in barlines]
    for time, symbols in sorted(at_time.items()):
        symbol = min(symbols, key=lambda each: each.rank)
        # An offset can carry a symbol over the barline.
        barline = barlines[bisect_right(times, time) - 1]
        if symbol.rank is Rank.ALTERNATE:
            notices.append((barline.number, "a chord that is marked as an alternate is passed over"))
            continue
        # A numeral on the root of the letter symbol in force is an analysis of it.
        if symbol.rank is Rank.NUMERAL and symbol.chord and symbol.chord.root == lettered_root:
            continue
        lettered_root = symbol.chord.root if symbol.chord and symbol.rank is not Rank.NUMERAL else None
        changes.append(Change(time, barline.number, time - barline.time, symbol.chord))
        if symbol.notice:
            notices.append((barline.number, symbol.notice))
    return changes, notices


def _by_cause(notices: Iterable[tuple[int, str]]) -> Iterator[str]:
    bars: defaultdict[str, list[int]] = defaultdict(list)
    for bar, cause in notices:
        bars[cause].append(bar)
    causes = list(bars)
    for cause in causes[:_MOST_CAUSES_NAMED]:
        yield f"{_named(bars[cause])}: {cause}"
    if others := [bar for cause in causes[_MOST_CAUSES_NAMED:] for bar in bars[cause]]:
        yield f"{_named(others)}: more chord symbols need checking"


def _named(bars: Iterable[int]) -> str:
    numbers = sorted(set(bars))
    more = f" and {len(numbers) - _MOST_BARS_NAMED} more" if len(numbers) > _MOST_BARS_NAMED else ""
    return f"bar{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_MOST_BARS_NAMED]))}{more}"
