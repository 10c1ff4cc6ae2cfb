"""Makes a run's calls with no game, journal or record: `URL PROMPTS.json EPISODES AT_ONCE`."""

import asyncio
import json
import sys
from itertools import cycle, islice
from pathlib import Path

from agents.model_settings import ModelSettings
from agents.models import Model, close_connections
from benchmarks.performance.runs import TURNS


async def main(url: str, path: str, episodes: str, at_once: str) -> None:
    model = Model(ModelSettings(model="openai/stub", api_base=url), "player")
    prompts = islice(cycle(json.loads(Path(path).read_text())), int(episodes) * TURNS)

    async def call() -> None:
        for messages in prompts:
            await model._request(messages)

    await asyncio.gather(*(call() for _ in range(int(at_once))))
    await close_connections()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
