"""The process that plays episodes for a Dask worker, on a private server of its own.

It reads orders and writes reports, a JSON object a line. It sends no request to a model until the run says
`go`, and the run says that only after it has journalled the episode's last call.
"""

import asyncio
import json
import os
import signal
import sys
import tempfile
from collections.abc import Callable, Coroutine
from contextlib import suppress
from contextvars import ContextVar
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from agents.calls import Call, RequestFailed, report_failed_call
from agents.entrant import Caller, Entrant
from agents.journal import Journal, request_hash
from agents.model_settings import ModelSettings
from agents.models import Model, close_connections, prompt_bytes
from harness.cluster.run_bundle import installation, unpack
from harness.run_players import RunPlayers
from harness.suites import PlannedEpisode
from middleham.connection import Disconnected, Reply
from middleham.driver import Agent
from middleham.errors import AgentFailed, BadInput, MiddlehamError
from middleham.keys import known_secrets, redacted
from middleham.observation import Observation
from middleham.prompts import Messages
from middleham.records import Entry, entry_line
from middleham.replies import ParsedReply
from middleham.setups import Case
from server.launcher.processes import RunningServer, private_server

_TICK = 0.1
_LONGEST_ORDER = 2**30


@dataclass
class _Episode:
    report: Callable[..., None]
    share: float = 0.0
    orders: asyncio.Queue[Entry] = field(default_factory=asyncio.Queue)


_episode: ContextVar[_Episode] = ContextVar("episode")


class _DistantProgram:
    """Stands in for an own agent, which runs beside the `bench` command."""

    async def move(self, reply: Reply) -> ParsedReply:
        episode = _episode.get()
        episode.report("move", reply=asdict(reply), share=episode.share)
        order = await episode.orders.get()
        if order["kind"] != "move":
            raise _given_up(order)
        return ParsedReply(**order["move"])

    async def dismiss(self, last: Observation | None) -> None:
        if last:
            _episode.get().report("over", last=asdict(last))


@dataclass(frozen=True)
class _DistantEntrant(Entrant):
    described: Entry = field(default_factory=dict)

    def agent(self, objective: str, seed: str, journal: Journal) -> Agent:
        return _DistantProgram()

    def header_fields(self) -> Entry:
        return {"agent": self.described}


class _Worker:
    def __init__(self, reports: BinaryIO, folder: Path) -> None:
        self._reports = reports
        self._folder = folder
        self._episodes: dict[int, _Episode] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._in_flight = 0
        self._server_lost: str | None = None
        self._dismissed = False

    def work(self) -> None:
        self.report("hello", installation=installation())
        for line in sys.stdin.buffer:
            if line.strip():
                break
        else:
            return
        (self._folder / "bundle").mkdir()
        plan, suite = unpack(bundle := json.loads(line), self._folder / "bundle")
        self._players = RunPlayers(plan, suite.rules, self._caller)
        for label, described in bundle["programs"].items():
            self._players.add(label, _DistantEntrant(label, suite.rules, described=described))
        with private_server(suite.sources.corpus, suite.sources.scenario, suite.sources.reading) as server:
            asyncio.run(self._serve(server))
            # From here on it is only clearing up, which nothing should cut short.
            signal.signal(signal.SIGTERM, signal.SIG_IGN)

    def report(self, kind: str, **fields: Any) -> None:
        with suppress(BrokenPipeError):
            self._reports.write(entry_line({"kind": kind, **fields}).encode())
            self._reports.flush()

    async def _serve(self, server: RunningServer) -> None:
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, self._dismiss)
        self._start(self._take_orders(server))
        self.report("ready")
        # The calls in flight are paid for, so they are reported even if the server is gone.
        while not (self._dismissed or (self._server_lost and not self._in_flight)):
            await asyncio.sleep(_TICK)
            try:
                server.check()
            except MiddlehamError as death:
                self._server_lost = str(death)
        if self._server_lost:
            self.report("lost", cause=self._server_lost)
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await close_connections()

    def _dismiss(self) -> None:
        self._dismissed = True

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _take_orders(self, server: RunningServer) -> None:
        orders = asyncio.StreamReader(_LONGEST_ORDER)
        await asyncio.get_running_loop().connect_read_pipe(
            partial(asyncio.StreamReaderProtocol, orders), sys.stdin
        )
        async for line in orders:
            # An order is cut short only if the Dask worker was killed.
            if not line.endswith(b"}\n"):
                self.report("beat")
            elif (order := json.loads(line))["kind"] == "play":
                self._start(self._play(server, order))
            else:
                self._episodes[order["episode"]].orders.put_nowait(order)
        self._dismiss()

    async def _play(self, server: RunningServer, order: Entry) -> None:
        number = order["episode"]
        episode = self._episodes[number] = _Episode(partial(self.report, episode=number))
        _episode.set(episode)
        path = self._folder / f"{number}.jsonl"
        try:
            path.write_text(order["journal"], encoding="utf-8")
            planned = PlannedEpisode(path.stem, Case(**order["case"]), order["agents"])
            record = await self._players.play(
                server, planned, Journal(path), partial(setattr, episode, "share")
            )
            episode.report("record", record=[record.header, record.turns, record.end])
        except Disconnected as error:
            self._server_lost = self._server_lost or str(error)
        except Exception as error:
            episode.report("fault", cause=_describe(error))
        finally:
            del self._episodes[number]
            path.unlink(missing_ok=True)

    def _caller(self, settings: ModelSettings, role: str) -> Caller:
        return Caller(settings, partial(self._ask, Model(settings, role).check_key()))

    async def _ask(self, model: Model, messages: Messages) -> Call:
        episode, attempts = _episode.get(), 0
        report = episode.report
        request, size = request_hash(messages), prompt_bytes(messages)
        report("ask", role=model.role, request=request, size=size, share=episode.share)
        while (order := await episode.orders.get())["kind"] == "go":
            if self._server_lost:
                continue
            attempts += 1
            self._in_flight += 1
            try:
                call = replace(await model.attempt(messages), attempts=attempts)
            except RequestFailed as failure:
                report("failure", failure=asdict(failure))
                report_failed_call(failure.billed)
            else:
                report("call", call=call.to_json())
                return call
            finally:
                self._in_flight -= 1
        raise _given_up(order)


def _given_up(order: Entry) -> AgentFailed:
    failure = AgentFailed(order["cause"])
    failure.fault = order["fault"]
    return failure


def _describe(error: Exception) -> str:
    cause = str(error) if isinstance(error, MiddlehamError) else f"{type(error).__name__}: {error}"
    return redacted(cause, known_secrets())


def main() -> None:
    # Whatever a library prints must not pass for a report.
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), tempfile.TemporaryDirectory(prefix="middleham-") as folder:
        worker = _Worker(reports, Path(folder))
        try:
            worker.work()
        except Exception as error:
            worker.report("unfit" if isinstance(error, BadInput) else "lost", cause=_describe(error))
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
    with suppress(BrokenPipeError):
        reports.close()
