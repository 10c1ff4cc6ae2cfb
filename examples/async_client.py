"""Plays the start of the intrigue suite, all at once on one server: python async_client.py"""

import asyncio
import random

import middleham


async def wander(server: middleham.PrivateServer, case: middleham.Case) -> None:
    async with middleham.AsyncClient(server, name="wanderer", records="records") as game:
        seen = await game.reset(case)
        while not seen.done:
            seen = await game.step(f"go {random.choice(seen.state['episode']['room']['exits'])}")
        print(case.name, seen.outcome, seen.scores)


async def main(server: middleham.PrivateServer) -> None:
    async with middleham.AsyncClient(server) as game:
        cases = await game.suite("intrigue", seeds=1)
    await asyncio.gather(*(wander(server, case) for case in cases))


with middleham.PrivateServer() as private:
    asyncio.run(main(private))
