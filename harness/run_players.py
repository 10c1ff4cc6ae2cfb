"""A plan's agents and judge, ready to play. It is the same in one process and on a cluster's worker."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import AsyncExitStack

from agents.entrant import Caller, Entrant, is_model
from agents.journal import Journal
from agents.model_settings import ModelSettings
from harness.plan import Plan
from harness.suites import PlannedEpisode
from middleham.channels import open_channel
from middleham.connection import Reply
from middleham.driver import Agent, Dismissable, Driver
from middleham.errors import AgentFailed, BadInput, Forfeit, MiddlehamError
from middleham.observation import Observation
from middleham.records import Record, Seat
from middleham.replies import ParsedReply
from middleham.setups import Case, start_line, table_line
from middleham.wire import WAIT_LINE
from server.launcher.processes import RunningServer
from world.contract import RuleSet


class RunPlayers:
    """`caller` takes a model's settings and its role."""

    def __init__(self, plan: Plan, rules: RuleSet, caller: Callable[[ModelSettings, str], Caller]) -> None:
        self._entrants = {
            agent.label: agent.entrant(
                rules, caller(agent, "player") if is_model(agent.model, rules) else None
            )
            for agent in plan.agents
        }
        self._judge = caller(plan.judge, "judge") if plan.judge else None

    def add(self, label: str, entrant: Entrant) -> None:
        self._entrants[label] = entrant

    async def play(
        self,
        server: RunningServer,
        episode: PlannedEpisode,
        journal: Journal,
        advance: Callable[[float], None],
    ) -> Record:
        """`advance` is told the share of its turns that the episode has used."""
        (_, case, agents), token = episode, server.options.token
        assert token, "a run has a private server"

        def show(move: ParsedReply, reply: Reply) -> None:
            view = reply.state.get("episode", {})
            advance(view.get("turns", 0) / view.get("max_turns", 1))

        drivers = {}
        async with AsyncExitStack() as connections:
            for seat, label in agents.items():
                calls = journal.of_seat(seat) if len(agents) > 1 else journal
                connection = await connections.enter_async_context(await open_channel(server.telnet, token))
                await connection.hello(label, token, self._judge.as_judge(calls) if self._judge else None)
                seed = f"{case.start.get('seed')} {case.repeat}" + f" {seat}" * ("seat" in case.start)
                agent = self._entrants[label].agent(case.start["objective"], seed, calls)
                drivers[seat] = Driver(connection, agent, calls, show, seat=seat)
            first, *others = drivers.values()
            record = await (_play_together(case, drivers) if others else first.play(start_line(case.start)))
        for seat, label in agents.items():
            record.head_of(seat).update(self._entrants[label].header_fields())
        record.header["repeat"] = case.repeat
        return record


async def _play_together(case: Case, drivers: Mapping[Seat, Driver]) -> Record:
    """The house takes over a seat that is forfeited.

    After any other failure everyone leaves, and their journals keep what they have paid for.
    """
    (seat, opener), *joiners = drivers.items()
    opened = await _sent(opener, table_line(case.start | {"seat": seat}))
    for seat, joiner in joiners:
        await _sent(joiner, f"table join {opened.state['table']} seat={seat}")
    causes: list[str] = []

    async def take_part(driver: Driver) -> Record | None:
        driver.agent = _UntilOneFails(driver.agent, causes)
        # A connection that is closed gives up its seat, so nobody waits for an agent that has stopped.
        async with driver.connection:
            record = await driver.take_part("table start" if driver is opener else WAIT_LINE)
        if driver.failure and driver.fault != Forfeit.fault:
            causes.append(driver.failure)
        return record

    # No seat is cancelled, since its call may be being paid for.
    outcomes = await asyncio.gather(*map(take_part, drivers.values()), return_exceptions=True)
    if error := next((one for one in outcomes if isinstance(one, BaseException)), None):
        raise error
    record = next((one for one in outcomes if isinstance(one, Record)), None)
    if record is None:
        raise MiddlehamError("the table ended with no record")
    for driver in drivers.values():
        driver.add_calls(record)
    if causes:
        record.end["error"] = causes[0]
    return record


async def _sent(driver: Driver, line: str) -> Reply:
    reply = await driver.connection.send(line)
    if reply.error:
        raise BadInput(reply.text)
    return reply


class _OtherSeatFailed(AgentFailed):
    fault = "other_seat"


class _UntilOneFails:
    """An agent that makes no move once its table has a cause of failure."""

    def __init__(self, agent: Agent, causes: list[str]) -> None:
        self._agent, self._causes = agent, causes

    async def move(self, reply: Reply) -> ParsedReply:
        if self._causes:
            raise _OtherSeatFailed(self._causes[0])
        try:
            return await self._agent.move(reply)
        except Forfeit:
            raise
        except Exception as error:
            self._causes.append(str(error))
            raise

    async def dismiss(self, last: Observation | None) -> None:
        if isinstance(self._agent, Dismissable):
            await self._agent.dismiss(last)
