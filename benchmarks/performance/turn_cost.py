"""CPU for a model's turn in `bench`, beside Inspect AI's and litellm's on the same prompts.

Each runs at two sizes. The difference in CPU over the difference in calls leaves start-up out.
"""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.performance.figures import Figure
from benchmarks.performance.processes import Usage, python
from benchmarks.performance.runs import TURNS, bench
from benchmarks.performance.stub import stub_model

FEW, MANY, AT_ONCE = 20, 170, 20


def measure(scratch: Path) -> Iterator[Figure]:
    prompts = scratch / "prompts.json"
    with stub_model() as stub:

        def milliseconds_a_call(run: Callable[[int], Usage]) -> float:
            few, _, many, tally = run(FEW), stub.tally(), run(MANY), stub.tally()
            assert tally["calls"] == MANY * TURNS, tally["calls"]
            if not prompts.exists():
                prompts.write_text(json.dumps(tally["prompts"]))
            return (many.cpu_seconds - few.cpu_seconds) / ((MANY - FEW) * TURNS) * 1000

        def peer(name: str) -> float:
            module = f"benchmarks.performance.peers.{name}"
            return milliseconds_a_call(lambda size: python("-m", module, stub.url, prompts, size, AT_ONCE))

        model = ("--agent", "openai/stub", "--api-base", stub.url)
        # The first server on a machine also makes the empty database that later ones copy.
        bench(scratch, 10, AT_ONCE, "--agent", "blind")
        ours = milliseconds_a_call(lambda size: bench(scratch, size, AT_ONCE, *model)[0])
        yield Figure("bench, a turn", ours, "ms")
        yield Figure("litellm's call alone, made as bench makes it", alone := peer("litellm_alone"), "ms")
        yield Figure("Inspect AI, a turn", inspect := peer("inspect_turns"), "ms")
    yield Figure("bench against Inspect AI", ours / inspect, "times", at_most=1)
    yield Figure("bench less litellm's call", ours - alone, "ms", at_most=1.5)
