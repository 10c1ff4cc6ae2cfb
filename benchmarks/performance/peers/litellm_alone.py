"""Makes a run's calls with no game, journal or record: `URL PROMPTS.json EPISODES AT_ONCE TURNS`."""

import asyncio
import json
import sys
from itertools import cycle, islice
from pathlib import Path

from agents.model_settings import ModelSettings
from agents.models import Model, close_connections, set_up_requests_in_this_loop
from server.gc_tuning import collect_seldom, keep_what_is_loaded


async def main(url: str, path: str, episodes: str, at_once: str, calls: str) -> None:
    # It is stopped in the middle of its calls while the next contender starts.
    model = Model(ModelSettings(model="openai/stub", api_base=url, timeout=600), "player")
    # As in `bench`, or its own share of a turn would seem smaller than it is.
    collect_seldom()
    keep_what_is_loaded()
    set_up_requests_in_this_loop()
    prompts = islice(cycle(json.loads(Path(path).read_text())), int(episodes) * int(calls))

    async def call() -> None:
        for messages in prompts:
            await model._request(messages)

    await asyncio.gather(*(call() for _ in range(int(at_once))))
    await close_connections()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
