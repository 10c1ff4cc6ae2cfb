import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from music21.harmony import CHORD_TYPES

from jazz import CorpusError, chord_symbol, load_corpus
from jazz.chord_degrees import quality_of, semitones, tones_of
from jazz.chords import standard_quality
from jazz.musicxml import read_musicxml
from tests.jazz.scores import degree, harmony, notes, part, score, solo, write
from tests.jazz.test_musicxml import TRIAD, places, read

IN_F = "<key><fifths>-1</fifths></key>"
ALT = "=b5 +#5 +b9 +#9"


def degrees(text):
    """ "+" adds a degree, "=" alters it and "-" subtracts it."""
    actions = {"+": "add", "=": "alter", "-": "subtract"}
    found = re.findall(r"([+=-])([b#]*)(\d+)", text)
    return "".join(
        degree(value, sign.count("#") - sign.count("b"), actions[act]) for act, sign, value in found
    )


def marked(symbol, attribute):
    return symbol.replace("<harmony>", f"<harmony {attribute}>")


def stacked(*symbols):
    return "".join(symbols).replace("</harmony><harmony>", "")


def function(text, kind="none"):
    return f'<harmony><function>{text}</function><kind text="">{kind}</kind></harmony>'


def numeral(number, kind, inside="", more=""):
    root = f"<numeral><numeral-root>{number}</numeral-root>{inside}</numeral>"
    return f"<harmony>{root}<kind>{kind}</kind>{more}</harmony>"


def words(text):
    return harmony("C", "none", text=text).replace("<root-step>", '<root-step text="">')


def chart(*symbols, attributes=IN_F):
    tune = read(*(each + TRIAD for each in symbols), attributes=attributes)
    return " ".join(chord_symbol(each.chord, tune.key) for each in tune.segments), tune.remark


# music21 names these by a note that a chart would not call their root.
@pytest.mark.parametrize(
    "kind", sorted(set(CHORD_TYPES) - {"Neapolitan", "Italian", "French", "German", "Tristan", "pedal"})
)
def test_each_kind_has_the_notes_that_music21_gives_it(kind):
    major_scale = (0, 2, 4, 5, 7, 9, 11)
    theirs = {
        (major_scale[(int(each.strip("#-")) - 1) % 7] + each.count("#") - each.count("-")) % 12
        for each in CHORD_TYPES[kind][0].split(",")
    }
    quality = read(harmony("C", kind) + TRIAD).segments[0].chord.quality
    assert {0, *map(semitones, tones_of(quality))} == theirs


@pytest.mark.parametrize(
    ("kind", "text", "changes", "quality", "family"),
    [
        ("major", "", ALT, "alt", "dominant"),
        ("major", "alt", "", "alt", "dominant"),
        ("dominant", "7", ALT, "7alt", "dominant"),
        ("dominant", "alt.", "+#9 +b13", "7alt", "dominant"),
        ("dominant", "", "=#7", "maj7", "major"),
        ("dominant", "", "-7 +#7", "maj7", "major"),
        ("dominant", "", "=b3", "m7", "minor"),
        ("dominant", "", "-7", "", "major"),
        ("dominant", "", "+b3", "7#9", "dominant"),
        ("dominant", "", "-5", "7no5", "dominant"),
        ("dominant-ninth", "", "=b9", "7b9", "dominant"),
        ("dominant-13th", "", "=#11", "13#11", "dominant"),
        ("dominant-13th", "", "=b9", "13b9", "dominant"),
        ("dominant-13th", "", "+b9", "13b9", "dominant"),
        ("dominant-13th", "", "-3 +4", "13sus4", "dominant"),
        ("major-seventh", "", "=b7", "7", "dominant"),
        ("major-seventh", "7", "=#5", "maj7#5", "major"),
        ("major", "", "=#5", "aug", "augmented"),
        ("major", "", "=b3", "m", "minor"),
        ("major", "", "+6 +9", "69", "major-sixth"),
        ("major", "", "-3", "5", "major"),
        ("major", "", "-3 +4", "sus4", "dominant"),
        ("major-sixth", "", "+7", "7add6", "dominant"),
        ("minor", "", "=b5", "dim", "diminished"),
        ("minor", "", "=b5 +7", "m7b5", "half-diminished"),
        ("minor-sixth", "", "=b5", "dim7", "diminished"),
        ("minor-seventh", "", "=#7", "mMaj7", "minor"),
        ("minor-seventh", "7", "", "m7", "minor"),
        ("minor-seventh", "m7b5", "", "m7b5", "half-diminished"),
        ("minor-seventh", "m7b5", "=b5", "m7b5", "half-diminished"),
        ("half-diminished", "", "=#5", "m7", "minor"),
        ("half-diminished", "", "=b7", "dim7", "diminished"),
        ("half-diminished", "", "+9", "m9b5", "half-diminished"),
        ("diminished", "", "+b7", "dim7", "diminished"),
        ("diminished", "o7", "+7", "dim7", "diminished"),
        ("major-seventh", "", "-7 +7", "7", "dominant"),
        ("diminished", "", "+#7", "dimMaj7", "diminished"),
        ("diminished-seventh", "", "=#7", "m7b5", "half-diminished"),
        ("augmented", "", "+7 +9", "9#5", "dominant"),
        ("augmented", "+M7", "+7", "maj7#5", "major"),
        ("major-minor", "", "+9", "mMaj9", "minor"),
        ("suspended-fourth", "", "+b7", "7sus4", "dominant"),
        ("suspended-fourth", "7sus", "", "7sus4", "dominant"),
        ("suspended-fourth", "13sus", "+7 +9 +11 +13", "13sus4", "dominant"),
        ("suspended-fourth", "", "+7 +b9", "7sus4b9", "dominant"),
        ("power", "", "+b3", "m", "minor"),
        ("other", "", "+1 +b3 +5 +7", "m7", "minor"),
        ("other", "", "+b3 +b5 +7", "m7b5", "half-diminished"),
        ("other", "", "+b3 +b5 +b7", "dim7", "diminished"),
        ("other", "", "+4 +5 +7", "7sus4", "dominant"),
        ("other", "lydian", "+3 +5 +#7 +#11", "maj7#11", "major"),
        ("other", "maj7", "+#11", "maj7#11", "major"),
        ("", "", "", "", "major"),
    ],
)
def test_degrees_change_the_chord_itself(kind, text, changes, quality, family):
    chord = read(harmony("C", kind, degrees(changes), text) + TRIAD).segments[0].chord
    assert (chord.quality, chord.kind) == (quality, family)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.tuples(st.sampled_from([2, 3, 4, 5, 6, 7, 9, 11, 13]), st.integers(-1, 1)), max_size=6))
def test_a_chords_name_is_one_that_records_can_hold_and_has_its_notes(tones):
    if (quality := quality_of(tones)) is not None:
        assert standard_quality(quality) == quality
        # In a symbol, an altered degree takes the place of the plain one.
        altered = {value for value, alter in tones if alter}
        kept = {semitones((value, alter)) for value, alter in tones if alter or value not in altered}
        assert set(map(semitones, tones_of(quality))) >= kept


@pytest.mark.parametrize(
    ("symbols", "shown"),
    [
        (function("V7") + harmony("C"), "C7"),
        (harmony("C") + numeral(5, "dominant"), "C7"),
        (numeral(2, "minor") + harmony("C"), "C7"),
        (words("Swing") + harmony("C"), "C7"),
        (marked(harmony("Gb"), 'type="alternate"') + harmony("C"), "C7"),
        (marked(harmony("Gb"), 'print-object="no"') + harmony("C"), "C7"),
        (marked(harmony("C"), 'type="implied"'), "C7"),
        (words("(Gm7)"), "Gm7"),
        (stacked(harmony("D", "major"), harmony("C")), "C13#11"),
        (stacked(harmony("Eb", "major"), harmony("C")), "C7#9"),
        (stacked(harmony("B", "major"), harmony("C")), "C7#9#11"),
        (stacked(harmony("G", "minor"), harmony("C", "minor")), "Cm9"),
        (harmony("C", more="<inversion>3</inversion>"), "C7/Bb"),
        (harmony("C", "minor", "<inversion>1</inversion>"), "Cm/Eb"),
        (harmony("C", more="<inversion>1</inversion><bass><bass-step>G</bass-step></bass>"), "C7/G"),
    ],
)
def test_the_symbol_that_counts(symbols, shown):
    assert chart(symbols) == (shown, "")


def test_a_chord_goes_on_through_an_alternate_and_a_repeat_sign():
    shown, remark = chart(harmony("C"), marked(harmony("Gb"), 'type="alternate"'), words("%"), words("N.C."))
    assert (shown, remark) == ("C7", "bar 2: a chord that is marked as an alternate is passed over")


HARMONIC = (
    "<numeral-key><numeral-fifths>0</numeral-fifths><numeral-mode>harmonic minor</numeral-mode></numeral-key>"
)


@pytest.mark.parametrize(
    ("symbol", "shown", "key"),
    [
        (numeral(5, "dominant", more="<inversion>1</inversion>"), "C7/E", "F major"),
        (numeral(7, "dominant", "<numeral-alter>-1</numeral-alter>"), "Eb7", "F major"),
        (numeral(7, "diminished", HARMONIC), "G#dim", "A minor"),
        (stacked(numeral(5, "dominant"), numeral(2, "minor")), "D7", "F major"),
        (function("b3", "major-seventh"), "Abmaj7", "F major"),
        (function("ii7"), "Gm7", "F major"),
        (function("viiø7"), "Em7b5", "F major"),
    ],
)
def test_a_numeral_alone_is_read_in_its_key_with_a_notice(symbol, shown, key):
    assert chart(symbol) == (shown, f"bar 1: a numeral is read in {key}")


def test_a_numeral_under_a_held_symbol_is_only_its_analysis():
    shown, remark = chart(harmony("C"), function("V"), function("I"), function("I7"))
    assert (shown, remark) == ("C7 F F7", "bars 3, 4: a numeral is read in F major")


def test_a_horns_numerals_are_in_its_written_key():
    trumpet = "<key><fifths>1</fifths></key><transpose><chromatic>-2</chromatic></transpose>"
    assert chart(numeral(5, "dominant"), attributes=trumpet) == ("C7", "bar 1: a numeral is read in F major")


def test_another_parts_symbols_outrank_the_solos_analysis():
    parts = score(Alto=part(function("I6") + TRIAD), Bass=part(harmony("F") + notes("F2")))
    assert read_musicxml(parts, "").segments[0].chord.root == 5


@pytest.mark.parametrize(
    ("symbol", "cause"),
    [
        (harmony("C", "mystery"), 'kind "mystery"'),
        (harmony("C", "other"), 'kind "other"'),
        (harmony("C", "other", degrees("+b9")), 'kind "other"'),
        (harmony("H"), '"H" is not a note'),
        (harmony("C", more="<bass/>"), "is not a note"),
        (harmony("C", more=degrees("+12")), 'degree "12"'),
        (harmony("C", more=degrees("+###9")), "make no symbol"),
        (harmony("C", more=degree(9, 0, "double")), 'type "double"'),
        (harmony("C", more="<inversion>4</inversion>"), "no inversion 4"),
        (harmony("C", more="<offset>soon</offset>"), "<offset> should be a number"),
        (words("Cphryg"), 'text "Cphryg"'),
        (function("V65"), 'numeral "V65"'),
        (function("V7/ii"), 'numeral "V7/ii"'),
        (numeral(12, "major"), 'numeral "12"'),
        (numeral(6, "German"), 'numeral "6"'),
        ("<harmony/>", "no root"),
    ],
)
def test_a_chord_that_cannot_be_understood_costs_its_own_bars(symbol, cause):
    bars = harmony("F") + TRIAD, symbol + TRIAD, TRIAD, harmony("G") + TRIAD, symbol + TRIAD
    tune = read(*bars, attributes=IN_F)
    assert places(tune) == [(1, 0, 4), (4, 0, 4)]
    assert tune.melody[1].chords == ((0, None),)
    assert re.fullmatch(f"bars 2, 5: .*{cause}.*, so the notes under it are left out", tune.remark)


def test_the_notice_reaches_whoever_chose_the_corpus_even_if_no_task_is_left(tmp_path):
    def spoiled(bars):
        return solo(1, bars).replace("dominant", "mystery", 1)

    write(tmp_path, {"long.xml": spoiled(13), "short.xml": spoiled(12)})
    for _ in ("parsed", "cached"):
        notices = load_corpus(tmp_path / "long.xml", tmp_path / "cache").notices
        assert notices[0].startswith('long.xml: bar 1: the chord kind "mystery"')
    with pytest.raises(CorpusError, match='it has 11; bar 1: the chord kind "mystery"'):
        load_corpus(tmp_path / "short.xml")
