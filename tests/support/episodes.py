"""Episodes and records for tests."""

import asyncio
import json

from middleham.connection import Connection
from middleham.records import parse_record
from middleham.signals import Signal
from tests.shared_data import shared
from tests.support.solo import Solo

NEUTRAL = Signal("neutral", 0, False)


def published_runs():
    paths = sorted(shared("cruciblebench/runs").glob("*.json"))
    assert len(paths) == 9
    return [(path, json.loads(path.read_text())) for path in paths]


def recorded(lines, objective="gain_watch_trust", seed=1, signal=NEUTRAL):
    """The record of these lines, and then of `look` until the episode is over."""
    game, lines = Solo(rules="classic", objective=objective, seed=seed), iter(lines)
    while not game.over:
        game.type(next(lines, "look"), signal)
    return game.record()


async def play_lines(address, start, lines):
    """Types the lines into an episode, leaves it if they don't end it, and gives its record."""
    async with await Connection.open(address) as connection:
        reply = await connection.send(start)
        assert not reply.error, reply.text
        for line in (*lines, "episode leave"):
            reply = await connection.send(line)
            assert not reply.error, reply.text
            if "record" in reply.state:
                return parse_record(reply.state["record"], "sent")
    raise AssertionError("no record came")


def typed(address, start, lines):
    return asyncio.run(play_lines(address, start, lines))
