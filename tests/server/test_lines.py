from hypothesis import given
from hypothesis import strategies as st

from middleham.wire import MAX_LINE
from server.portal.lines import LineReader


def lines(*packets):
    reader = LineReader()
    return [line for packet in packets for line in reader.feed(packet)]


def test_every_line_end_ends_one_line():
    assert lines(b"a\r", b"\nb\nc\r\0d\re\r\n\r\n") == [("text", text) for text in [*"abcde", ""]]


def test_the_limit_counts_characters():
    assert lines(("é" * MAX_LINE + "\n").encode()) == [("text", "é" * MAX_LINE)]
    assert lines(b"a" * (MAX_LINE + 1), b"\nok\n") == [("refused", "too_long"), ("text", "ok")]


@given(st.text(st.characters(codec="utf-8", exclude_categories=["Cc"])), st.integers(0, 5))
def test_a_backspace_erases_one_whole_character(text, presses):
    assert lines(text.encode() + b"\b" * presses + b"\n") == [("text", text[: max(0, len(text) - presses)])]


def test_a_backspace_erases_one_stray_byte_and_revives_no_line_that_was_cut_short():
    assert lines(b"ab\xa9\x7f\n") == [("text", "ab")]
    assert lines(b"a" * 5 * MAX_LINE + b"\b" * (4 * MAX_LINE) + b"\n") == [("refused", "too_long")]


@given(st.lists(st.lists(st.sampled_from(b"a\r\n\0\xc3\xa9\b"), min_size=1, max_size=4).map(bytes)))
def test_it_does_not_matter_where_packets_are_cut(packets):
    assert lines(*packets) == lines(b"".join(packets))
