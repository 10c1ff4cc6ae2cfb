"""The tables that every report ends with: cost, unfinished episodes, and the models' replies."""

from middleham.records import Entry
from scoring.report.summary import RETRIED, UNUSABLE_KINDS
from scoring.report.table import Table
from scoring.report.wording import NOTHING, dollars, figure, first_few, named, percent

# Each count's heading, and the outcome by which the page's list finds those episodes.
_COUNTS = {
    "forfeits": ("Forfeits", "forfeit"),
    "left_out": ("Left out", "error"),
    "failed_attempts": ("Earlier attempts", RETRIED),
}


def cost_tables(agents: list[Entry], unusable_note: str) -> dict[str, Table]:
    tables = {"cost": _cost(agents)}
    if models := [agent for agent in agents if agent["answered_by"] or agent["unusable_share"]]:
        tables["replies"] = _replies(models, unusable_note)
    return tables


def _cost(agents: list[Entry]) -> Table:
    title = "Cost and reliability"
    if all(agent["cost"] is None and not any(agent[key] for key in _COUNTS) for agent in agents):
        return Table(title, [], [], ["These files don't record what model calls cost, so it is unknown."])
    rows = [
        [
            named(agent),
            dollars(agent["cost"]),
            dollars(agent["cost_per_episode"]) if agent["episodes"] > agent["forfeits"] else NOTHING,
            *(figure(agent[key]) for key in _COUNTS),
        ]
        for agent in agents
    ]
    links = {
        (row, column): {"agent": agent["name"], "outcome": outcome}
        for row, agent in enumerate(agents)
        for column, (key, (_, outcome)) in enumerate(_COUNTS.items(), 3)
        if agent[key]
    }
    note = (
        "Cost includes any judge, and is unknown if any call's is. The total counts every episode and "
        "attempt, and the figure per episode only those that were played out. A forfeit is the player's own "
        "failure, and is scored. An episode is left out only for a failure of Middleham's or a provider's."
    )
    columns = ["Agent", "Cost", "Per episode", *(heading for heading, _ in _COUNTS.values())]
    return Table(title, columns, rows, [note], links=links)


def _replies(agents: list[Entry], note: str) -> Table:
    kinds = [kind for kind in UNUSABLE_KINDS if any(agent["unusable_replies"][kind] for agent in agents)]
    rows = [
        [
            named(agent),
            first_few(agent["answered_by"], ", ") or NOTHING,
            percent(agent["unusable_share"]),
            *(figure(agent["unusable_replies"][kind]) for kind in kinds),
        ]
        for agent in agents
    ]
    columns = ["Agent", "Answered by", "Unusable", *(kind.replace("_", " ").capitalize() for kind in kinds)]
    notes = [f"{note} Where a provider names no version, the model that was asked for is shown."]
    if any(agent["turnless_lines"] for agent in agents):
        columns.append("Spent no turn")
        for row, agent in zip(rows, agents, strict=True):
            row.append(figure(agent["turnless_lines"]))
        notes.append(
            "The last column counts lines that the game refused, and free commands. The model was asked "
            "again after each, so they cost money, but count as neither unusable nor invalid."
        )
    return Table("Models and their replies", columns, rows, notes, text_columns=(0, 1))
