import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jazz import ANSWER_HELP, HORNS, AnswerError, parse_answer, spell_answer
from jazz.pitch import pitch_set

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
answers = st.lists(st.sets(st.integers(0, 11)).map(pitch_set), min_size=1, max_size=4).map(tuple)


@pytest.mark.parametrize(
    "text",
    [
        "Bb D F Ab",
        "bb,d,f,ab",
        "A# D F G#",
        "B♭ D F A♭\ufe0f",
        "Bb4 D5 F5 Ab5 Bb5",
        "10 2 5 8",
        "[2, 5, 8, 10]",
        "Bb-D-F-Ab",
        "Bb - D - F - Ab",
        "B flat, D natural, F, g-sharp.",
        '| "Cbb D E# Ab" |',
    ],
)
def test_ways_to_type_one_chord(text):
    assert parse_answer(text) == ((2, 5, 8, 10),)


@pytest.mark.parametrize(
    "text",
    [
        "C E|rest|b",
        "c e | - | B |",
        "0 4; R; 11",
        "C E\r\nnone\r\nB\r\n",
        "[[0, 4], [], [11]]",
        "C E |\nr |\nB",
    ],
)
def test_ways_to_type_several(text):
    assert parse_answer(text) == ((0, 4), (), (11,))


def test_horn_players_type_written_pitch():
    assert parse_answer("C E G", "Bb") == parse_answer("7 11 2", "Eb") == parse_answer("Bb D F")


def test_the_examples_in_the_help_parse():
    examples = [each for line in ANSWER_HELP.splitlines()[1:3] for each in line.strip().split("      ")]
    assert [len(parse_answer(each)) for each in examples] == [1, 1, 1, 1, 4]


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        (" , ", "Name some notes"),
        ("C | | E", "Chord 2 is blank"),
        ("C|D|E|F|G", "5 chords, and 4 are left"),
        ("0 4 12", '"12" is not a pitch class'),
        ("-1", "not a pitch class"),
        ("Bb 4", "names or numbers"),
        ("F7", "looks like a chord symbol"),
        ("C gm7", "looks like a chord symbol"),
        ("CEG", "Put spaces"),
        ("AB C", "Type Ab for the flat, or A B for both"),
        ("H", "H is B"),
        ("C rest", "A rest stands alone"),
        ("1. C E G", "Leave out labels"),
        ("1 3 #5", "degree of the chord"),
        ("C banana", '"banana" is not a note'),
        ("C " * 600, "too long"),
    ],
)
def test_a_slip_gets_a_hint(text, hint):
    with pytest.raises(AnswerError, match=hint):
        parse_answer(text)


def test_no_more_chords_than_remain():
    with pytest.raises(AnswerError, match="2 chords, and 1 is left"):
        parse_answer("C | D", remaining=1)


@seeded
@given(answer=answers, shift=st.integers(0, 11), horn=st.sampled_from(list(HORNS)))
def test_any_answer_reads_back_from_its_spelling_or_its_numbers(blues, answer, shift, horn):
    spelled = spell_answer(blues.transposed(shift), answer, horn)
    assert parse_answer(spelled, horn) == parse_answer(spelled.lower().replace(" ", ","), horn) == answer
    assert parse_answer(str([list(pcs) for pcs in answer])) == answer


@seeded
@given(st.text() | st.text("ABCGabg#♭0179²٣|,-. []\n\x1b:r"))
def test_any_text_gives_an_answer_or_a_printable_hint(text):
    try:
        answer, hint = parse_answer(text), ""
    except AnswerError as error:
        answer, hint = (), str(error)
    assert all(pcs == pitch_set(pcs) for pcs in answer)
    assert hint.isprintable()
    assert bool(answer) != bool(hint)
