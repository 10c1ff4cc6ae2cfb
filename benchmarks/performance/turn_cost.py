"""CPU for a model's turn in `bench`, beside Inspect AI's and litellm's on the same prompts."""

import json
import random
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from agents.built_in import built_in_player
from benchmarks.performance.contest import Contender, cpu_seconds_a_unit
from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import MIDDLEHAM, python
from benchmarks.performance.stub import stub_model
from middleham.connection import Reply
from middleham.records import Record, read_record
from scoring.recording import Recording
from world.contract import Move
from world.registry import rule_set
from world.sources import Sources

AT_ONCE, CALLS = 50, 50_000
# Each has its options, and the seeds that make about ten episodes.
GAMES = {"classic": ((), 5), "intrigue": ((), 2), "market": ((), 2), "inquest": (("--level", 3), 10)}


def measure(scratch: Path) -> Iterator[Figure]:
    for name in GAMES:
        (scratch / name).mkdir()
        yield from _measure(name, scratch / name)


def _measure(name: str, scratch: Path) -> Iterator[Figure]:
    options, few = GAMES[name]
    bench = (*MIDDLEHAM, "bench", "--suite", name, *options, "--repeats", 1, "--concurrency", AT_ONCE)
    with ExitStack() as stack:
        sampled, *stubs = (stack.enter_context(stub_model()) for _ in range(4))
        python(*bench, "--seeds", few, "--out", scratch / "sample", *sampled.options)
        (prompts := scratch / "prompts.json").write_text(json.dumps(sampled.prompts()))
        records = [read_record(path) for path in (scratch / "sample" / "episodes").iterdir()]
        calls = sampled.calls()
        turns, seeds = round(calls / len(records)), few * CALLS // calls
        programs = [(*bench, "--seeds", seeds, "--out", scratch / "run", *stubs[0].options)] + [
            ("-m", f"benchmarks.performance.peers.{peer}", stub.url, prompts, CALLS // turns, AT_ONCE, turns)
            for peer, stub in zip(("litellm_alone", "inspect_turns"), stubs[1:], strict=True)
        ]
        contenders = [Contender(program, stub.calls) for program, stub in zip(programs, stubs, strict=True)]
        whole, alone, inspect = (1000 * cost for cost in cpu_seconds_a_unit(contenders, 500, seconds_each=15))
    dealing, house = (1000 * sum(costs) / calls for costs in zip(*map(_apart, records), strict=True))
    yield Figure(f"{name}, with {turns} calls an episode: bench, a turn", whole, "ms")
    yield Figure("  of that, dealing", dealing, "ms")
    yield Figure("  of that, the house players", house, "ms")
    yield Figure("  of that, litellm's call", alone, "ms")
    yield Figure("  all but that call", whole - alone, "ms", at_most=1.5 if name == "classic" else None)
    yield Figure("  Inspect AI, a turn", inspect, "ms")
    yield Figure("  against Inspect AI, in all", whole / inspect, "times")
    yield Figure("  without dealing and the house", (whole - dealing - house) / inspect, "times", at_most=0.6)


def _apart(record: Record) -> tuple[float, float]:
    """The CPU seconds of dealing the record's episode, and of its house players' choosing their lines."""
    rules, sources = rule_set(record.header["rules"]), Sources()
    options = {key: record.header[key] for key in ("objective", "seed", "level") if key in record.header}
    # The first deal also loads the game's content.
    for _ in range(2):
        started = time.process_time()
        recording = Recording.of(rules, rules.deal(options, sources, random.Random(0)))
        dealing = time.process_time() - started
    seats = [seat for seat, own in record.by_seat().items() if own.by_house]
    house = {seat: built_in_player(rules, "house", options["objective"], seat) for seat in seats}
    thinking = 0.0
    for (seat, _), entry in record.moves().items() if house else ():
        if seat in house:
            text = recording.rounds[-1].texts[seat] if recording.rounds else recording.game.opening(seat)
            started = time.process_time()
            house[seat].move(Reply(text, {}))
            thinking += time.process_time() - started
        recording.move(seat, Move(entry["action"]))
    return dealing, thinking
