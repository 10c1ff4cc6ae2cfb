"""Puts the results of lines into tables, with the notes that explain them."""

from jazz.lines.tasks import BASELINES, NUMBERS
from middleham.records import Entry
from scoring.report.breakdown import breakdown_tables
from scoring.report.cost_tables import cost_tables
from scoring.report.lines.figures import FEWEST_FOR_POSITIONS
from scoring.report.table import Table
from scoring.report.wording import BASELINE, NOTHING, figure, named, p_value, percent, percent_span


def lines_tables(results: Entry) -> dict[str, Table]:
    scored = [agent for agent in results["agents"] if agent["tasks"]]
    tables = {f"accuracy-{level}": _accuracy(results, level) for level in results["levels"]}
    for last in [*tables.values()][-1:]:
        roles = "; ".join(f"{one['name']} {BASELINES[one['name']]}" for one in results["baselines"])
        last.notes.extend(
            [
                "Intervals are over the lead-ins' tunes, since tasks from one tune are not independent. "
                "Differences are in points, on the same tasks. Each test of one adds a task won and a task "
                "lost, so that a few lucky answers settle nothing. A pass or a forfeit is a wrong answer.",
                f"The baselines: {roles}. Where phrases tie, a baseline gets its share of the credit. "
                "An agent of the same name picks one by lot, so on few tasks it may score more or less.",
            ]
        )
    if scored:
        tables["positions"] = _positions(scored)
    tables |= breakdown_tables([*scored, *results["baselines"][:1]], "Accuracy")
    unusable = "An unusable reply named no one phrase, and is a wrong answer."
    return tables | cost_tables(results["agents"], unusable)


def ranked(results: Entry, level: str) -> list[tuple[str, Entry]]:
    """The names and figures of the agents and baselines at a level. Matching a baseline is not beating it."""
    players = [one for one in (*results["baselines"], *results["agents"]) if level in one["by_level"]]
    players.sort(key=lambda one: (one["mostly_unusable"], -one["by_level"][level]["score"]))
    return [(named(one) + BASELINE * (one["kind"] == "baseline"), one["by_level"][level]) for one in players]


def _accuracy(results: Entry, level: str) -> Table:
    players = ranked(results, level)
    rivals = [name for name in ("chance", "listener") if any(own["less"].get(name) for _, own in players)]
    rows = [
        [
            name,
            figure(own["tasks"]),
            figure(own["score"], ".1%"),
            percent_span(own["score_interval"]),
            *(NOTHING if name == rival + BASELINE else _lead(own["less"].get(rival)) for rival in rivals),
        ]
        for name, own in players
    ]
    columns = ["Player", "Tasks", "Accuracy", "95%", *(f"Less {rival}" for rival in rivals)]
    return Table(f"Accuracy, {level} level", columns, rows)


def _lead(lead: Entry | None) -> str:
    if lead is None:
        return NOTHING
    bounds = " to ".join(f"{100 * bound:+z.1f}" for bound in lead["interval"] or ())
    return f"{100 * lead['difference']:+z.1f}" + f" ({bounds})" * bool(bounds)


def _positions(agents: list[Entry]) -> Table:
    rows = []
    for agent in agents:
        own = agent["positions"]
        lean = f"toward {own['leans_toward']}" if own["leans_toward"] else "none shown"
        rows.append(
            [
                named(agent),
                *(
                    f"{percent(one)} ({percent(other)})"
                    for one, other in zip(own["chosen"], own["accuracy"], strict=True)
                ),
                p_value(own["p"]),
                "too few to say" if own["p"] is None else lean,
            ]
        )
    note = (
        "How often each position was chosen, and in brackets the accuracy when it held the right phrase. "
        "That is placed at random, so p is a chi-squared test against a quarter each. "
        f"It needs {FEWEST_FOR_POSITIONS} tasks."
    )
    columns = ["Agent", *map(str, NUMBERS), "p", "Lean"]
    return Table("Position bias", columns, rows, [note], text_columns=(0, len(columns) - 1))
