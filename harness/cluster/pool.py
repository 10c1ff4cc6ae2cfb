"""Keeps a link to each of a cluster's workers, as they come and go."""

import asyncio
import time
from collections import Counter
from collections.abc import Callable

from distributed import Client

from harness.bench import SERVER_RESTARTS
from harness.cluster.link import Link, WorkerLost
from harness.cluster.run_bundle import installation
from middleham.errors import BadInput, MiddlehamError

# How long a cluster may be empty: when the run begins, and once it is under way.
FIRST_WORKER_SECONDS = 10.0
NEXT_WORKER_SECONDS = 60.0
# Episodes stay where they start, so the first worker to be ready waits this long for the others.
STRAGGLER_SECONDS = 30.0
SCHEDULER_SECONDS = 60.0
_LOOK_SECONDS = 0.25
_TICK = 0.05


class Pool:
    def __init__(self, client: Client, name: str, bundle: bytes, say: Callable[[str], None]) -> None:
        self._client = client
        self._name = name
        self._parcel = bundle
        self._say = say
        self._installation = installation()
        self._links: dict[str, Link] = {}
        self._losses: Counter[str] = Counter()
        self._ever_had_workers = False

    def ready(self) -> list[Link]:
        return [link for link in self._links.values() if link.ready]

    async def assemble(self) -> None:
        """Returns when the workers are ready. `keep` must be running."""
        await self.least_busy()
        deadline = time.monotonic() + STRAGGLER_SECONDS
        while len(self.ready()) < len(self._links) and time.monotonic() < deadline:
            await asyncio.sleep(_TICK)

    async def least_busy(self) -> Link:
        while not (ready := self.ready()):
            await asyncio.sleep(_TICK)
        return min(ready, key=lambda link: len(link.channels))

    async def keep(self) -> MiddlehamError:
        """Goes on until the run can't, and gives the reason."""
        last_seen = time.monotonic()
        try:
            while True:
                workers = await self._workers()
                self._review(workers)
                if workers:
                    last_seen, self._ever_had_workers = time.monotonic(), True
                else:
                    self._check_patience(time.monotonic() - last_seen)
                await asyncio.sleep(_LOOK_SECONDS)
        except MiddlehamError as error:
            return error

    async def close(self) -> None:
        for link in self._links.values():
            link.lose("was dismissed")
        running = [link.running for link in self._links.values()]
        # A worker that is killed just now will never say that it has stopped.
        while running and (await asyncio.wait(running, timeout=_LOOK_SECONDS))[1]:
            try:
                self._note_departures(await self._workers(_LOOK_SECONDS * 10))
            except MiddlehamError:
                for task in running:
                    task.cancel()

    async def _workers(self, patience: float = SCHEDULER_SECONDS) -> list[str]:
        try:
            if self._client.status != "running":
                raise ConnectionError
            async with asyncio.timeout(patience):
                return list(await self._client.nthreads())
        except Exception:
            lost = MiddlehamError(f"{self._name} is lost")
            self._note_departures([])
            raise lost from None

    def _note_departures(self, workers: list[str]) -> None:
        for address in self._links.keys() - workers:
            self._links[address].lose("has left the cluster", reachable=False)

    def _review(self, workers: list[str]) -> None:
        self._note_departures(workers)
        for address, link in list(self._links.items()):
            if link.end and not isinstance(link.end, WorkerLost):
                raise link.end
            if link.running.done():
                del self._links[address]
                self._losses[address] += 1
                if self._losses[address] > SERVER_RESTARTS:
                    raise MiddlehamError(f"{link.end} ({self._losses[address]} times)")
                self._say(f"Going on, though {link.end}")
        for address in workers:
            if address not in self._links:
                self._links[address] = Link(self._client, address, self._installation, self._parcel)

    def _check_patience(self, empty_for: float) -> None:
        if self._ever_had_workers and empty_for > NEXT_WORKER_SECONDS:
            raise MiddlehamError(f"{self._name} has had no workers for {NEXT_WORKER_SECONDS:g} s")
        if not self._ever_had_workers and empty_for > FIRST_WORKER_SECONDS:
            raise BadInput(f"{self._name} has no workers: start one with `dask worker`")
