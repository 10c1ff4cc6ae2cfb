"""A MusicXML score, as a tune."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import accumulate, zip_longest

from jazz.errors import CorpusError, quoted
from jazz.first_reading.parts import Part
from jazz.melody import Change, Sound
from jazz.pitch import Key
from jazz.score_layout import named_parts, title_of
from jazz.tunes import Segment, Tune, cut_segments
from jazz.xml_tree import parse_xml, text_of
from middleham.text import plain


def read_musicxml(text: str, fallback_title: str) -> Tune:
    score = parse_xml(text)
    parts = [Part(name, measures) for name, measures in named_parts(score)]
    played = [part for part in parts if part.note_count]
    if not played:
        raise CorpusError("it has no notes")
    solo = min(played, key=lambda part: (part.accompanies, not part.chord_count))
    charted = solo if solo.chord_count else max(parts, key=lambda part: part.chord_count)
    starts = _bar_starts(parts)
    sounds = [
        sound._replace(time=start + sound.time)
        for bar, start in zip(solo.bars, starts, strict=False)
        for sound in bar.sounds
    ]
    segments = cut_segments(_changes(charted, starts), sounds, starts[-1])
    remarks = []
    if len(played) > 1 or charted is not solo:
        remarks.append(
            f"the solo is taken from {quoted(solo.name)} and the chords from {quoted(charted.name)}"
        )
    if solo.signature is None:
        key = estimated_key(sounds)
        remarks.append(f"the key, {key}, is estimated from the notes")
    else:
        key = _signed_key(solo.signature, solo.minor, segments)
    credit = plain(text_of(score, "identification/creator"))
    return Tune(title_of(score) or fallback_title, key, segments, credit=credit, remark="; ".join(remarks))


def _bar_starts(parts: Sequence[Part]) -> list[Fraction]:
    """When each bar begins, and when the last one ends. Parts share them, so that they stay in step."""
    lengths = []
    for column in zip_longest(*(part.bars for part in parts)):
        bars = [bar for bar in column if bar is not None]
        lengths.append(max(bar.length for bar in bars) or bars[0].metre)
    return list(accumulate(lengths, initial=Fraction(0)))


def _changes(part: Part, starts: Sequence[Fraction]) -> Iterable[Change]:
    # A short first bar is a pickup, whose beats are the last of a bar.
    missing = max(part.bars[0].metre - starts[1], Fraction(0))
    for bar, start in zip(part.bars, starts, strict=False):
        for offset, chord in bar.chords:
            time = max(start + offset, Fraction(0))
            # An offset can carry a symbol over the barline.
            index = min(bisect_right(starts, time), len(part.bars)) - 1
            yield Change(
                time, part.bars[index].number, time - starts[index] + (0 if index else missing), chord
            )


def _signed_key(signature: int, marked_minor: bool, segments: Sequence[Segment]) -> Key:
    """Editors mark every signature as major unless told otherwise, so the chords get a say."""
    major, minor = Key(7 * signature % 12), Key((7 * signature + 9) % 12, minor=True)

    def time_at_home(key: Key) -> float:
        at_root = [each for each in segments if each.chord.root == key.tonic]
        return sum(each.length for each in at_root if (each.chord.kind == "minor") == key.minor)

    return minor if marked_minor or time_at_home(minor) > time_at_home(major) else major


def estimated_key(sounds: Iterable[Sound]) -> Key:
    from music21 import note, stream

    # The analysis sees only how long each pitch class sounds, so twelve notes stand for the solo.
    totals: defaultdict[int, float] = defaultdict(float)
    for sound in sounds:
        totals[sound.pitch % 12] += float(sound.length)
    summary = stream.Stream([note.Note(60 + pitch, quarterLength=total) for pitch, total in totals.items()])
    best = summary.analyze("key")
    return Key(best.tonic.pitchClass, best.mode == "minor")
