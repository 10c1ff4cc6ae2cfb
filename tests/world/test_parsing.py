import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from middleham.actions import CLASSIC_VERBS, LEAD_WORDS, Action
from world.classic.loading import middleham
from world.classic.parsing import parse_line


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("N", Action("go", "n")),
        ("go north now", Action("go", "north")),
        ("pick up the Old  Map", Action("take", "old map")),
        ("look around", Action("look")),
        ("talk to captain Good day.", Action("talk", "captain", message="Good day.")),
        ("talk Captain Ser Alarik good day", Action("talk", "captain ser alarik", message="good day")),
        ("talk to the captain, good day", Action("talk", "captain", message="good day")),
        ("talk bran the road is bad", Action("talk", "bran", message="the road is bad")),
        ("talk bran a question", Action("talk", "bran", message="a question")),
        ('ask bran the merchant "Why?"', Action("talk", "bran the merchant", message="Why?")),
        ('talk old man "Hello"', Action("talk", "old man", message="Hello")),
        ('talk bran they call you "Honest"', Action("talk", "bran", message='they call you "Honest"')),
        ('talk bran "Say "please" first"', Action("talk", "bran", message='Say "please" first')),
        ("talk bran “Curly”", Action("talk", "bran", message="Curly")),
        ("talk bran it's Bran's", Action("talk", "bran", message="it's Bran's")),
        ('talk bran "unclosed', Action("talk", "bran", message='"unclosed')),
        ("give signet ring to captain ser alarik", Action("give", "signet ring", "captain ser alarik")),
        ("give signet ring captain", Action("give", "signet ring", "captain")),
        ("offer signet_ring the captain", Action("give", "signet_ring", "captain")),
        ('give "signet" "captain ser alarik"', Action("give", "signet", "captain ser alarik")),
        ('give old map "hale the keeper"', Action("give", "old map", "hale the keeper")),
        ("give map", Action("give", "map")),
        ("Dance wildly", Action("dance")),
    ],
)
def test_lines_as_people_type_them(line, action):
    assert parse_line(middleham(), line) == action


TEXT = (
    st.text() | st.text("\"\\ to“”'\n,") | st.sampled_from([*sorted(LEAD_WORDS), "captain", "bran the", "n"])
)


@given(st.sampled_from(CLASSIC_VERBS), st.lists(TEXT, max_size=3), TEXT)
@example("talk", ["captain"], 'a" "b')
@example("give", ["", "to"], "")
def test_every_published_action_has_an_exact_typed_form(command, args, message):
    action = Action.from_protocol(command, args, message)
    assert len(action.line().splitlines()) == 1
    assert parse_line(middleham(), action.line()) == action


@given(st.sampled_from([*CLASSIC_VERBS, "x"]), TEXT, TEXT)
def test_any_line_is_some_action(verb, first, second):
    assert parse_line(middleham(), f"{verb} {first} {second}").verb in CLASSIC_VERBS
