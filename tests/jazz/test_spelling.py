import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jazz import JazzError, Key, chord_symbol, parse_horn, spell, spell_notes
from jazz.chords import Chord, parse_chord, standard_quality
from jazz.pitch import parse_key, semitones_above_c


@pytest.mark.parametrize(
    ("key", "symbol", "notes"),
    [
        ("Bb", "Bb7", "Bb C Db D F Ab"),
        ("F", "D7", "D Eb F# A Bb C"),
        ("F", "Bdim7", "B D F Ab"),
        ("C", "C#dim7", "C# E G Bb"),
        ("C", "F#m7b5", "F# A C E"),
        ("C", "Db7", "Db F Ab Cb"),
        ("Eb", "Abm7", "Ab Bb Cb Eb Gb"),
        ("Gb", "B7", "B C# D# F# G# A"),
        ("G", "E7b9", "E F G# B D"),
        ("C", "G7#5", "G B D# F"),
        ("C", "C7/Bb", "C E G Bb"),
        ("G minor", "Gm6", "G A Bb D E F#"),
        ("F# minor", "F#m", "F# A C# E#"),
    ],
)
def test_symbols_and_notes_are_spelled_as_on_a_lead_sheet(key, symbol, notes):
    key, chord = parse_key(key), parse_chord(symbol)
    assert chord_symbol(chord, key) == symbol
    assert spell_notes(map(semitones_above_c, notes.split()), key, chord) == notes


@pytest.mark.parametrize("quality", ["", "6", "m7", "7", "7b9#5", "m7b5", "dim7", "aug"])
def test_every_spelling_is_the_right_pitch_with_one_accidental_at_most(quality):
    for key in [Key(tonic, minor) for tonic in range(12) for minor in (False, True)]:
        for chord in [Chord(root, quality) for root in range(12)]:
            assert parse_chord(chord_symbol(chord, key)) == chord
            names = [spell(pitch, key, chord) for pitch in range(12)]
            assert [semitones_above_c(name) % 12 for name in names] == list(range(12))
            assert max(map(len, names)) == 2


@pytest.mark.parametrize(
    ("quality", "spellings"),
    [
        ("m7", "-7 mi7 min7 MIN7 –7"),
        ("maj7", "M7 Δ Δ7 ^7 ma7 Maj7"),
        ("m7b5", "ø ø7 -7(♭5) mi7-5 h7"),
        ("dim7", "o7 °7"),
        ("7#5", "+7 7+ aug7 7(#5)"),
        ("69", "6/9 6add9"),
        ("mMaj7", "m(maj7) -Δ7 mM7"),
    ],
)
def test_many_spellings_of_one_chord(quality, spellings):
    assert {standard_quality(text) for text in spellings.split()} == {quality}


PIECES = [
    "m",
    "-",
    "maj",
    "o",
    "ø",
    "+",
    "Δ",
    "5",
    "6",
    "7",
    "9",
    "13",
    "b5",
    "#9",
    "sus",
    "add9",
    "alt",
    "/",
]


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=4).map("".join))
def test_a_standard_quality_reads_back_as_itself(text):
    quality = standard_quality(text)
    assert quality is None or parse_chord("C" + quality) == Chord(0, quality)


def test_horns_by_key_or_instrument():
    assert [parse_horn(name) for name in ("concert", "B♭", "e-flat", "Tenor sax")] == ["C", "Bb", "Eb", "Bb"]
    with pytest.raises(JazzError, match="Choose C"):
        parse_horn("kazoo")
