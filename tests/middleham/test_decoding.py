import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from middleham.decoding import WINDOWS, decode
from middleham.errors import BadInput

TEXT = st.text("abc ,\néëüøß“”–€…Ã©♭♯Δ明Зя🎷\u200b").map("model,seed\n{}".format)


@given(TEXT, st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.sampled_from([[], [WINDOWS]]))
def test_unicode_is_never_taken_for_anything_else(text, encoding, code_pages):
    assert decode(text.encode(encoding), code_pages) == text


@given(TEXT)
def test_what_is_not_utf8_is_read_in_the_code_page(text):
    data = text.encode(WINDOWS, "ignore")
    assume(data.decode(errors="ignore").encode() != data)
    assert decode(data, [WINDOWS]) == data.decode(WINDOWS)


def test_an_accent_far_down_a_file_counts():
    text = "a,1\n" * 100_000 + "zoë,2\n"
    assert decode(text.encode(WINDOWS), [WINDOWS]) == decode(text.encode(), [WINDOWS]) == text


@pytest.mark.parametrize(
    ("data", "code_pages", "cause"),
    [
        (b"a\nzo\xeb\n", [], "line 2 is not UTF-8 text"),
        ("Ċ\nb\n".encode("utf-16") + b"c", [], "line 3 is not UTF-16 text"),
        (b"a\nb\x81\n", [WINDOWS], "line 2 is not UTF-8 text"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), [WINDOWS], "it is not text"),
    ],
)
def test_what_cannot_be_read_is_named(data, code_pages, cause):
    with pytest.raises(BadInput, match=cause):
        decode(data, code_pages)
