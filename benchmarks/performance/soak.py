"""10,000 episodes and 1,000 reconnects on one public server. What it holds afterwards must not have grown."""

import asyncio
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from agents.classic.scripted import RandomAgent
from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import megabytes, public_server
from middleham.connection import Connection
from middleham.wire import Address
from tests.support.processes import Served

ROUNDS, PLAYERS, EPISODES_A_VISIT = 50, 20, 10
WARM_ROUNDS = 10
_LONGEST_CLOSE = 12


def measure(scratch: Path) -> Iterator[Figure]:
    """Growth is counted from a fifth of the way in, once the caches have filled."""
    with public_server(scratch) as served:
        asyncio.run(_rounds(served.address, range(WARM_ROUNDS)))
        before = _held(served)
        asyncio.run(_rounds(served.address, range(WARM_ROUNDS, ROUNDS)))
        after = _held(served)
        yield Figure("records written", len(list(served.data.glob("records/*.jsonl"))), "", at_least=10_000)
    for name, slack in (("memory, MB", 0.02), ("descriptors", 0), ("database rows", 0)):
        yield Figure(f"{name}, after {WARM_ROUNDS / ROUNDS:.0%}", before[name], "")
        yield Figure(f"{name}, at the end", after[name], "", at_most=round(before[name] * (1 + slack)))


async def _rounds(address: Address, numbers: range) -> None:
    for number in numbers:
        await asyncio.gather(*(_visit(address, f"{number} {player}") for player in range(PLAYERS)))


async def _visit(address: Address, seed: str) -> None:
    """A guest plays each episode to its end, and then drops the connection without a word."""
    async with await Connection.open(address) as player:
        for line in ("guest", "north", "say Good day.", "west", "talk hale What news?"):
            assert not (reply := await player.send(line)).error, reply.text
        for episode in range(EPISODES_A_VISIT):
            rules = "intrigue" if episode == 0 else "classic"
            reply = await player.send(f"episode start gain_watch_trust rules={rules}")
            agent = RandomAgent(str(episode), seed)
            while "record" not in reply.state:
                assert not reply.error, reply.text
                reply = await player.send(agent.move(reply))


def _held(served: Served) -> dict[str, float]:
    time.sleep(_LONGEST_CLOSE)
    (path,) = served.data.glob("*.db")
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as database:
        tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        rows = sum(database.execute(f'SELECT count(*) FROM "{name}"').fetchone()[0] for (name,) in tables)
    descriptors = sum(process.num_fds() for process in served.children)
    return {"memory, MB": megabytes(served.children), "descriptors": descriptors, "database rows": rows}
