"""The run's line to one worker: a Dask task, with a queue each way through the scheduler."""

import asyncio
import json
import operator
import pkgutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from distributed import Client, Queue

from harness.cluster.run_bundle import difference
from middleham._cluster import BEAT_SECONDS, GATHER_SECONDS, SILENT_SECONDS, STOP_SECONDS
from middleham.errors import BadInput, MiddlehamError
from middleham.records import Entry, entry_line
from middleham.text import one_line, shorten
from server.launcher.processes import START_SECONDS

_ENTRY_POINT = "middleham._cluster:relay"
_FAREWELL_SECONDS = 3.0


class WorkerLost(MiddlehamError):
    """The worker or its server is gone, and its episodes can go on elsewhere."""


class Channel:
    """One episode's orders and reports."""

    def __init__(self, link: "Link", number: int) -> None:
        self.reports: asyncio.Queue[Entry | MiddlehamError] = asyncio.Queue()
        self._link = link
        self._number = number

    def order(self, kind: str, **fields: Any) -> None:
        self._link.send(entry_line({"kind": kind, "episode": self._number, **fields}).encode())

    async def report(self) -> Entry:
        """Raises `WorkerLost` only after every report that did arrive."""
        report = await self.reports.get()
        if isinstance(report, MiddlehamError):
            raise WorkerLost(str(report))
        if report["kind"] == "fault":
            raise MiddlehamError(f"on the worker {self._link.address}: {_line(report['cause'])}")
        return report


class Link:
    """`end` is why it is over: `WorkerLost`, or `BadInput` for a worker that is unfit for the run."""

    def __init__(self, client: Client, address: str, installation: dict[str, str], bundle: bytes) -> None:
        self.address = address
        self.ready = False
        self.end: MiddlehamError | None = None
        self.channels: dict[int, Channel] = {}
        self._client = client
        self._installation = installation
        self._parcel = bundle
        self._numbers = count()
        self._unsent: list[bytes] = []
        self._wake = asyncio.Event()
        self._reachable = True
        self._heard = False
        self._silence = 0.0
        self.running = asyncio.create_task(self._run())

    @contextmanager
    def channel(self) -> Iterator[Channel]:
        number = next(self._numbers)
        self.channels[number] = Channel(self, number)
        try:
            yield self.channels[number]
        finally:
            del self.channels[number]

    def send(self, data: bytes) -> None:
        self._unsent.append(data)
        self._wake.set()

    def lose(self, cause: str, reachable: bool = True) -> None:
        self._reachable &= reachable
        self._finish(WorkerLost(f"the worker {self.address} {_line(cause)}"))

    def _refuse(self, cause: str) -> None:
        self._finish(BadInput(f"the worker {self.address} {_line(cause)}"))

    def _finish(self, end: MiddlehamError) -> None:
        if self.end is None:
            self.end, self.ready = end, False
            for channel in self.channels.values():
                channel.reports.put_nowait(end)
            self._wake.set()

    async def _run(self) -> None:
        try:
            await self._converse()
        except Exception as error:
            self.lose(f"can't be reached through the scheduler ({type(error).__name__}: {error})")

    async def _converse(self) -> None:
        name = f"middleham-{uuid.uuid4().hex}"
        queues = [await Queue(f"{name}-{way}", self._client) for way in ("orders", "reports")]
        orders, reports = queues
        here = {"workers": [self.address], "pure": False}
        # Named and not pickled, so that the scheduler needs no Middleham, and a worker without it says so.
        relay = self._client.submit(pkgutil.resolve_name, _ENTRY_POINT, **here)
        task = self._client.submit(operator.call, relay, orders.name, reports.name, key=name, **here)
        watching = asyncio.create_task(self._watch(task))
        helpers = [watching, asyncio.create_task(self._listen(reports)), asyncio.create_task(self._beat())]
        try:
            while not self.end:
                await self._wake.wait()
                await asyncio.sleep(GATHER_SECONDS)
                self._wake.clear()
                data, self._unsent = b"".join(self._unsent), []
                if not self.end:
                    await orders.put(data)
            async with asyncio.timeout(_FAREWELL_SECONDS):
                for queue in queues:
                    await queue.put(None)
            # The worker's server is stopped before the run says that it is over.
            for _ in range(int(STOP_SECONDS * 10)):
                if self._reachable and self._heard:
                    await asyncio.wait([watching], timeout=0.1)
        finally:
            for helper in helpers:
                helper.cancel()
            for future in (task, relay):
                future.release()
            # Making a queue and awaiting it each count as a use.
            for queue in queues * 2:
                queue.close()

    async def _watch(self, task: Any) -> None:
        try:
            await task
        except ImportError as error:
            lacks = "has no Middleham" if error.name == "middleham" else f"has another Middleham ({error})"
            self._refuse(f"{lacks}: install this machine's version there, with the extra 'cluster'")
        except Exception as error:
            self.lose(f"broke off its task ({type(error).__name__}: {error})")

    async def _listen(self, reports: Queue) -> None:
        partial = bytearray()
        with suppress(Exception):
            while (data := await reports.get()) is not None:
                self._silence, self._heard = 0.0, True
                partial += data
                if b"\n" in data:
                    *lines, partial = partial.split(b"\n")
                    for line in lines:
                        self._receive(json.loads(line))
        self.lose("lost its Middleham process: see its log")

    def _receive(self, report: Entry) -> None:
        if self.end:
            return
        match report["kind"]:
            case "hello":
                if mismatch := difference(self._installation, report["installation"]):
                    self._refuse(mismatch)
                else:
                    self.send(self._parcel)
            case "ready":
                self.ready = True
            case "unfit":
                self._refuse(f"can't take part: {report['cause']}")
            case "lost":
                self.lose(f"failed: {report['cause']}")
            case _ if report.get("episode") in self.channels:
                self.channels[report["episode"]].reports.put_nowait(report)

    async def _beat(self) -> None:
        """Counts beats and not the clock, so that a laptop's sleep is nobody's silence."""
        while self._silence < (SILENT_SECONDS if self.ready else START_SECONDS):
            await asyncio.sleep(BEAT_SECONDS)
            self._silence += BEAT_SECONDS
            self.send(b"\n")
        self.lose(f"has been silent for {self._silence:g} s", reachable=False)


def _line(text: str) -> str:
    return shorten(one_line(text), 400)
