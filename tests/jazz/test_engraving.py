"""Phrases on the staff and in files. music21 is the reader that shares no code with the writers."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from music21 import converter, harmony, midi, note

from jazz.chord_tones import tones
from jazz.chords import parse_chord
from jazz.midi_writing import midi_of
from jazz.musicxml_writing import musicxml_of
from jazz.phrase_text import read_phrase
from jazz.phrases import ChordChange, LineNote, Metre, Phrase
from jazz.pitch import HORNS, Key, parse_key
from jazz.staff import staff_of

SYMBOLS = [
    "C",
    "Gb7",
    "C#m7b5",
    "Abm7",
    "F#maj7/A#",
    "Bb6",
    "E7b9",
    "Bdim7",
    "D7sus4",
    "Eb69",
    "GmMaj7",
    "A7#5",
]
ABOUT = {"title": "Fours <&> é♭", "credit": "model-composed", "tempo": 132}


def phrase_of(text, key="C"):
    return read_phrase(text, parse_key(key), Metre())


@pytest.mark.parametrize(
    ("text", "abc"),
    [
        ("[C7] C5 D E G . E D C", '"C7"c1/2d1/2e1/2g1/2 z1/2 e1/2d1/2c1/2'),
        ("[C7] . . . . . . . .", '"C7"z4'),
        # The middle of the bar stays in sight, and a rest never hides a beat.
        ("[C7] . . . G4 - - - .", '"C7"z1 z1/2 G1/2- G3/2 z1/2'),
        ("[C7] G4 A - G . . . .", '"C7"G1/2 A1 G1/2 z2'),
        ("[C7] G4 - A - - - G -", '"C7"G1 A2 G1'),
        ("[C7] (G4 A G) E - (G - A) (- G -)", '(3:2:3"C7"G1/2A1/2G1/2 E1 (3:2:3G1 A1 G1'),
        (
            "[C7] (G4 - - A G E) (C D E F G) (C5 - - D) . .",
            '"C7"G1/2(3:2:3A1/4G1/4E1/4 (5:4:5C1/4D1/4E1/4F1/4G1/4 c3/4d1/4 z1',
        ),
        ("[C7] (G4 - - A - G) (- E - C - -) . . . .", '"C7"G1/2 (3:2:3A1/2G1/2E1/2 C1/2 z2'),
        # A chord needs a note to stand over.
        ("[Dm7] F4 - - - [G7b9] - - - -", '"Dm7"F2- "G7♭9"F2'),
        # A sign holds for its bar and octave, and the next bar gets a reminder.
        (
            "[C7] Bb4 G Bb Bb5 . . . Bb4 | [G7] - B - B . . . .",
            '"C7"_B1/2G1/2B1/2_b1/2 z1 z1/2 B1/2- | "G7"B1/2 =B1 B1/2 z2',
        ),
    ],
)
def test_rhythms_and_accidentals_are_written_as_a_musician_expects(text, abc):
    assert " | ".join(bar["abc"] for bar in staff_of(phrase_of(text), "C")["bars"]) == abc


def test_a_horns_staff_is_written_for_it_and_sounds_at_concert_pitch():
    staff = staff_of(phrase_of("[F7] Eb4 - A - (Bb A G) . .", "F"), "Eb")
    assert (staff["key"], staff["bars"][0]["abc"]) == ("D", '"D7"=c1 f1 (3:2:3g1/2f1/2e1/2 z1')
    assert staff["sounds"]["line"][0] == (0, 1, 63)
    assert {pitch % 12 for _, _, pitch in staff["sounds"]["piano"]} == {5, 9, 0, 3}
    assert staff["spoken"] == (
        "Bar 1: chord D7, quarter C 5, F sharp 5, triplet eighth G 5, F sharp 5, E 5, quarter rest."
    )


@st.composite
def phrases(draw):
    metre = draw(
        st.sampled_from([Metre(4, 4), Metre(4, 4), Metre(3, 4), Metre(6, 8), Metre(2, 2), Metre(5, 4)])
    )
    beats = range(int(2 * metre.bar))
    parts = [draw(st.sampled_from([1, 2, 2, 3, 4, *range(1, 13)])) for _ in beats]
    grid = [beat + Fraction(part, parts[beat]) for beat in beats for part in range(parts[beat])]
    times = [*sorted(draw(st.sets(st.sampled_from(grid), min_size=1, max_size=24))), 2 * metre.bar]
    pitches = [60, *(draw(st.none() | st.integers(36, 95) | st.integers(60, 63)) for _ in times[2:])]
    notes = [
        LineNote(times[at], times[at + 1] - times[at], pitch) for at, pitch in enumerate(pitches) if pitch
    ]
    onsets = sorted({0, *draw(st.sets(st.sampled_from(beats), max_size=3))})
    symbols = draw(st.permutations(SYMBOLS))
    chords = [
        ChordChange(Fraction(at), parse_chord(symbol)) for at, symbol in zip(onsets, symbols, strict=False)
    ]
    return Phrase(tuple(notes), tuple(chords), 2, Key(draw(st.integers(0, 11)), draw(st.booleans())), metre)


def exact(time):
    return Fraction(time).limit_denominator(1000)


def notes_of(part):
    found = []
    for one in part.flatten().getElementsByClass(note.Note):
        length = exact(one.quarterLength)
        if one.tie and one.tie.type != "start":
            found[-1] = found[-1]._replace(length=found[-1].length + length)
        else:
            found.append(LineNote(exact(one.offset), length, one.pitch.midi))
    return tuple(found)


@settings(max_examples=40)
@given(phrases(), st.sampled_from(list(HORNS)))
def test_music21_reads_both_files_back_the_same(phrase, horn):
    score = converter.parseData(musicxml_of(phrase, horn, marks={0: "Band"}, **ABOUT), format="musicxml")
    part = score.parts[0].toSoundingPitch()
    assert notes_of(part) == phrase.notes
    assert (score.metadata.bestTitle, part.highestTime) == (ABOUT["title"], phrase.length)
    read = [(one.offset, one.root().pitchClass) for one in part.flatten()[harmony.ChordSymbol]]
    assert read == [(onset, chord.root) for onset, chord in phrase.chords]

    file = midi.MidiFile()
    file.readstr(midi_of(phrase, **ABOUT))
    line = midi.translate.midiFileToStream(file, quantizePost=False).parts[0]
    assert notes_of(line) == phrase.notes
    assert line.flatten().getElementsByClass("MetronomeMark")[0].number == ABOUT["tempo"]
    assert line.flatten().timeSignature.ratioString == str(phrase.metre)


@pytest.mark.parametrize("symbol", [*SYMBOLS, "C9", "Cm6", "C7#9", "Cmaj7#11", "C7b5", "Caug", "Cadd9"])
def test_music21_finds_the_same_notes_in_a_chord(symbol):
    chord = parse_chord(symbol)
    phrase = Phrase((), (ChordChange(Fraction(0), chord),), 1, Key(0))
    score = converter.parseData(musicxml_of(phrase, "C", marks={}, **ABOUT), format="musicxml")
    read = score.flatten()[harmony.ChordSymbol].first()
    assert {(pitch.pitchClass - chord.root) % 12 for pitch in read.pitches} == set(tones(chord))
