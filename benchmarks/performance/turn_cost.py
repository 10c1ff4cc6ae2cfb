"""CPU for a model's turn in `bench`, beside Inspect AI's and litellm's on the same prompts."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks.performance.contest import Contender, cpu_seconds_a_unit
from benchmarks.performance.figures import Figure
from benchmarks.performance.runs import bench, bench_arguments
from benchmarks.performance.stub import stub_model

EPISODES, AT_ONCE = 1000, 50


def measure(scratch: Path) -> Iterator[Figure]:
    with ExitStack() as stack:
        sampled, *stubs = (stack.enter_context(stub_model()) for _ in range(4))
        bench(scratch, 10, AT_ONCE, *sampled.options)
        (prompts := scratch / "prompts.json").write_text(json.dumps(sampled.prompts()))
        programs = [bench_arguments(scratch / "run", EPISODES, AT_ONCE, *stubs[0].options)] + [
            ("-m", f"benchmarks.performance.peers.{name}", stub.url, prompts, EPISODES, AT_ONCE)
            for name, stub in zip(("litellm_alone", "inspect_turns"), stubs[1:], strict=True)
        ]
        contenders = [Contender(program, stub.calls) for program, stub in zip(programs, stubs, strict=True)]
        ours, alone, inspect = (1000 * cost for cost in cpu_seconds_a_unit(contenders, 500, seconds_each=40))
    yield Figure("bench, a turn", ours, "ms")
    yield Figure("litellm's call alone, made as bench makes it", alone, "ms")
    yield Figure("Inspect AI, a turn", inspect, "ms")
    yield Figure("bench against Inspect AI", ours / inspect, "times", at_most=1)
    yield Figure("bench less litellm's call", ours - alone, "ms", at_most=1.5)
