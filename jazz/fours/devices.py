"""Finds what a line does with its chords: on the strong beats, and in the notes that lead to a chord tone."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from jazz.chord_tones import Role, degree_of, is_chromatic, is_tone, role_of
from jazz.chords import Chord
from jazz.phrases import LineNote, Phrase

_EIGHTH = Fraction(1, 2)


class Landing(NamedTuple):
    """A strong beat's note. It may be an eighth early, if it is held or the beat brings a new chord."""

    beat: Fraction
    note: LineNote
    chord: Chord
    role: Role
    resolution: LineNote | None
    """The chord tone that it steps to at once, if it is none itself."""

    @property
    def is_held_over(self) -> bool:
        return self.beat - self.note.onset > _EIGHTH


class Approach(NamedTuple):
    """One note that leads to a chord tone by a half step, or an enclosure of several."""

    path: tuple[LineNote, ...]
    target: LineNote
    chord: Chord


def strong_beats(phrase: Phrase) -> list[Fraction]:
    """The first of each bar, and the middle of one that has two halves."""
    metre = phrase.metre
    step = metre.bar / 2 if metre.beats % 2 == 0 and metre.bar > 2 else metre.bar
    return [number * step for number in range(int(phrase.length / step))]


def landings(phrase: Phrase) -> list[Landing]:
    played = ((beat, _note_for(phrase, beat), phrase.chord_at(beat)) for beat in strong_beats(phrase))
    return [_landing(phrase, beat, at, chord) for beat, at, chord in played if at is not None and chord]


def held_notes(phrase: Phrase) -> list[Landing]:
    """Each note that is played over one chord and held for a beat or more of another."""
    return [
        _landing(phrase, onset, at, chord)
        for (_, before), (onset, chord) in pairwise(phrase.chords)
        for at, note in enumerate(phrase.notes)
        if chord and chord != before and note.onset < onset - _EIGHTH and note.end >= onset + 1
    ]


def _landing(phrase: Phrase, beat: Fraction, at: int, chord: Chord) -> Landing:
    note = phrase.notes[at]
    role = role_of(note.pitch, chord)
    return Landing(beat, note, chord, role, None if role == "chord tone" else _resolution(phrase, at, beat))


def _note_for(phrase: Phrase, beat: Fraction) -> int | None:
    notes = phrase.notes
    at = next((at for at in reversed(range(len(notes))) if notes[at].onset <= beat), None)
    if at is None or beat - notes[at].onset > _EIGHTH:
        return None
    goes_on_at_once = at + 1 < len(notes) and notes[at + 1].onset < beat + 1
    is_new_chord = phrase.chord_at(beat) != phrase.chord_at(notes[at].onset)
    return at if notes[at].end > beat or (is_new_chord and not goes_on_at_once) else None


def _resolution(phrase: Phrase, at: int, beat: Fraction) -> LineNote | None:
    note, after = phrase.notes[at], phrase.notes[at + 1 : at + 2]
    if beat - note.onset > _EIGHTH:
        # A suspension resolves when it ends, however long it was held.
        note = note._replace(onset=note.end)
    if after and _flows([note, *after]) and 0 < abs(after[0].pitch - note.pitch) <= 2:
        chord = _chord_under(phrase, at + 1)
        return after[0] if chord and is_tone(after[0].pitch, chord) else None
    return None


def _chord_under(phrase: Phrase, at: int) -> Chord | None:
    """The chord that a note is heard against, which for an anticipation is the coming one."""
    note = phrase.notes[at]
    coming = next((one for one in phrase.chords if 0 < one.onset - note.onset <= _EIGHTH), None)
    if coming and _note_for(phrase, coming.onset) == at:
        return coming.chord
    return phrase.chord_at(note.onset)


def _flows(notes: Sequence[LineNote]) -> bool:
    return all(other.onset - one.onset <= 1 for one, other in pairwise(notes))


def approaches(phrase: Phrase) -> list[Approach]:
    """No note leads to two targets, and an enclosure's last note is not counted again as an approach."""
    found, first_free = [], 0
    for at, target in enumerate(phrase.notes):
        chord = _chord_under(phrase, at)
        if not (chord and is_tone(target.pitch, chord)):
            continue
        for count in (3, 2, 1):
            path = phrase.notes[at - count : at] if at - count >= first_free else ()
            if path and _flows([*path, target]) and _leads_in(phrase, path, at, chord):
                found.append(Approach(path, target, chord))
                first_free = at
                break
    return found


def _leads_in(phrase: Phrase, path: Sequence[LineNote], at: int, chord: Chord) -> bool:
    target = phrase.notes[at]
    steps = [note.pitch - target.pitch for note in path]
    if len(path) == 1:
        own = phrase.chord_at(path[0].onset)
        return abs(steps[0]) == 1 and is_chromatic(path[0].pitch, own or chord)
    surrounds = min(steps) < 0 < max(steps) and all(0 < abs(step) <= 2 for step in steps)
    # Without weight on its target, any turning scale would be an enclosure.
    arrives = target.onset % 1 == 0 or target.length > path[-1].length or _ends_a_run(phrase, at)
    closes_in = len(path) == 2 or (abs(steps[-1]) == 1 and len(set(steps)) == 3)
    return surrounds and arrives and closes_in and not all(is_tone(note.pitch, chord) for note in path)


def _ends_a_run(phrase: Phrase, at: int) -> bool:
    return at + 1 == len(phrase.notes) or not _flows(phrase.notes[at : at + 2])


def guide_tone_moves(phrase: Phrase) -> Iterator[tuple[LineNote, Chord, LineNote, Chord]]:
    """Each seventh that falls by a step to the third of the next chord."""
    for at, (one, other) in enumerate(pairwise(phrase.notes)):
        if 0 < one.pitch - other.pitch <= 2 and other.onset - one.end <= 1:
            old, new = _chord_under(phrase, at), _chord_under(phrase, at + 1)
            if not (old and new and old.root != new.root):
                continue
            if degree_of(one.pitch, old) in ("7th", "b7") and degree_of(other.pitch, new) == "3rd":
                yield one, old, other, new
