"""Fuzz targets for scores and typed notes."""

from collections.abc import Callable
from itertools import islice

import jazz
from benchmarks.fuzz.inputs import as_text
from jazz.files import File
from jazz.fours.feedback import feedback
from jazz.fours.norms import Norms
from jazz.fours.trade import Trade
from jazz.fours.typed import looks_like_notes
from jazz.lines.windows import windows as lines_windows
from jazz.midi_writing import midi_of
from jazz.musicxml_writing import musicxml_of
from jazz.phrase_text import read_phrase, write_phrase
from jazz.phrases import Metre
from jazz.reading import read_tunes
from jazz.staff import staff_of
from jazz.tasks import windows
from jazz.tunes import Tune
from middleham.errors import BadInput
from tests.jazz import scores


def notes(data: bytes) -> None:
    jazz.parse_answer(as_text(data), ("C", "Bb", "Eb")[len(data) % 3])


def score_reader(name: str) -> Callable[[bytes], object]:
    return lambda data: [_cut(tune) for tune in read_tunes([File(name, data)], single=True)[0]]


def _cut(tune: Tune) -> None:
    """Whatever is fit for a task of lines can be written, and read back."""
    windows(tune)
    for window in islice(lines_windows(tune), 3):
        for phrase in (window.lead_in, window.phrase):
            try:
                assert read_phrase(write_phrase(phrase), phrase.key, phrase.metre) == phrase
            except BadInput as error:
                raise AssertionError(error) from error


def musicxml_files() -> list[bytes]:
    attributes = (
        "<key><fifths>-2</fifths><mode>minor</mode></key><time><beats>3</beats><beat-type>4</beat-type></time>"
        "<transpose><chromatic>-9</chromatic><octave-change>-1</octave-change></transpose>"
    )
    more = scores.degree(9, -1, "add") + "<bass><bass-step>E</bass-step></bass><offset>1</offset>"
    bars = (
        scores.harmony("Bb", more=more) + scores.notes("C4 D4 Eb4"),
        scores.harmony("F", "other", text="m7b5")
        + scores.note("A4", 0, "<grace/>")
        + scores.note("C4", 2, after='<tie type="start"/><voice>1</voice>')
        + scores.note("E4", 2, "<chord/>")
        + "<backup><duration>2</duration></backup><forward><duration>1</duration></forward>"
        + "<note><rest/><duration>1</duration></note>",
    )
    rich = scores.score(Alto=scores.part(*bars, attributes=attributes), Bass=scores.part(scores.notes("C3")))
    ratio = "<actual-notes>3</actual-notes><normal-notes>2</normal-notes>"
    rare = scores.part(
        '<harmony type="alternate"><function>bVII7</function><kind text="">none</kind></harmony>'
        "<harmony><numeral><numeral-root>5</numeral-root><numeral-alter>1</numeral-alter><numeral-key>"
        "<numeral-fifths>2</numeral-fifths><numeral-mode>harmonic minor</numeral-mode></numeral-key>"
        "</numeral><kind>minor</kind><inversion>1</inversion><function>ii</function><kind>major</kind></harmony>"
        + scores.note(
            "C4", 1, after=f"<type>eighth</type><dot/><time-modification>{ratio}</time-modification>"
        ),
        scores.harmony("D", "major", scores.degree(5, 1, "alter")).replace("</harmony>", "")
        + scores.harmony("C", more=scores.degree(3, 0, "subtract"), text="7alt").replace("<harmony>", "")
        + '<attributes><measure-style number="1"><slash type="start"><except-voice>1</except-voice></slash>'
        "</measure-style></attributes>" + scores.notes("C4 D4"),
        attributes="<key><fifths>0</fifths><mode>dorian</mode></key>",
    )
    return [
        rich.encode(),
        scores.score(Alto=rare).encode(),
        scores.solo(1, bars=2).encode(),
        scores.mxl(rich),
    ]


def typed_fours(data: bytes) -> None:
    """Each line is typed in turn. What is taken must be fit to draw, judge and save."""
    trade = Trade.over(_EIGHT_BARS)
    for line in as_text(data).split("\n")[:8]:
        looks_like_notes(line)
        trade = trade.continued(line, "Eb")[0]
        assert trade.rewritten(line, "C")[0].draft.bars <= 4
    assert trade.rewritten(trade.text("Eb"), "Eb") == (Trade(trade.bars, trade.draft), "")
    both = trade.both("Eb")
    assert feedback(trade.call("C"), trade.answer, Norms.of("", [(trade.call("C"), trade.answer)]))
    assert staff_of(both, "Eb")
    assert musicxml_of(both, "Eb", title="", credit="", tempo=99, marks={})
    assert midi_of(both, title="", credit="", tempo=99)


_EIGHT_BARS = read_phrase(
    "[F7] . C5 A F (G A G) Eb [Bbm6] - | [D7b9] F# - . A C Eb . . |" * 4, jazz.Key(5), Metre()
)
FOURS = [
    b"g bb d - (f e f) | e--- | [C7] C#5/4. Db/16 c/16 | A/4t G/4t E/4t rest",
    "(C D E F G) .. B♭3/2\n- ~ F sharp/32 x | G\n| | a/8t a/8t -/8t z/1".encode(),
]
