"""An input of each kind that has broken a parser under `benchmarks.fuzz`, cut down to its cause."""

import pytest

from agents.word_judge.sentences import split
from benchmarks.fuzz.targets import TARGETS, run
from middleham.errors import BadInput
from server.portal.lines import LineReader

TOML = {
    "nested too deeply": "seeds = " + "[" * 2000,
    "too many digits": "seeds = " + "9" * 5000,
    "too many parts": "[rooms" + ".je" * 33_000 + "]\nname = 1",
}
REFUSED = [
    *((target, text, cause) for target in ("plan", "scenario") for cause, text in TOML.items()),
    ("plan", '[[agents]]\nmodel = "a/b"\nprompt_file = "\\u0000"', "no file can have"),
    ("plan", 'corpus = "\\u0000"', "no file can have"),
    ("scenario", 'rooms = "\\u0000"', "rooms: there is no file"),
]


@pytest.mark.parametrize(("target", "text", "cause"), REFUSED, ids=lambda value: value[:20])
def test_it_is_refused_with_its_cause(target, text, cause):
    with pytest.raises(BadInput, match=cause):
        TARGETS[target].read(text.encode())


def test_a_contractions_ending_may_stand_alone():
    TARGETS["intrigue"].read("go north\nn\ntalk captain ser alarik “I c!n’t lie, sir.”\n".encode())
    assert split("", "I do n't lie") == split("", "I do not lie")


@pytest.mark.parametrize("target", TARGETS)
def test_the_fuzzer_starts_from_an_input_that_is_accepted(target):
    first, *others = TARGETS[target].seeds()
    TARGETS[target].read(first)
    for seed in others:
        run(target, seed)


def test_a_long_line_of_escaped_bytes_is_refused_and_the_next_is_read():
    reader = LineReader()
    assert not any(list(reader.feed(b"\xff")) for _ in range(50_000))
    assert list(reader.feed(b"\nlook\n")) == [("refused", "too_long"), ("text", "look")]
