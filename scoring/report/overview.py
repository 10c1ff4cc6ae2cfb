"""The table that sets a report's sections side by side, with a row for each agent."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from middleham.records import Entry
from scoring.report.paired import Measure
from scoring.report.table import Table
from scoring.report.wording import NOTHING, dollars, figure, named, span

_NOTE = (
    "Each section's main score, with its 95% interval and the number of scored episodes. The scales differ, "
    "so there is no total. Agents are matched by name, and a dash is a section that one did not play."
)


class Column(NamedTuple):
    """A section. `score` is the field of its agents that holds its main `measure`."""

    title: str
    score: str
    measure: Measure
    agents: Sequence[Entry]


def overview_table(columns: Sequence[Column]) -> Table:
    by_name = [{agent["name"]: agent for agent in column.agents} for column in columns]
    # Those that played the most sections come first.
    names = Counter(name for agents in by_name for name in agents)
    rows = []
    for name, _ in names.most_common():
        played = [agents.get(name) for agents in by_name]
        costs = [agent["cost"] for agent in played if agent]
        cells = (_cell(agent, column) for agent, column in zip(played, columns, strict=True))
        rows.append([name, *cells, dollars(None if None in costs else math.fsum(costs))])
    titles = Counter(column.title for column in columns)
    headings = [
        f"{title}{f' (section {number})' * (titles[title] > 1)}: {measure.title}"
        + ("" if measure.higher_is_better else ", lower is better")
        for number, (title, _, measure, _) in enumerate(columns, 1)
    ]
    return Table("Every suite", ["Agent", *headings, "Cost"], rows, [_NOTE], tuple(range(len(columns) + 1)))


def _cell(agent: Entry | None, column: Column) -> str:
    score = column.score
    if agent is None:
        return NOTHING
    marks = named(agent).removeprefix(agent["name"])
    if agent.get(score) is None:
        return f"none scored{marks}"
    form = ".3f" if all(abs(one.get(score) or 0) <= 1 for one in column.agents) else ".2f"
    bounds = f"{span(interval, form)}, " if (interval := agent.get(f"{score}_t_interval")) else ""
    return f"{figure(agent[score], form)} ({bounds}n={agent['episodes']:,}){marks}"
