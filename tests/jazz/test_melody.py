from fractions import Fraction

from jazz import load_corpus
from jazz.chords import Chord
from jazz.notation import read_notation
from tests.jazz.scores import harmony, note, notes
from tests.jazz.test_musicxml import read

THIRD = Fraction(1, 3)


def test_a_tie_is_one_note_over_a_barline_and_a_new_chord():
    tied = note("D4", 2, after='<tie type="stop"/>')
    bars = harmony("C") + notes("C4 C4") + note("D4", 4), harmony("F") + tied + note("D5", 6)
    pickup, first, second = read(notes("B3"), *bars, first=0).melody
    assert (pickup.number, pickup.length, pickup.notes, pickup.chords) == (0, 4, ((3, 1, 59),), ())
    assert first.notes == ((0, 1, 60), (1, 1, 60), (2, 3, 62))
    assert (second.notes, second.chords) == (((1, 3, 74),), ((0, Chord(5, "7")),))


def test_the_melody_is_the_top_line_without_grace_notes():
    upper = note("B4", 0, "<grace/>") + note("C5", 4) + note("E5", 4, "<chord/>") + note("D4", 4)
    lower = "<backup><duration>8</duration></backup>" + notes("G4 A4 C4 B4")
    assert read(harmony("C") + upper + lower).melody[0].notes == ((0, 2, 76), (2, 1, 62), (3, 1, 71))


def test_a_tuplet_with_rounded_durations_is_exact():
    shape = "<type>16th</type><time-modification><actual-notes>7</actual-notes><normal-notes>4</normal-notes>"
    seven = note("C5", 69, after=shape + "</time-modification>") * 7
    lower = "<backup><duration>1440</duration></backup>" + note("E5", 1440)
    fine = "<attributes><divisions>480</divisions></attributes>"
    first, second = read(fine + harmony("C") + seven + note("D4", 1440) + lower, note("F4", 1920)).melody
    assert first.notes == (*((Fraction(n, 7), Fraction(1, 7), 72) for n in range(7)), (1, 3, 76))
    assert (first.length, second.notes) == (4, ((0, 4, 65),))


def test_a_tie_that_is_only_drawn_is_joined():
    tied = note("D4", 4, after='<notations><tied type="stop"/></notations>')
    assert read(harmony("C") + note("D4", 4) + tied).melody[0].notes == ((0, 4, 62),)


def test_text_notation_has_a_melody():
    tune = read_notation("key: F\ntime: 3/4\n[F7] (C5 D Eb) . F - - | - - [N.C.] . . . .", "")
    first, second = tune.melody
    assert first.notes == ((0, THIRD, 72), (THIRD, THIRD, 74), (2 * THIRD, THIRD, 75), (1.5, 2.5, 77))
    assert (second.number, second.metre, second.notes, second.chords) == (2, (3, 4), (), ((1, None),))


def test_the_cache_keeps_the_melody(omnibook, omnibook_zip, omnibook_cache):
    assert load_corpus(omnibook_zip, omnibook_cache).tunes == omnibook.tunes
    assert all(bar.length == 4 for tune in omnibook.tunes for bar in tune.melody)
