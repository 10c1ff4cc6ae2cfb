import re

import pytest

from jazz import CorpusError, load_corpus
from jazz.notation import read_notation
from tests.jazz.scores import write
from tests.shared_data import CHECKOUT


def read(music):
    return read_notation(f"key: F\n{music}", "fallback")


def test_rhythm_holds_rests_and_groups():
    [segment] = read("[F7] F4 - . A (C D Eb) (F . G -)").segments
    assert segment.notes == (
        *[(0, 1, 65), (1.5, 0.5, 69)],
        *[(2, 0.3333, 72), (2.3333, 0.3333, 74), (2.6667, 0.3333, 75)],
        *[(3, 0.25, 77), (3.5, 0.5, 79)],
    )


def test_a_note_without_an_octave_is_the_nearest_and_a_tritone_goes_up():
    [segment] = read("[C7] C4 G c F# Cb5 b♭ bb3 b").segments
    assert [note[2] for note in segment.notes] == [60, 55, 60, 66, 71, 70, 58, 59]


def test_a_chord_lasts_over_barlines_and_a_held_note_counts_under_the_next():
    tune = read("time: 2/4\n| C D E F | [F7] A B C D | E F [Bb7] - G |  # ends\n[N.C.] A A A A")
    found = [(each.bar, each.beat, each.length, each.pcs) for each in tune.segments]
    assert found == [(2, 0, 3, (0, 2, 4, 5, 9, 11)), (3, 1, 1, (5, 7))]


def test_invisible_characters_are_ignored():
    assert read("\ufeff[F7] \x1b[1mF\x1b[0m E\x00b\xa0- - - - - -\x1a") == read("[F7] F Eb - - - - - -")


def test_fields():
    tune = read_notation("Title : Blues #2\x07\r\nKEY=g minor # dark\r\n[Gm] G - - - - - - -\r\n", "fallback")
    assert (tune.title, str(tune.key), tune.model_composed) == ("Blues #2", "G minor", False)


@pytest.mark.parametrize(
    ("music", "reason"),
    [
        ("[F7] F G A", "line 2: bar 1 has 3 eighth notes and needs 8"),
        ("\n[F7] F G X", 'line 3: "X" is not a note'),
        ("[F7 F G", "line 2: a chord symbol needs a bracket on each side"),
        ("[Fwhat] F", 'line 2: "Fwhat" is not a chord symbol'),
        ("[F7] [C7] F", "line 2: .* follows another chord"),
        ("[F7] F - - - - - - - [C7]", "line 2: bar 1 ends with a chord symbol"),
        ("[F7] (F G A", r'line 2: "\(" must be followed'),
        ("[F7] B9", "line 2: .* out of range"),
        ("tempo: 200", 'line 2: "tempo" is not a field'),
        ("key: G", "line 2: the key is given twice"),
        ("time: fast", "line 2: .* not a time signature"),
        ("F - - - - - - -", "no chord symbols"),
        ("", "no bars"),
    ],
)
def test_a_slip_names_its_line_and_cause(music, reason):
    with pytest.raises(CorpusError, match=reason):
        read(music)


def test_a_slip_names_its_file(tmp_path):
    with pytest.raises(CorpusError, match=r'mine.txt: line 1: a line such as "key: Bb major" must come'):
        load_corpus(write(tmp_path, {"mine.txt": "[F7] F"}) / "mine.txt")


def test_the_example_in_the_docs_is_a_corpus(tmp_path):
    page = (CHECKOUT / "docs" / "jazz-corpus.md").read_text(encoding="utf-8")
    example = re.search(r"```text\n(title:.*?)```", page, re.DOTALL)[1]
    assert len(load_corpus(write(tmp_path, {"example.solo": example})).tasks) == 1
