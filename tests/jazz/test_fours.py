"""Typed answers, and what is said of them. Each expected remark was worked out from the notes."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jazz.chord_tones import degree_of, role_of
from jazz.chords import parse_chord
from jazz.fours.feedback import feedback
from jazz.fours.norms import Counts, Norms
from jazz.fours.trade import Trade, black_keys
from jazz.fours.typed import looks_like_notes
from jazz.phrase_text import read_phrase
from jazz.phrases import Metre
from jazz.pitch import Key, semitones_above_c
from jazz.staff import staff_of

CALL = "[F6] . C5 A F (G A G) E - | [D7] F# - . A C Eb . . | [Gm7] D C Bb A G F E D | [C7] . . . E G - Db ."
CHANGES = "[Gm7] . . . . . . . . | [C7] . . . . . . . . | [Fmaj7] . . . . . . . . | . . . . [D7] . . . ."
TRADE = Trade.over(read_phrase(f"{CALL} | {CHANGES}", Key(5), Metre()))
NO_NORMS = Norms("", ())


def answered(text, horn="C"):
    trade, slip = TRADE.rewritten(text, horn)
    assert not slip
    return trade


def remarks(text, norms=NO_NORMS):
    return dict(feedback(TRADE.call("C"), answered(text).answer, norms))


@pytest.mark.parametrize(
    "text",
    [
        "G4 Bb4 D5 - (F5 E5 F5) . . | E5 - - - . . . .",
        "g bb d - (f e f) | e---",
        "| G, B♭, D/4, F/8t, E/8t, F/8t, rest, r || E/2 |",
        "“[Gm7] G Bb D_ (F E F) .. [C7] E/4. ~”",
        "\ufeffG\u00a0B flat\tD:4 F/12 E/12 F/12 z/4 Ｅ/4 -/4",
    ],
)
def test_the_same_bars_as_people_type_them(text):
    assert answered(text).text("C") == "G4 Bb4 D5 - (F5 E5 F5) . . | E5 - - - . . . ."


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C D | E H", 'In bar 2, "H" is not a note'),
        ("C D E F G A B C D | C", "In bar 1, there are 4.5 beats, and room for 4"),
        ("C | C | C | C | C", "In bar 5, the band is already playing"),
        ("C/1 C/1 Gm7", 'In bar 3, "Gm7" is a chord symbol'),
        ("C8", "a length follows a slash"),
        ("C4.", "C4 . for a rest after it, or C4/4. to dot it"),
        ("C-D-E", "needs spaces"),
        ("EB", "a flat is a small b"),
        ("C/3", "no length"),
        ("(C D | E)", 'a "(" has no ")"'),
        ("(C/4 D)", "share the beat evenly"),
        ("C/32 C/8t", "too fine"),
        ("C " * 1001, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_slip_is_named_and_changes_nothing(text, words):
    before = answered("D F A C")
    after, slip = before.rewritten(text, "C")
    assert words in slip
    assert after == before


def test_bars_come_a_line_at_a_time_and_a_slip_loses_none():
    def typed(*lines):
        trade = TRADE
        for line in lines:
            trade, _ = trade.continued(line, "Bb")
        return trade.text("Bb").replace(" .", "")

    assert typed("A4 B", "C D/2 E/4.", "- F#") == "A4 B4 | C5 D5 - - - E5 - - | - F#5"
    assert typed("A4", "B | H | D") == "A4 | B4"
    # One may go on from the slip, or send the line again, mended or not.
    for mended in (["C | D"], ["B | C | D"], ["B | X | D", "B | C | D"], ["A4 | B | C | D"]):
        assert typed("A4", "B | H | D", *mended) == "A4 | B4 | C5 | D5"
    assert typed("A4 | B", "H | B | C | D") == "A4 | B4"
    assert typed("A4 | H", "A4") == "A4 | A4"
    assert answered("A4 | B").without_last_bar().text("C") == "A4 . . . . . . ."
    assert answered("D5", "Bb").draft.notes[0].pitch == 72


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from(
            [
                "C",
                "eb",
                "F#5",
                "B3",
                "-",
                ".",
                "|",
                "(",
                ")",
                "G/4.",
                "A/8t",
                "d/16",
                "e/4t",
                "..",
                "C--",
                "-/2",
                "x",
            ]
        ),
        max_size=24,
    )
)
def test_what_is_read_fits_four_bars_and_reads_the_same_from_its_own_text(signs):
    trade, _ = TRADE.continued(" ".join(signs), "Eb")
    ends = [
        Fraction(0),
        *(time for note in trade.draft.notes for time in (note.onset, note.end)),
        Fraction(16),
    ]
    assert ends == sorted(ends)
    assert answered(trade.text("Eb"), "Eb").draft == trade.draft
    assert feedback(TRADE.call("C"), trade.answer, NO_NORMS)


def test_notes_are_told_from_speech_and_ways():
    assert all(map(looks_like_notes, ["d f a c", "G - - -", "C5", "C D H F | G A"]))
    assert not any(map(looks_like_notes, ["d", "a fine band", "Be a dear.", "...", "e.g. a", "go up"]))


@pytest.mark.parametrize(
    ("symbol", "name", "degree", "role"),
    [
        ("C7", "Bb", "7th", "chord tone"),
        ("C7", "B", "major 7th", "rub"),
        ("C7", "F", "4th", "rub"),
        ("C7", "Eb", "#9", "altered"),
        ("C7", "A", "13th", "colour"),
        ("C7b9", "Db", "b9", "chord tone"),
        ("C7b9", "D", "9th", "rub"),
        ("C7sus4", "F", "4th", "chord tone"),
        ("C7alt", "G", "5th", "rub"),
        ("Cmaj7", "F#", "#11", "colour"),
        ("C6", "A", "6th", "chord tone"),
        ("C", "Eb", "minor 3rd", "blue"),
        ("Cm7", "F", "11th", "colour"),
        ("Cm7", "E", "major 3rd", "rub"),
        ("Cm7b5", "Gb", "b5", "chord tone"),
        ("Cm6", "B", "major 7th", "colour"),
        ("Cdim7", "A", "diminished 7th", "chord tone"),
    ],
)
def test_what_a_note_is_to_a_chord(symbol, name, degree, role):
    pitch, chord = semitones_above_c(name), parse_chord(symbol)
    assert (degree_of(pitch, chord), role_of(pitch, chord)) == (degree, role)


def test_strong_beats_their_tensions_and_an_anticipation():
    said = remarks("Bb4 D F G A - . . | F E G Bb Db - . E | - - . . Bb - - -")
    assert said["Strong beats"] == (
        "You played on 6 of the 8, with 2 chord tones. The 3rds and 7ths spell out the changes: "
        "Bb, the 3rd of Gm7 (bar 1, beat 1); E, the 7th of Fmaj7 (bar 3, beat 1, played early)."
    )
    assert said["Tension"] == (
        "For colour: A, the 9th of Gm7 (bar 1, beat 3). "
        "For an altered sound: Db, the b9 of C7 (bar 2, beat 3). "
        "Leaned on and resolved: F, the 4th of C7 (bar 2, beat 1), to E. "
        "Rubbing against the chord, with no step to a chord tone: Bb, the 4th of Fmaj7 (bar 3, beat 3). "
        "From that Bb, A is a half step down."
    )


def test_approaches_enclosures_and_voice_leading():
    said = remarks(". F#4 G Bb . F D# F | E - . . . . C5 Bb | A Bb G G# A/2")
    assert said["Approach notes"] == (
        "1 chromatic approach note: F# up to G, the root of Gm7 (bar 1). "
        "2 enclosures: D# F around E, the 3rd of C7 (bars 1-2); "
        "Bb G G# around A, the 3rd of Fmaj7 (bar 3)."
    )
    assert said["Voice leading"] == (
        "F, the 7th of Gm7, falls to E, the 3rd of C7 (bars 1-2); "
        "Bb, the 7th of C7, falls to A, the 3rd of Fmaj7 (bars 2-3)."
    )


def test_a_minor_third_is_a_blue_note_unless_it_resolves_and_a_repeat_is_named_once():
    said = remarks(". | . | G#4 A G# A Ab/2")
    assert said["Tension"] == (
        "For the blues: Ab, the minor 3rd of Fmaj7 (bar 3, beat 3). "
        "Leaned on and resolved: G#, the #9 of Fmaj7 (bar 3, beat 1), to A."
    )
    assert said["Approach notes"].endswith("notes: G# up to A, the 3rd of Fmaj7 (bar 3), twice.")


def test_a_scale_has_no_approach_and_is_no_motif():
    said = remarks("D5 C Bb A G F . . | C/2")
    assert said["Approach notes"].startswith("No chromatic approach or enclosure")
    assert said["Approach notes"].endswith("To enclose your G in bar 1, try A F# G.")
    assert (
        said["Motifs"]
        == "You took up none of the band's ideas. They ended on E G Db: try starting with that."
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            ". C5 A4 F (G A G) E -",
            "In bar 1 you quote the band's C A F G A G E (their bar 1) note for note, in the same",
        ),
        (
            "| . | B4/4 D/4 F/4 Ab/4",
            "In bar 2, your B D F Ab is the band's F# A C Eb (their bar 2) moved up a fourth, in a rhythm of",
        ),
        (". D5 Bb G (A Bb A) F -", "keeps the shape and rhythm of the band's C A F G A G E (their bar 1)"),
        (". G4 G G (G G G) G -", "has the rhythm of the band's C A F G A G E (their bar 1)"),
        (". E4 G - Db5", "you quote the band's E G Db (their bar 4)"),
    ],
)
def test_motifs_taken_up(text, words):
    assert words in remarks(text)["Motifs"]


def test_the_comparison_is_counted_from_the_book():
    book = [(TRADE.call("C"), answered(text).answer) for text in (". F#4 G - Bb", "A4 - - - Bb | E G", ".")]
    norms = Norms.of("The book", book)
    assert norms.phrases == (Counts(3, 1, 1, 1, 0, 0), Counts(4, 3, 2, 0, 0, 0))
    assert remarks("G4/2 A/2", norms)["Beside the book"] == (
        "The book, counted over 2 four-bar phrases. Chord tones are 75% of the notes on strong beats there, "
        "and 50% of yours. An average phrase has 4 notes, 0.5 approach notes and 0.0 enclosures; "
        "you played 2, 0 and 0. 0% of the book's phrases take up a motif from the four bars before."
    )


def test_a_note_keeps_the_name_that_it_was_typed_with():
    typed = "Cb5 C#5 A#4 Fb4 B#4 Ebb4 F##4 Db5"
    for horn in ("C", "Bb", "Eb"):
        assert answered(typed, horn).text(horn) == typed
    trade = answered(typed)
    assert trade.text("Bb") == "Db5 D#5 B#4 Gb4 C##5 Fb4 G##4 Eb5"
    assert "C flat 5, C sharp 5, A sharp 4" in staff_of(trade.both("C"), "C")["spoken"]
    assert remarks(typed)["Tension"].count("Cb, the major 3rd of Gm7") == 1


def test_the_black_keys_are_named_for_the_chord_that_comes_next():
    assert [black_keys(TRADE, text, "C")[6] for text in (". | . | ./2", ". | . | . | ./2")] == ["Gb", "F#"]


def test_a_held_note_is_heard_against_each_chord():
    assert remarks(". | . | . | C#4/1")["Tension"] == (
        "Rubbing against the chord, with no step to a chord tone: C#, the b6 of Fmaj7 (bar 4, beat 1); "
        "C#, the major 7th of D7 (bar 4, beat 3, held over). From that C#, C is a half step down."
    )
    assert "F, the 4th of C7 (bar 2, beat 1, held over), to E" in remarks("F4/1 | -/2 E/2")["Tension"]


def test_a_short_note_is_early_only_for_a_new_chord():
    assert "played early" not in str(remarks("D5 B4 Bb4 F4"))
    assert "(bar 1, beat 3, played early)" in remarks("D5 B4 Bb4 F4 -")["Strong beats"]
    assert "E, the 3rd of C7 (bar 2, beat 1, played early)" in remarks("./2 . . . E4")["Strong beats"]
