"""Each parser as a function of bytes, with the inputs to start from. Only `BadInput` may come out of one."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from benchmarks.fuzz.inputs import CHECKOUT
from benchmarks.fuzz.music import FOURS, musicxml_files, notes, score_reader, typed_fours
from benchmarks.fuzz.stored_files import (
    PLAN,
    SUITES,
    fork,
    plan,
    record_files,
    replay,
    report,
    scenario,
    score_table,
    table_files,
)
from benchmarks.fuzz.typed_lines import (
    MARKET_MOVES,
    TOOL_CALLS,
    chat_replies,
    classic_commands,
    command_lines,
    exact_forms,
    exact_lines,
    free_lines,
    free_speech,
    inquest_games,
    inquest_moves,
    inquest_sentences,
    inquest_speech,
    intrigue_commands,
    logins,
    market_moves,
    model_replies,
    replies,
    telnet_stream,
)
from jazz.corpus import HOUSE_BOOK
from middleham import telnet
from middleham.errors import BadInput
from tests.support.logins import LOGINS, SPEECH


@dataclass(frozen=True)
class Target:
    read: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]


TARGETS = {
    "fork": Target(fork, record_files),
    "chat": Target(chat_replies, lambda: [json.dumps(message).encode() for message in TOOL_CALLS]),
    "fours": Target(typed_fours, lambda: FOURS),
    "classic": Target(classic_commands, command_lines),
    "intrigue": Target(intrigue_commands, command_lines),
    "speech": Target(exact_forms, exact_lines),
    "inquest-speech": Target(inquest_speech, inquest_sentences),
    "free-speech": Target(free_speech, free_lines),
    "inquest": Target(inquest_moves, inquest_games),
    "market": Target(market_moves, lambda: [MARKET_MOVES, MARKET_MOVES * 3]),
    "logins": Target(logins, lambda: [line.encode() for line in (*LOGINS, *SPEECH)]),
    "telnet": Target(
        telnet_stream,
        lambda: [
            b"\xff\xfd\xc9look\r\n" + telnet.gmcp("A.B", '{"a": [1]}') + b"\xff\xff\r\0n\n",
            b"x\xff\xf8caf\xc3\xa9\x7fe\b\xff\xf7\n\xff\xf6\xff\xfd\x01\xff\xf6\xff\xfe\x01\xff\xfd\x46",
            b"\xff\xfb\x18\xff\xfa\x18\0xterm\xff\xf0\xff\xfa\x18\0MTTS 65\xff\xf0\xff\xfc\x18\xff\xfb\x1f",
        ],
    ),
    "replies": Target(replies, model_replies),
    "notes": Target(notes, lambda: [b"C E G | d f# Ab4 | 0 4 7 10 | rest", "C♯, E♭; Cm7 / {0,4,7}".encode()]),
    "solo": Target(
        score_reader("a.solo"), lambda: [path.read_bytes() for path in sorted(HOUSE_BOOK.iterdir())[:4]]
    ),
    "musicxml": Target(score_reader("a.xml"), musicxml_files),
    "replay": Target(replay, record_files),
    "report": Target(report, record_files),
    "scenario": Target(scenario, lambda: [(CHECKOUT / "examples/lighthouse/scenario.toml").read_bytes()]),
    "plan": Target(
        plan, lambda: [PLAN, SUITES, b'scenario = "none"\nseeds = 2\nagents = ["blind"]\ncorpus = "x"']
    ),
    "table": Target(score_table, table_files),
}


def run(target: str, data: bytes) -> None:
    with suppress(BadInput):
        TARGETS[target].read(data)
