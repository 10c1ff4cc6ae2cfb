import re

import pytest
from music21 import converter, instrument, musicxml
from music21 import harmony as symbols

from jazz import CorpusError
from jazz.chords import Chord
from jazz.musicxml import read_musicxml
from tests.jazz.scores import degree, harmony, note, notes, part, score

TRIAD = notes("C4 E4 G4 C5")
REST = "<note><rest/><duration>8</duration></note>"


def read(*bars, **options):
    return read_musicxml(score(Alto=part(*bars, **options)), "fallback")


def sets(tune):
    return [segment.pcs for segment in tune.segments]


def places(tune):
    return [(segment.bar, segment.beat, segment.length) for segment in tune.segments]


def test_every_symbol_opens_a_segment_that_runs_to_the_next():
    tune = read(harmony("C") + notes("C4 D4") + harmony("C") + notes("E4 F4"), TRIAD, harmony("F") + REST)
    assert sets(tune) == [(0, 2), (0, 4, 5, 7), ()]
    assert places(tune) == [(1, 0, 2), (1, 2, 6), (3, 0, 4)]


def test_a_tie_counts_under_the_new_chord_but_a_long_note_does_not():
    tied = note("D4", 8, after='<tie type="stop"/>')
    assert sets(read(harmony("C") + note("D4", 8), harmony("F") + tied)) == [(2,), (2,)]
    assert sets(read(harmony("C") + harmony("F", more="<offset>4</offset>") + note("D4", 8))) == [(2,), ()]


@pytest.mark.parametrize(
    ("chromatic", "octaves", "fifths", "written", "lowest"),
    [(-2, 0, 1, "G4", 65), (-9, 0, 2, "D5", 65), (-2, -1, 1, "G4", 53)],
    ids=["trumpet", "alto", "tenor"],
)
def test_a_horn_part_is_read_in_concert_pitch(chromatic, octaves, fifths, written, lowest):
    attributes = (
        f"<key><fifths>{fifths}</fifths></key>"
        f"<transpose><chromatic>{chromatic}</chromatic><octave-change>{octaves}</octave-change></transpose>"
    )
    tune = read(harmony(written[0]) + note(written, 8), attributes=attributes)
    assert tune.segments[0].chord == Chord(5, "7")
    assert tune.segments[0].notes == ((0, 4, lowest),)
    assert str(tune.key) == "F major"


def test_a_horn_part_that_music21_exports_is_read_as_it_sounds():
    line = converter.parse("tinyNotation: 4/4 d4 f# a c' g b d' f'")
    for bar, symbol in zip(line.getElementsByClass("Measure"), ["D7b9", "Gm7/B-"], strict=True):
        bar.insert(0, symbols.ChordSymbol(symbol))
    line.measure(1).insert(0, instrument.Trumpet())
    line.atSoundingPitch = False
    tune = read_musicxml(musicxml.m21ToXml.GeneralObjectExporter(line).parse().decode(), "fallback")
    assert [segment.chord for segment in tune.segments] == [Chord(0, "7b9"), Chord(5, "m7", 8)]
    assert sets(tune) == [(0, 4, 7, 10), (0, 3, 5, 9)]


def test_offsets_move_symbols_both_ways_and_over_barlines():
    late, early = harmony("F", more="<offset>4</offset>"), harmony("G", more="<offset>-2</offset>")
    tune = read(harmony("C") + late + notes("C4 D4 E4 F4"), early + TRIAD)
    assert places(tune) == [(1, 0, 2), (1, 2, 1), (1, 3, 5)]
    assert sets(tune) == [(0, 2), (4,), (0, 4, 5, 7)]


@pytest.mark.parametrize(
    ("kind", "text", "degrees", "quality", "family"),
    [
        ("dominant", "", degree(9, -1, "add") + degree(5, 1, "alter"), "7b9#5", "dominant"),
        ("minor-seventh", "m7", degree(5, -1, "alter"), "m7b5", "half-diminished"),
        ("suspended-fourth", "7sus4", degree(7, 0, "add"), "7sus4", "dominant"),
        ("dominant", "", degree(3, 0, "subtract") + degree(4, 0, "add"), "7sus4", "dominant"),
        ("major-sixth", "69", degree(9, 0, "add"), "69", "major-sixth"),
        ("major", "", degree(9, 0, "add"), "add9", "major"),
        ("major", "", degree(5, -1, "alter"), "(b5)", "major"),
        ("minor", "", degree(7, 1, "add"), "mMaj7", "minor"),
        ("dominant", "7alt", degree(9, 1, "add"), "7alt", "dominant"),
        ("other", "7b9", degree(9, -1, "add"), "7b9", "dominant"),
        ("other", "ø", "", "m7b5", "half-diminished"),
        ("min7", "", "", "m7", "minor"),
        (" Major-Seventh ", "Δ", "", "maj7", "major"),
        ("dominant-13th", "", "", "13", "dominant"),
        ("diminished-seventh", "", "", "dim7", "diminished"),
        ("augmented", "+", "", "aug", "augmented"),
    ],
)
def test_kinds_and_degrees(kind, text, degrees, quality, family):
    chord = read(harmony("C", kind, degrees, text) + TRIAD).segments[0].chord
    assert (chord.quality, chord.kind) == (quality, family)


def test_a_slash_chord_keeps_its_root():
    bass = "<bass><bass-step>B</bass-step><bass-alter>-1</bass-alter></bass>"
    assert read(harmony("C", more=bass) + TRIAD).segments[0].chord == Chord(0, "7", 10)


def test_notes_before_the_first_chord_or_under_no_chord_belong_to_nothing():
    tune = read(notes("B3"), harmony("C") + TRIAD, harmony("C", "none") + note("F#4", 8), first=0)
    assert (sets(tune), places(tune)) == ([(0, 4, 7)], [(1, 0, 4)])


def test_a_pickup_falls_at_the_end_of_its_bar():
    assert places(read(harmony("G") + notes("B3"), harmony("C") + TRIAD, first=0)) == [(0, 3, 1), (1, 0, 4)]


def test_a_grace_note_counts_and_takes_no_time():
    tune = read(harmony("C") + TRIAD, harmony("F") + note("G#4", 0, "<grace/>") + note("A4", 8))
    assert (sets(tune), places(tune)) == ([(0, 4, 7), (8, 9)], [(1, 0, 4), (2, 0, 4)])


def test_second_voices_and_stacked_notes_count_where_they_start():
    first = harmony("C") + note("C5", 4) + note("E5", 4, "<chord/>") + harmony("F") + note("F5", 4)
    second = "<backup><duration>8</duration></backup><forward><duration>2</duration></forward>"
    assert sets(read(first + second + notes("G4 A4"))) == [(0, 4, 7), (5, 9)]


def test_cues_and_rhythm_slashes_are_not_notes():
    silent = note("B4", after="<notehead>slash</notehead>") + note("D4", before="<cue/>")
    slashes = '<attributes><measure-style><slash type="start"/></measure-style></attributes>'
    assert sets(read(harmony("C") + silent + notes("C4 E4"), slashes + note("B4", 8))) == [(0, 4)]


def test_repeats_are_read_once_so_that_no_answer_is_shown():
    repeat = '<barline><ending number="1" type="stop"/><repeat direction="backward"/></barline>'
    assert len(read(harmony("C") + TRIAD + repeat, harmony("F") + TRIAD).segments) == 2


def test_divisions_may_change_and_an_empty_bar_lasts_its_metre():
    finer = "<attributes><divisions>4</divisions></attributes>"
    waltz = "<time><beats>3</beats><beat-type>4</beat-type></time>"
    tune = read(harmony("C") + note("C4", 6), "", finer + harmony("F") + note("F4", 12), attributes=waltz)
    assert places(tune) == [(1, 0, 6), (3, 0, 3)]


def test_of_several_parts_the_single_line_is_the_solo_whoever_has_the_chords():
    comping = harmony("C") + note("C3", 8) + note("Bb3", 8, "<chord/>")
    trumpet = part(notes("D4 F#4 A4 D5"), attributes="<transpose><chromatic>-2</chromatic></transpose>")
    tune = read_musicxml(score(Piano=part(comping), Bass=part(note("C2", 8)), Trumpet=trumpet), "")
    assert (sets(tune), tune.segments[0].chord.root) == ([(0, 4, 7)], 0)
    assert 'solo is taken from "Trumpet" and the chords from "Piano"' in tune.remark


def test_of_two_horns_the_one_with_chords_is_the_solo():
    tune = read_musicxml(score(Trumpet=part(note("D4", 8)), Alto=part(harmony("C") + TRIAD)), "")
    assert sets(tune) == [(0, 4, 7)]


def test_a_timewise_score():
    bar = f"<attributes><divisions>2</divisions></attributes>{harmony('C')}{TRIAD}"
    text = f'<score-timewise><measure number="1"><part id="P">{bar}</part></measure></score-timewise>'
    tune = read_musicxml(text, "fallback")
    assert (sets(tune), tune.title) == ([(0, 4, 7)], "fallback")


@pytest.mark.parametrize(
    ("signature", "key", "estimated"),
    [
        ("<fifths>0</fifths>", "C major", True),
        ("<fifths>-1</fifths>", "F major", False),
        ("<fifths>-1</fifths><mode>minor</mode>", "D minor", False),
        ("<fifths>0</fifths><mode>minor</mode>", "A minor", False),
        ("<fifths>0</fifths><mode>aeolian</mode>", "A minor", False),
        ("<fifths>0</fifths><mode>Dorian</mode>", "D minor", False),
        ("<fifths>0</fifths><mode>ionian</mode>", "C major", False),
        ("<fifths>-1</fifths><mode>phrygian</mode>", "A minor", False),
        ("<fifths>-1</fifths><mode>lydian</mode>", "Bb major", False),
        ("<fifths>-2</fifths><mode>mixolydian</mode>", "F major", False),
        ("<fifths>1</fifths><mode>locrian</mode>", "F# minor", False),
        ("<fifths>-1</fifths><mode>none</mode>", "F major", False),
        ("<key-step>B</key-step><key-alter>-1</key-alter>", "C major", True),
    ],
)
def test_a_key_signature_outranks_the_estimate(signature, key, estimated):
    tune = read(harmony("C") + TRIAD, notes("D4 F4 B4 G4"), attributes=f"<key>{signature}</key>")
    assert (str(tune.key), "estimated" in tune.remark) == (key, estimated)


def test_the_chords_choose_between_a_signatures_two_keys():
    tune = read(harmony("D", "minor") + TRIAD, attributes="<key><fifths>-1</fifths><mode>major</mode></key>")
    assert str(tune.key) == "D minor"


@pytest.mark.parametrize(
    ("chords", "key"),
    [
        ("F7 Bb7 F7 F7 Bb7 Bb7 F7 F7 C7 C7 F7 F7", "F major"),
        ("F7 Bb7 F7 F7 Bb7 Bb7 F7 D7 Gm7 C7 F7 C7", "F major"),
        ("Fm7 Fm7 Fm7 Fm7 Bbm7 Bbm7 Fm7 Fm7 Db7 C7 Fm7 C7", "F minor"),
        ("Bbm7 Eb7 Abmaj7 Abmaj7 Bbm7 Eb7 Abmaj7 F7", "Ab major"),
    ],
)
def test_the_chords_decide_the_key_of_one_bluesy_line(chords, key):
    symbols = [re.fullmatch("(.b?)(.*)", each).groups() for each in chords.split()]
    tune = read(*(harmony(root, "other", text=text) + notes("F4 Ab4 C5 Eb5") for root, text in symbols))
    assert (str(tune.key), tune.remark) == (key, f"the key, {key}, is estimated from the chords and notes")


def test_the_key_is_the_one_that_the_music_begins_in():
    def key(fifths):
        return f"<attributes><key><fifths>{fifths}</fifths></key></attributes>"

    alto = "<attributes><transpose><chromatic>-9</chromatic></transpose></attributes>"
    assert str(read(notes("B3"), key(-2) + harmony("F") + TRIAD, key(2) + TRIAD).key) == "Bb major"
    assert str(read(key(-2) + harmony("F") + notes("C4 D4") + key(2) + notes("C4 D4")).key) == "Bb major"
    assert str(read(key(2) + alto + harmony("D") + TRIAD).key) == "F major"
    assert "estimated" in read(harmony("C") + TRIAD, key(2) + TRIAD).remark


def test_divisions_hold_from_the_start_wherever_they_are_stated():
    def read_without_opening(music):
        return read_musicxml(score(Alto=f'<measure number="1">{music}</measure>'), "")

    music = harmony("F") + notes("F4 A4") + harmony("C") + notes("Eb4 G4")
    late = "<backup><duration>8</duration></backup><attributes><divisions>2</divisions></attributes>"
    tune = read_without_opening(music + late + note("C4", 4) + note("Bb4", 4))
    assert (places(tune), sets(tune)) == ([(1, 0, 2), (1, 2, 2)], [(0, 5, 9), (3, 7, 10)])
    drawn = music.replace("</duration>", "</duration><type>quarter</type>")
    assert places(read_without_opening(drawn)) == places(tune)
    assert "no <divisions>" in read_without_opening(music).remark


@pytest.mark.parametrize(
    ("time", "metre"),
    [
        ("<beats>3+2</beats><beat-type>8</beat-type>", (5, 8)),
        ("<beats>2</beats><beat-type>4</beat-type><beats>3</beats><beat-type>8</beat-type>", (7, 8)),
        ("<senza-misura/>", (4, 4)),
    ],
)
def test_a_composite_metre_is_its_sum(time, metre):
    tune = read(harmony("C") + notes("C4"), "", attributes=f"<time>{time}</time>")
    bar = 4 * metre[0] / metre[1]
    assert (tune.melody[1].metre, places(tune)) == (metre, [(1, bar - 1, bar + 1)])


def test_a_bar_that_a_repeat_sign_splits_is_one_bar():
    bars = part(harmony("C") + TRIAD, notes("C4 D4 E4"), harmony("F") + notes("F4"))
    tune = read_musicxml(score(Alto=bars.replace('number="3"', 'number="X1" implicit="yes"')), "")
    assert (places(tune), [bar.length for bar in tune.melody]) == ([(1, 0, 7), (2, 3, 1)], [4, 4])


def test_slashes_spare_an_excepted_voice_and_another_staff():
    def style(kind, inside="", staff=""):
        slash = f'<slash type="{kind}">{inside}</slash>'
        return f"<attributes><measure-style{staff}>{slash}</measure-style></attributes>"

    def both(tag, first, second):
        one, two = note(first, 8, after=f"<{tag}>1</{tag}>"), note(second, 8, after=f"<{tag}>2</{tag}>")
        return harmony("C") + one + "<backup><duration>8</duration></backup>" + two

    tune = read(
        style("start", "<except-voice>2</except-voice>") + both("voice", "B4", "C4"),
        style("stop") + style("start", staff=' number="2"') + both("staff", "D4", "B3"),
        style("stop", staff=' number="2"') + both("staff", "E4", "F4"),
    )
    assert sets(tune) == [(0,), (2,), (4, 5)]


def test_a_chart_on_one_repeated_note_lends_its_chords_and_is_not_the_solo():
    chart = part(harmony("C") + note("Bb4", 4, after="<notehead>diamond</notehead>") * 2)
    assert sets(read_musicxml(score(Chart=chart, Alto=part(TRIAD)), "")) == [(0, 4, 7)]


def test_rhythms_that_would_grow_without_limit_are_refused():
    bars = [f"<attributes><divisions>{99_991 + n}</divisions></attributes>{notes('C4')}" for n in range(30)]
    with pytest.raises(CorpusError, match="too finely"):
        read(harmony("C") + TRIAD, *bars)


def test_a_title_loses_its_control_characters():
    text = score(title="Bad\x9b31m\u202e\n  tune", Alto=part(harmony("C") + TRIAD))
    assert read_musicxml(text, "").title == "Bad tune"


@pytest.mark.parametrize(
    ("bar", "reason"),
    [
        (TRIAD, "no chord symbols"),
        (harmony("C") + REST, "no notes"),
        (harmony("C", "other", text="mystery") + TRIAD, 'bar 1: the chord kind "mystery"'),
        ("<harmony><function>V</function><kind>major</kind></harmony>" + TRIAD, "bar 1: .* no key signature"),
        (harmony("C") + note("H4"), 'bar 1: "H" is not a note'),
        (harmony("C") + note("C4", "1e999999999"), "bar 1: <duration> should be a number"),
        (harmony("C") + note("C4", -2), "bar 1: a duration is negative"),
        (harmony("C") + note("B9"), "bar 1: a note is outside"),
        ("<attributes><divisions>0</divisions></attributes>", "bar 1: <divisions> must be above 0"),
        ("<note>", "line 2: it is not well-formed"),
    ],
)
def test_an_unusable_score_says_why(bar, reason):
    with pytest.raises(CorpusError, match=reason):
        read(bar)
