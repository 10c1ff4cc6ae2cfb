import pytest
from hypothesis import given
from hypothesis import strategies as st

from jazz import parse_answer
from world.jazz.replies import parse_jazz_reply

ANSWER = ((0, 4, 7), (2, 5, 10), (3, 7), (1, 6))


def played(reply, cut_off=False):
    parsed = parse_jazz_reply(reply, cut_off)
    assert parsed.line.splitlines() == [parsed.line]
    return parse_answer(parsed.line.removeprefix("play ")), parsed.failure


@pytest.mark.parametrize(
    "reply",
    [
        "play C E G | Bb D F | Eb G | F# C#",
        "C E G | Bb D F | Eb G | F# C#",
        "First I tried:\nplay C | C | C | C\nBetter:\n```\nplay C E G | B♭ D F | Eb G | Gb Db\n```\nEnjoy!",
        "<think>play C | C | C | C</think>**Final answer:** `play C E G | Bb D F | Eb G | F# C#`",
        '{"command": "play", "args": ["C E G", "Bb D F", "Eb G", "F# C#"]}',
        '{"command": "play", "args": [], "message": "C E G | Bb D F | Eb G | F# C#"}',
        '{"command": "play C E G | Bb D F | Eb G | F# C#"}',
        '```json\n{"predictions": [[0, 4, 7], [10, 2, 5], [3, 7], [6, 1]]}\n```',
        "[\n [0, 4, 7],\n [10, 2, 5],\n [3, 7],\n [6, 1]\n]",
        "Here goes.\n1. C7: C E G\n2. **Bb7**: Bb, D, F\n3. Eb G\n4) F# C#",
        "C E G\nBb D F\nEb G\nF# C#",
    ],
)
def test_ways_of_giving_four_chords(reply):
    assert played(reply) == (ANSWER, None)


@pytest.mark.parametrize(
    ("reply", "cut_off", "chords", "failure"),
    [
        ("", False, (), "empty"),
        ("Parker was a genius.", False, (), "no_command"),
        ("quit", False, (), "no_command"),
        ("play C | C | C | C | C", False, (), "no_command"),
        ("Let me see.\nplay C E G | Bb D F | Eb G | F", True, (), "cut_off"),
        ("play C E G | Bb D F", False, ANSWER[:2], "incomplete"),
    ],
)
def test_what_is_unusable_is_counted_and_played_as_rests(reply, cut_off, chords, failure):
    assert played(reply, cut_off) == ((*chords, *[()] * (4 - len(chords))), failure)


PIECES = st.lists(
    st.text(max_size=4) | st.sampled_from(["C ", "Bb", "|", "\n", "\x1c", "play ", "1. ", "[", "]", "7"])
)


@given(PIECES.map("".join))
def test_any_reply_plays_exactly_four_chords(reply):
    assert len(played(reply)[0]) == 4
