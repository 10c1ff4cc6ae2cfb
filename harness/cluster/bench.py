"""A run whose episodes are played by a cluster's workers.

The folder, the budget, the retries and the rate limits stay in this process, so a run's promises are kept by
the same code as without a cluster.
"""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import asdict
from functools import partial

from distributed import Client

from agents.calls import Call, RequestFailed, report_failed_call
from agents.journal import Journal
from agents.models import Model
from agents.program_agent import ProgramAgent
from harness.bench import Bench
from harness.cluster.link import Channel, WorkerLost
from harness.cluster.local import local_cluster, silence_dask
from harness.cluster.pool import Pool
from harness.cluster.run_bundle import pack
from harness.plan import Plan
from harness.suites import PlannedEpisode
from middleham.connection import Reply
from middleham.errors import AgentFailed, BadInput, MiddlehamError
from middleham.observation import Observation
from middleham.records import Record, entry_line
from middleham.text import one_line, shorten

CONNECT_SECONDS = 5.0
# An episode that outlives this many workers may be what kills them.
MOST_MOVES = 8
_ADDRESS = re.compile(
    r"((tcp|tls)://)?(?!0\.0\.0\.0:)([\w.-]+|\[[\da-fA-F:]+\]):(?P<port>\d{1,5})/?", re.ASCII
)


class ClusterBench(Bench):
    """`cluster` is a scheduler's address, or the number of workers to start on this machine."""

    def __init__(self, plan: Plan, cluster: str | int) -> None:
        if isinstance(cluster, str):
            address = _ADDRESS.fullmatch(cluster)
            if not (address and 0 < int(address["port"]) < 2**16):
                raise BadInput(
                    f"'{shorten(one_line(cluster), 80)}' is no scheduler's address: write tcp://HOST:PORT "
                    "or tls://HOST:PORT"
                )
            cluster = cluster.removesuffix("/")
        if plan.together:
            raise BadInput("a cluster can't seat agents together: leave out --workers and --scheduler")
        super().__init__(plan)
        self._cluster = cluster
        self._under_way = False

    def _start_early(self) -> None:
        """Each worker has a server of its own."""

    def _prepare_models(self) -> None:
        self._gates = {agent.label: self.meter.gate(agent, "player") for agent in self.models()}
        self._judge = self.plan.judge and self.meter.gate(self.plan.judge, "judge")
        self._programs = {agent.label: agent.program() for agent in self.plan.agents}

    def _play_unfinished(self) -> None:
        if not self.unfinished():
            return super()._play_unfinished()
        silence_dask()
        return self.meter.run(self._play_on_cluster(), self._tick)

    def _tick(self) -> None:
        if self._under_way:
            self._progress.tick()

    async def _play_on_cluster(self) -> None:
        bundle = entry_line(pack(self.plan, self.suite)).encode()
        async with _cleared_up_in_full() as stack:
            client, name = await self._connect(stack)
            pool = Pool(client, name, bundle, self._progress.say)
            stack.push_async_callback(pool.close)
            keeping = asyncio.create_task(pool.keep())
            stack.callback(keeping.cancel)
            assembling = asyncio.create_task(pool.assemble())
            stack.callback(assembling.cancel)
            await asyncio.wait([keeping, assembling], return_when=asyncio.FIRST_COMPLETED)
            if keeping.done():
                raise keeping.result()
            keeping.add_done_callback(
                lambda _: None if keeping.cancelled() else self.meter.stop(keeping.result())
            )
            workers = len(pool.ready())
            self._progress.say(f"Playing on {workers} worker{'s' * (workers != 1)}.")
            with self._progress:
                self._under_way = True
                stack.callback(setattr, self, "_under_way", False)
                await self._play_all(partial(self._play_anywhere, pool))

    async def _connect(self, stack: AsyncExitStack) -> tuple[Client, str]:
        if isinstance(self._cluster, int):
            address, security = await stack.enter_async_context(local_cluster(self._cluster))
            name = "this machine's cluster"
        else:
            address, security, name = self._cluster, None, f"the scheduler at {self._cluster}"
        try:
            client = Client(
                address, security=security, timeout=CONNECT_SECONDS, asynchronous=True, set_as_default=False
            )
            stack.push_async_callback(client.close)
            await client
        except Exception as error:
            cause = error.__cause__ or error
            raise MiddlehamError(f"can't reach {name}: {shorten(one_line(str(cause)), 200)}") from None
        return client, name

    async def _play_anywhere(
        self, pool: Pool, episode: PlannedEpisode, journal: Journal, advance: Callable[[float], None]
    ) -> Record:
        for _ in range(MOST_MOVES):
            with (await pool.least_busy()).channel() as channel, suppress(WorkerLost):
                return await self._conduct(channel, episode, journal, advance)
        raise MiddlehamError(f"{MOST_MOVES} workers were lost in turn while playing {episode.name}")

    async def _conduct(
        self, channel: Channel, episode: PlannedEpisode, journal: Journal, advance: Callable[[float], None]
    ) -> Record:
        """The worker replays the journal by itself, and asks leave for each call after that."""
        saved = journal.path.read_text("ascii", errors="replace") if journal.path.exists() else ""
        (label,) = episode.agents.values()
        channel.order("play", agents=episode.agents, case=asdict(episode.case), journal=saved)
        program, last = self._programs[label], None
        own = ProgramAgent(program) if program else None
        try:
            while (report := await channel.report())["kind"] != "record":
                if report["kind"] == "over":
                    last = Observation(**report["last"])
                    continue
                advance(report["share"])
                try:
                    if own and report["kind"] == "move":
                        channel.order("move", move=asdict(await own.move(Reply(**report["reply"]))))
                    else:
                        gate = (
                            self._judge if self._judge and report["role"] == "judge" else self._gates[label]
                        )
                        attempt = partial(_attempt, channel, gate.model, report["size"])
                        await journal.write_down(report["request"], partial(gate.call, attempt))
                except AgentFailed as failure:
                    channel.order("give up", cause=str(failure), fault=failure.fault)
        finally:
            if own:
                await own.dismiss(last)
        return Record(*report["record"])


async def _attempt(channel: Channel, model: Model, size: int) -> Call:
    """Has the worker send the request, of `size` bytes, that it asked leave for."""
    started = time.monotonic()
    channel.order("go")
    try:
        report = await channel.report()
    except (WorkerLost, asyncio.CancelledError) as loss:
        report_failed_call(model.lost_call(size, str(loss) or "interrupted", started))
        raise
    if report["kind"] == "failure":
        raise RequestFailed.from_json(report["failure"])
    return Call(**report["call"])


@asynccontextmanager
async def _cleared_up_in_full() -> AsyncIterator[AsyncExitStack]:
    """The meter cancels a halted run, which may by then be stopping its workers."""
    stack = AsyncExitStack()
    try:
        yield stack
    finally:
        clearing = asyncio.create_task(stack.aclose())
        with suppress(asyncio.CancelledError):
            await asyncio.shield(clearing)
        await clearing
