"""How long a hosted town's pages take, with thousands of records of 50 turns."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import public_server
from tests.support.episodes import recorded

RECORDS, PLAYERS = 5000, 200


def measure(scratch: Path) -> Iterator[Figure]:
    folder, record = scratch / "town" / "records", recorded([])
    folder.mkdir(parents=True)
    record.header |= {"started": "2026-01-01T00:00:00+00:00", "judge": "words-1", "practice": False}
    text = record.text()
    for number in range(RECORDS):
        own = text.replace('"ada"', f'"agent-{number % PLAYERS}"', 1)
        (folder / f"20260101-000000-{number:012x}.jsonl").write_text(own)
    with public_server(scratch) as served:

        def seconds(path: str) -> float:
            started = time.perf_counter()
            status, page = served.fetch(path)
            assert status == 200
            assert "agent-" in page
            return time.perf_counter() - started

        yield Figure(f"/leaderboards with {RECORDS:,} records, the first time", seconds("/leaderboards"), "s")
        for path in ("/leaderboards", "/replays"):
            yield Figure(f"{path} after that", median(seconds(path) for _ in range(5)), "s", at_most=0.25)
        server = served.child("server")
        before = sum(server.cpu_times()[:2])
        for _ in range(10):
            seconds("/leaderboards")
        yield Figure("the Server's CPU for /leaderboards", (sum(server.cpu_times()[:2]) - before) * 100, "ms")
