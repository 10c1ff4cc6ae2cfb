"""Has Inspect AI make an episode's calls for each sample: `URL PROMPTS.json SAMPLES AT_ONCE TURNS`."""

import json
import sys
import tempfile
from itertools import cycle, islice
from pathlib import Path

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser
from inspect_ai.solver import Generate, Solver, TaskState, solver


def main(url: str, path: str, samples: str, at_once: str, calls: str) -> None:
    prompts = cycle(json.loads(Path(path).read_text()))

    @solver
    def turns() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            for system, user in islice(prompts, int(calls)):
                state.messages = [
                    ChatMessageSystem(content=system["content"]),
                    ChatMessageUser(content=user["content"]),
                ]
                state = await generate(state)
            return state

        return solve

    with tempfile.TemporaryDirectory() as logs:
        (log,) = inspect_ai.eval(
            inspect_ai.Task([Sample("Play.") for _ in range(int(samples))], solver=turns()),
            model="openai/stub",
            model_base_url=url,
            model_args={"responses_api": False},
            max_connections=int(at_once),
            temperature=0.3,
            max_tokens=2048,
            display="none",
            log_dir=logs,
        )
    assert log.status == "success", log.error


if __name__ == "__main__":
    main(*sys.argv[1:])
