"""Plays a plan's unfinished episodes through a private server."""

import asyncio
import sys
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from typing import Any

from agents import speech_judge, word_judge
from agents.entrant import is_model
from agents.journal import Journal
from harness.families import family_warnings
from harness.manifest import resolve
from harness.meter import Halted, Meter
from harness.plan import AgentPlan, Plan
from harness.progress import Progress
from harness.run_folder import RunFolder, locked
from harness.run_players import RunPlayers
from harness.run_reading import suite_and_folder
from harness.scheduling import Lane, run_lanes
from harness.suites import PlannedEpisode
from middleham.connection import Disconnected
from middleham.errors import BadInput, MiddlehamError
from middleham.overflow import overflowed
from middleham.records import Record
from middleham.text import one_line
from middleham.unusable import was_stopped
from server.gc_tuning import keep_what_is_loaded
from server.launcher.processes import RunningServer, private_server

EPISODES_AT_ONCE_FOR_EACH_AGENT = 8
SERVER_RESTARTS = 3

# Plays one episode, as `RunPlayers.play` does on a given server.
Play = Callable[[PlannedEpisode, Journal, Callable[[float], None]], Awaitable[Record]]


class _ServerLost(MiddlehamError):
    pass


class Bench:
    """Making one checks the plan against the run folder, and changes nothing.

    `errored` has the episodes that the next resume tries again. `stopped` has the cause for each agent
    whose replies were mostly unusable.
    """

    def __init__(self, plan: Plan) -> None:
        if plan.judge and plan.judge.model in (word_judge.NAME, speech_judge.NAME):
            plan = plan.model_copy(update={"judge": None})
        self.suite, self.folder = suite_and_folder(plan)
        agents = plan.agents or [AgentPlan(model=name) for name in self.suite.rules.default_players]
        concurrency = plan.concurrency or sum(
            agent.concurrency or EPISODES_AT_ONCE_FOR_EACH_AGENT for agent in agents
        )
        self.plan = plan.model_copy(update={"agents": agents, "concurrency": concurrency})
        self.episodes = self.suite.episodes([agent.label for agent in agents], plan.together)
        self.meter = Meter(plan.budget)
        self._concurrency = concurrency
        self.errored: set[str] = set()
        self.overflows = 0
        self.stopped: dict[str, str] = {}
        self._serving = ExitStack()
        self._early_server: RunningServer | None = None
        resolve(self.plan, self.suite, self.episodes, self.folder)

    def models(self) -> list[AgentPlan]:
        return [agent for agent in self.plan.agents if is_model(agent.model, self.suite.rules)]

    def unfinished(self) -> list[PlannedEpisode]:
        """An episode that has just failed, or whose agent was stopped, waits for the next resume."""
        settled = self.folder.finished() | self.errored
        return [one for one in self.episodes if one.name not in settled and not self._is_stopped(one)]

    def _is_stopped(self, episode: PlannedEpisode) -> bool:
        return not self.stopped.keys().isdisjoint(episode.agents.values())

    def run(self, on_the_same_budget: Sequence[RunFolder] = ()) -> int:
        """Gives the number of errors, forfeits among them. If it stopped early, `meter.halt` says why."""
        with locked(self.folder.path), self._serving:
            # Read again under the lock: another process may have finished since the first check.
            manifest, stale_errors = resolve(self.plan, self.suite, self.episodes, self.folder)
            if self.unfinished():
                self._start_early()
                self._prepare_models()
                self._warn_of_families()
                keep_what_is_loaded()
            for folder in (self.folder, *on_the_same_budget):
                for call in folder.paid_calls():
                    self.meter.count(call)
            self.folder.begin(manifest)
            for prefix in stale_errors:
                self.folder.drop_errors(prefix)
            total = len(self.episodes)
            self._progress = Progress(total, total - len(self.unfinished()), self.meter)
            self._play_unfinished()
        return self._progress.errors

    def check_models(self) -> None:
        """Finds a missing key or an unknown price, with no request."""
        if self.unfinished():
            self._prepare_models()

    def _start_early(self) -> None:
        """The server takes seconds to start, and so do litellm and the report's libraries to load."""

        def load() -> None:
            self.check_models()
            import_module("scoring.report.publish")

        self._early_server = self._start_server(meanwhile=load)

    def _start_server(self, **options: Any) -> RunningServer:
        sources = self.suite.sources
        starting = private_server(sources.corpus, sources.scenario, sources.reading, **options)
        return self._serving.enter_context(starting)

    def _prepare_models(self) -> None:
        self._players = RunPlayers(self.plan, self.suite.rules, self.meter.caller)

    def _warn_of_families(self) -> None:
        if self.plan.judge:
            for warning in family_warnings(self.plan.judge.model, [agent.model for agent in self.models()]):
                print(one_line(warning), file=sys.stderr)

    def _play_unfinished(self) -> None:
        with self._progress:
            self._play_through_server_deaths()

    def _play_through_server_deaths(self) -> None:
        for restarts_left in range(SERVER_RESTARTS, -1, -1):
            if not self.unfinished():
                return
            with self._serving:
                server, self._early_server = self._early_server or self._start_server(), None
                self.meter.run(
                    self._play_all(partial(self._players.play, server)), partial(self._watch, server)
                )
            if not (isinstance(self.meter.halt, _ServerLost) and restarts_left):
                return
            self._progress.say(f"Starting another server: {self.meter.halt}")
            self.meter.halt = None

    def _watch(self, server: RunningServer) -> None:
        self._progress.tick()
        try:
            server.check()
        except MiddlehamError as death:
            self.meter.stop(_ServerLost(str(death)))

    async def _play_all(self, play: Play) -> None:
        limits = {agent.label: agent.concurrency or self._concurrency for agent in self.plan.agents}
        lanes: dict[str | None, Lane] = {}
        for episode in self.unfinished():
            # Agents that share tables share one lane, as narrow as the narrowest of them.
            label = None if self.plan.together else next(iter(episode.agents.values()))
            lane = lanes.setdefault(label, Lane(deque(), limits[label] if label else min(limits.values())))
            lane.waiting.append(partial(self._play, play, episode))
        await run_lanes(list(lanes.values()), self._concurrency, lambda: self.meter.halt is not None)

    async def _play(self, play: Play, episode: PlannedEpisode) -> None:
        """Nothing is raised, since that would cancel other episodes' calls while they are being paid for."""
        if self._is_stopped(episode):
            return
        try:
            await self._play_and_keep(play, episode)
        except Halted:
            pass
        except Disconnected as error:
            self.meter.stop(_ServerLost(str(error)))
        except MiddlehamError as error:
            self.meter.stop(error)
        except OSError as error:
            self.meter.stop(MiddlehamError(f"can't write to {self.folder.path}: {error.strerror}"))

    async def _play_and_keep(self, play: Play, episode: PlannedEpisode) -> None:
        name, progress, share = episode.name, self._progress, 0.0

        def advance(new_share: float) -> None:
            nonlocal share
            progress.under_way += new_share - share
            share = new_share

        try:
            record = await play(episode, self.folder.journal(name), advance)
        finally:
            advance(0)
        if self.suite.split:
            record.header["split"] = self.suite.split
        scenario = self.suite.sources.scenario
        if scenario and record.header.get("content") not in (None, self.suite.conditions["content"]):
            raise BadInput(f"{scenario} was changed during the run: change it back to go on")
        if forfeits := record.forfeits():
            progress.failed(name, "; ".join(end["error"] for end in forfeits.values()), "Forfeit")
            for seat, end in forfeits.items():
                if was_stopped(end):
                    self.stopped[episode.agents[seat]] = end["error"]
        elif record.end["outcome"] == "error":
            self.errored.add(name)
            self.overflows += overflowed(record.end["error"])
            progress.failed(name, record.end["error"])
        else:
            progress.done += 1
        # Saving waits for the disk. A thread that has begun it finishes, even if the run is stopping.
        await asyncio.shield(asyncio.to_thread(self.folder.keep, name, record))
