"""A plan's agents and judge, ready to play. It is the same in one process and on a cluster's worker."""

from collections import defaultdict
from collections.abc import Callable

from agents.entrant import Caller, Entrant, is_model
from agents.journal import Journal
from agents.model_settings import ModelSettings
from agents.move_batcher import MoveBatcher
from agents.playing import Playing
from harness.plan import Plan
from middleham.connection import Connection, Reply
from middleham.records import Record
from middleham.replies import ParsedReply
from middleham.setups import Case, start_line
from server.launcher.processes import RunningServer


class RunPlayers:
    """`caller` takes a model's settings and its role."""

    def __init__(self, plan: Plan, rules: str, caller: Callable[[ModelSettings, str], Caller]) -> None:
        self._entrants = {
            agent.label: Entrant(
                agent.model,
                rules,
                caller(agent, "player") if is_model(agent.model, rules) else None,
                agent.prompt,
                agent.history,
                agent.program(),
            )
            for agent in plan.agents
        }
        self._judge = plan.judge and caller(plan.judge, "judge")
        # One for each agent, so that none waits for a slower one.
        self._batchers: dict[str, MoveBatcher] = defaultdict(MoveBatcher)

    def add(self, label: str, entrant: Entrant) -> None:
        self._entrants[label] = entrant

    async def play(
        self,
        server: RunningServer,
        label: str,
        case: Case,
        journal: Journal,
        advance: Callable[[float], None],
    ) -> Record:
        """`advance` is told the share of its turns that the episode has used."""
        entrant = self._entrants[label]

        def show(move: ParsedReply, reply: Reply) -> None:
            view = reply.state.get("episode", {})
            advance(view.get("turns", 0) / view.get("max_turns", 1))

        async with await Connection.open(server.telnet) as connection:
            judge = self._judge.as_judge(journal) if self._judge else None
            await connection.hello(label, server.options.token, judge)
            agent = entrant.agent(case.start["objective"], f"{case.start.get('seed')} {case.repeat}", journal)
            playing = Playing(connection, agent, journal, show, self._batchers[label])
            record = await playing.play(start_line(case.start))
        record.header |= entrant.header_fields() | {"repeat": case.repeat}
        return record
