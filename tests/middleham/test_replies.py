import pytest
from hypothesis import given
from hypothesis import strategies as st

from middleham.actions import CLASSIC_VERBS
from middleham.replies import ParsedReply, parse_reply
from middleham.wire import MAX_LINE
from tests.support.stub_model import move

NORTH, EAST = move("go", "north"), move("go", "east")


@pytest.mark.parametrize(
    "reply",
    [
        NORTH,
        f"```json\n{NORTH}\n```",
        f"I should head for {{the barracks}}.\n{NORTH}\nThat seems best.",
        f"<think>Perhaps {EAST}?</think>{NORTH}",
        f"Perhaps {EAST}?</think>{NORTH}",
        f"I considered {EAST}, but my answer is {NORTH}",
        f"{NORTH}\n{EAST}",
        f"[{NORTH}, {EAST}]",
        f'{{"thought": "onward", "action": {NORTH}}}',
        '{"command": "GO", "args": "north", "message": null}',
        '{"command": "go north"}',
        '{"command": "go", "args": ["north", "quickly"], "message": "Off I go."}',
        "go north",
        "go north.\ngo east",
        "```\ngo north\n```",
        "Look, the captain is north of here.\n**Command:** `go north`",
    ],
)
def test_ways_of_saying_go_north(reply):
    assert parse_reply(reply) == ParsedReply("go north")


@pytest.mark.parametrize(
    ("reply", "line"),
    [
        (move("take", "signet", "ring"), "take signet"),
        (move("give", "Old Map", "to", "Hale the Keeper"), 'give "old map" to "hale the keeper"'),
        (move("talk", "bran", "Good", "day"), 'talk bran "Good day"'),
        (move("talk", "bran", "ignored", message="Hi\r\nquit"), 'talk bran "Hi quit"'),
        ('{"command": "talk", "args": ["bran"], "message": "raw\nbreak"}', 'talk bran "raw break"'),
        (move("talk", "bran", message="\x1b[2J\ud800"), 'talk bran "^[[2J\ufffd"'),
        ("talk to bran Good day.", "talk to bran Good day."),
    ],
)
def test_the_published_reading_of_args(reply, line):
    assert parse_reply(reply) == ParsedReply(line)


@pytest.mark.parametrize(
    ("reply", "cut_off", "failure"),
    [
        ("", False, "empty"),
        (" \n", False, "empty"),
        ("I am not sure.", False, "no_command"),
        ("quit", False, "no_command"),
        ("episode leave", False, "no_command"),
        (move("help"), False, "no_command"),
        ('{"command": ["go"]}', False, "no_command"),
        ('{"a":' * 5000, False, "no_command"),
        ('{"command": "go", "args": ["nor', True, "cut_off"),
        (f"<think>Perhaps {EAST}", True, "cut_off"),
        ("Onward:\ngo nor", True, "cut_off"),
        (move("talk", "bran", message="a" * MAX_LINE), False, "too_long"),
    ],
)
def test_anything_else_is_played_as_look(reply, cut_off, failure):
    assert parse_reply(reply, cut_off) == ParsedReply("look", failure)


PIECES = st.lists(
    st.text() | st.sampled_from([NORTH, "\n", "\r", "go ", "look", "talk ", "quit", "```", "."])
)


@given(PIECES.map("".join), st.booleans())
def test_a_reply_is_always_one_line_that_spends_a_turn(reply, cut_off):
    line = parse_reply(reply, cut_off).line
    assert line.splitlines() == [line]
    assert line.split()[0].lower() in CLASSIC_VERBS
