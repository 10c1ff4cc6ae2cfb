"""Plays a plan's unfinished episodes through a private server."""

import asyncio
import sys
from collections import deque
from functools import partial

from agents import word_judge
from agents.entrant import Caller, Entrant, is_model
from agents.playing import Playing
from harness.families import family_warnings
from harness.manifest import episode_name, resolve
from harness.meter import Halted, Meter
from harness.plan import AgentPlan, Plan
from harness.progress import Progress
from harness.run_folder import RunFolder, locked
from harness.scheduling import Job, Lane, run_lanes
from harness.suites import Suite, suite_for
from middleham.connection import Connection, Disconnected, Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.places import data_folder
from middleham.replies import ParsedReply
from middleham.setups import Case, start_line
from middleham.text import one_line
from server.launcher import RunningServer, private_server

EPISODES_AT_ONCE_FOR_EACH_AGENT = 8
SERVER_RESTARTS = 3


class _ServerLost(MiddlehamError):
    pass


class Bench:
    """Making one checks the plan against the run folder, and changes nothing."""

    def __init__(self, plan: Plan) -> None:
        if plan.judge and plan.judge.model == word_judge.NAME:
            plan = plan.model_copy(update={"judge": None})
        self.suite: Suite = suite_for(plan)
        agents = plan.agents or [AgentPlan(model=name) for name in self.suite.default_agents]
        concurrency = plan.concurrency or sum(
            agent.concurrency or EPISODES_AT_ONCE_FOR_EACH_AGENT for agent in agents
        )
        self.plan = plan.model_copy(update={"agents": agents, "concurrency": concurrency})
        self.folder = RunFolder((plan.out or data_folder() / "runs" / self.suite.default_folder).expanduser())
        self.meter = Meter(plan.budget)
        self._concurrency = concurrency
        self._errored: set[str] = set()
        resolve(self.plan, self.suite, self.folder)

    def models(self) -> list[AgentPlan]:
        return [agent for agent in self.plan.agents if is_model(agent.model, self.suite.rules)]

    def unfinished(self) -> dict[str, list[Case]]:
        """By agent. An episode that has just failed waits for the next resume."""
        settled = self.folder.finished() | self._errored
        return {
            agent.label: [case for case in self.suite.cases if episode_name(agent.label, case) not in settled]
            for agent in self.plan.agents
        }

    def run(self) -> int:
        """Gives the number of episodes that ended in an error. If it stopped early, `meter.halt` says why."""
        with locked(self.folder.path):
            # Read again under the lock: another process may have finished since the first check.
            manifest, stale_errors = resolve(self.plan, self.suite, self.folder)
            if any(self.unfinished().values()):
                self._prepare_models()
            for call in self.folder.paid_calls():
                self.meter.count(call)
            self.folder.begin(manifest)
            for prefix in stale_errors:
                self.folder.drop_errors(prefix)
            total = len(self.plan.agents) * len(self.suite.cases)
            with Progress(
                total, total - sum(map(len, self.unfinished().values())), self.meter
            ) as self._progress:
                self._play_through_server_deaths()
        return len(self._errored)

    def _prepare_models(self) -> None:
        callers = {agent.label: self.meter.caller(agent, "player") for agent in self.models()}
        self._entrants = {
            agent.label: Entrant(
                agent.model,
                self.suite.rules,
                callers.get(agent.label),
                agent.prompt,
                agent.history,
                agent.program(),
            )
            for agent in self.plan.agents
        }
        self._judge: Caller | None = None
        if self.plan.judge:
            self._judge = self.meter.caller(self.plan.judge, "judge")
            for warning in family_warnings(self.plan.judge.model, [agent.model for agent in self.models()]):
                print(one_line(warning), file=sys.stderr)

    def _play_through_server_deaths(self) -> None:
        for restarts_left in range(SERVER_RESTARTS, -1, -1):
            if not any(self.unfinished().values()):
                return
            with private_server(self.suite.corpus, self.suite.scenario) as server:
                self.meter.run(self._play_all(server), partial(self._watch, server))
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

    async def _play_all(self, server: RunningServer) -> None:
        lanes, unfinished = [], self.unfinished()
        for agent in self.plan.agents:
            jobs: deque[Job] = deque(
                partial(self._play, server, agent.label, case) for case in unfinished[agent.label]
            )
            lanes.append(Lane(jobs, agent.concurrency or self._concurrency))
        await run_lanes(lanes, self._concurrency, lambda: self.meter.halt is not None)

    async def _play(self, server: RunningServer, label: str, case: Case) -> None:
        """Nothing is raised, since that would cancel other episodes' calls while they are being paid for."""
        try:
            await self._play_and_keep(server, label, case)
        except Halted:
            pass
        except Disconnected as error:
            self.meter.stop(_ServerLost(str(error)))
        except MiddlehamError as error:
            self.meter.stop(error)
        except OSError as error:
            self.meter.stop(MiddlehamError(f"can't write to {self.folder.path}: {error.strerror}"))

    async def _play_and_keep(self, server: RunningServer, label: str, case: Case) -> None:
        name, entrant, progress = episode_name(label, case), self._entrants[label], self._progress
        journal, share = self.folder.journal(name), 0.0

        def advance(move: ParsedReply, reply: Reply) -> None:
            nonlocal share
            view = reply.state.get("episode", {})
            before, share = share, view.get("turns", 0) / view.get("max_turns", 1)
            progress.under_way += share - before

        try:
            async with await Connection.open(server.telnet) as connection:
                judge = self._judge.as_judge(journal) if self._judge else None
                await connection.hello(label, server.options.token, judge)
                agent = entrant.agent(
                    case.start["objective"], f"{case.start.get('seed')} {case.repeat}", journal
                )
                record = await Playing(connection, agent, journal, advance).play(start_line(case.start))
        finally:
            progress.under_way -= share
        if self.suite.scenario and record.header.get("content") not in (
            None,
            self.suite.conditions["content"],
        ):
            raise BadInput(f"{self.suite.scenario} was changed during the run: change it back to go on")
        record.header |= entrant.header_fields() | {"repeat": case.repeat}
        if record.end["outcome"] == "error":
            self._errored.add(name)
            progress.failed(name, record.end["error"])
        else:
            progress.done += 1
        # Saving waits for the disk. A thread that has begun it finishes, even if the run is stopping.
        await asyncio.shield(asyncio.to_thread(self.folder.keep, name, record))
