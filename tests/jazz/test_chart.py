from dataclasses import replace

import pytest

from jazz import JazzError, chord_scale_answer, parse_answer, render_chart, render_result, score_task
from jazz.chords import Chord


def test_a_chart_for_alto(blues):
    assert render_chart(blues, "Eb") == (
        """\
Key:  D major, written for Eb horn (concert F major)
Bars: 1 to 10
This solo is model-composed: a language model wrote it.

What the house soloist played over each chord, from its root up:
      Bar  Beat  Length  Chord   Notes
        1     1       4  D7      D E F F# A
        2     1       4  G7      G B D E F
        3     1       4  D7      F# A B C
        4     1       2  Am7     B C E G
        4     3       2  D7      Eb F# Bb C
        5     1       4  G7      B D E F
        6     1       4  G#dim7  G# B C# D E F
        7     1       4  D7      D F# G A B C

The four chords to come. Which notes were played over each?
 1.     8     1       2  F#m7    ?
 2.     8     3       2  B7      ?
 3.     9     1       4  Em7     ?
 4.    10     1       4  A7      ?

Lengths are in beats. A chord with under three different notes is left out."""
    )


def test_the_title_shows_only_when_asked_for(blues):
    task = replace(blues.transposed(2), corpus="Own corpus: Cellar Steps.xml")
    hidden = render_chart(task) + render_result(task, [], {})
    assert "Cellar" not in hidden
    assert "F major" not in hidden
    assert "Tune: Cellar Steps" in render_chart(task, show_title=True)
    assert "G major, concert pitch, moved from F major" in render_chart(task, show_title=True)


def test_a_chart_says_nothing_of_the_answer(blues):
    other = tuple(replace(target, notes=blues.shown[0].notes) for target in blues.targets)
    assert render_chart(replace(blues, targets=other)) == render_chart(blues)


@pytest.mark.parametrize("corpus", ["omnibook", "house"])
def test_the_answer_read_off_the_chart_scores_as_the_baseline(request, corpus):
    corpus = request.getfixturevalue(corpus)
    for index, original in enumerate(corpus.tasks):
        for task in (original, original.transposed(1 + index % 11)):
            for horn in ("C", ("Bb", "Eb")[index % 2]):
                chart = render_chart(task, horn, show_title=index % 3 == 0)
                answer = parse_answer(chord_scale_answer(chart), horn)
                assert score_task(task, answer) == corpus.baseline_scores(task)["chord-scale"]
                assert max(map(len, chart.splitlines())) <= 78


def test_the_last_chart_is_read_from_amid_a_telnet_stream(blues):
    stream = f"{render_chart(blues.transposed(1))}\nNext!\n\x1b[0m{render_chart(blues)}\x1b[0m\n> "
    answer = chord_scale_answer(stream.replace("\n", "\r\n"))
    assert answer == "A B C D E F# G | D E F# G A B C | G A Bb C D E F | C D E F G A Bb"
    with pytest.raises(JazzError, match="no chart"):
        chord_scale_answer("You see a piano.")


def test_the_longest_text_still_fits_and_is_printable(house, blues):
    chord, every_note = Chord(10, "13sus4b9#9#11b13add9no5", 8), tuple((0, 1, 60 + n) for n in range(12))
    crowded = replace(blues.shown[0], bar=99_999, length=1234.5, chord=chord, notes=every_note)
    task = replace(blues, title="\x1b[2J" + "long " * 50, shown=(crowded,) * 8, targets=(crowded,) * 4)
    result = render_result(task, [tuple(range(12))] * 4, house.baseline_scores(blues), "Bb", show_title=True)
    chart = render_chart(task, "Bb", show_title=True)
    assert all(len(line) <= 78 and line.isprintable() for line in f"{chart}\n{result}".split("\n"))
    assert parse_answer(chord_scale_answer(chart), "Bb") == (chord.scale,) * 4
