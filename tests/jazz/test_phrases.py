from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jazz.chords import parse_chord
from jazz.errors import JazzError
from jazz.phrase_text import read_phrase, write_phrase
from jazz.phrases import ChordChange, LineNote, Metre, Phrase
from jazz.pitch import Key

LINE = "[F7] . C5 A4 - (G4 Ab4 G4) F4 - | - . [Bb7] D5 F5 (Ab5 - . G5) . ."


def test_a_line_is_read_with_exact_times_and_written_back():
    phrase = read_phrase(LINE, Key(5), Metre())
    assert phrase.notes[3] == LineNote(Fraction(7, 3), Fraction(1, 3), 68)
    assert phrase.notes[5] == LineNote(3, Fraction(3, 2), 65)
    assert write_phrase(phrase) == LINE
    assert phrase.to_json()["notes"][3] == {"onset": "7/3", "length": "1/3", "pitch": 68, "name": "Ab4"}


def test_an_excerpt_keeps_its_chord_and_only_the_notes_that_begin_in_it():
    phrase = read_phrase(LINE, Key(5), Metre())
    assert write_phrase(phrase.excerpt(0, 1)).endswith("F4 -")
    assert write_phrase(phrase.excerpt(1, 1).transposed(2)) == "[G7] . . [C7] E5 G5 (Bb5 - . A5) . ."


def test_a_rhythm_too_fine_to_write_is_refused():
    notes = (LineNote(Fraction(1, 5), Fraction(1, 7), 60),)
    with pytest.raises(JazzError, match="bar 1 has a rhythm too fine"):
        write_phrase(Phrase(notes, (), 1, Key(0)))


@st.composite
def phrases(draw):
    metre = draw(st.sampled_from([Metre(4, 4), Metre(3, 4), Metre(6, 8), Metre(2, 2)]))
    beats = range(int(2 * metre.bar))
    parts = draw(st.lists(st.integers(1, 7), min_size=len(beats), max_size=len(beats)))
    grid = [beat + Fraction(part, parts[beat]) for beat in beats for part in range(parts[beat])]
    times = [*sorted(draw(st.sets(st.sampled_from(grid)))), 2 * metre.bar]
    pitches = [draw(st.none() | st.integers(24, 108)) for _ in times[1:]]
    notes = [
        LineNote(times[at], times[at + 1] - times[at], pitch) for at, pitch in enumerate(pitches) if pitch
    ]
    chord = parse_chord(draw(st.sampled_from(["Gb7", "C#m7b5", "Abm7", "F#maj7/A#"])))
    key = Key(draw(st.integers(0, 11)), draw(st.booleans()))
    return Phrase(tuple(notes), (ChordChange(Fraction(0), chord),), 2, key, metre)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(phrases())
def test_any_phrase_comes_back_from_its_text(phrase):
    assert read_phrase(write_phrase(phrase), phrase.key, phrase.metre) == phrase


def test_a_chromatic_note_is_spelled_by_where_it_leads():
    phrase = read_phrase("[C7] G4 Ab A Ab G F# F E", Key(5), Metre())
    assert write_phrase(phrase) == "[C7] G4 G#4 A4 Ab4 G4 Gb4 F4 E4"
