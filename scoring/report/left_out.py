"""Analyses a group both ways: without the episodes that were left out in play, and with them as losses."""

from collections.abc import Mapping

from middleham.records import Entry
from scoring.report.paired import Measure
from scoring.report.table import Table
from scoring.report.wording import figure, named, percent

IN_DOUBT = "in doubt"
_WINS = "success_rate"


def add_both_ways(results: Entry, if_lost: Entry, measures: Mapping[str, Measure]) -> None:
    """Gives each agent its figures `_if_lost`, and takes back what doesn't hold in both analyses."""
    others = {agent["name"]: agent for agent in if_lost["agents"]}
    marked = {agent["name"] for agent in results["agents"] if agent["left_out_in_play"]}
    for agent in (*results["agents"], *results.get("baselines", ())):
        other = others.get(agent["name"], {}) if agent["left_out_in_play"] else {}
        agent |= {f"{key}_if_lost": other.get(key) for key in (*measures, _WINS) if key in agent}
        if agent["left_out_in_play"]:
            _withdraw(agent, other, measures)
    for score, tests in results["comparisons"].items():
        if tests and marked:
            other_pairs = (if_lost["comparisons"][score] or {}).get("pairs", ())
            clear = {(pair["ahead"], pair["behind"]) for pair in other_pairs if pair["distinguishable"]}
            for pair in tests["pairs"]:
                names = (pair["ahead"], pair["behind"])
                if marked.intersection(names) and names not in clear:
                    pair["distinguishable"] = False
            tests["distinguishable_pairs"] = sum(pair["distinguishable"] for pair in tests["pairs"])


def _withdraw(agent: Entry, other: Entry, measures: Mapping[str, Measure]) -> None:
    for key in (f"{score}_tier" for score in measures):
        if agent.get(key) and agent[key] != other.get(key):
            agent[key] = None
    for key in ("verdict", "key_change_verdict"):
        if agent.get(key) in ("ahead", "behind") and agent[key] != other.get(key):
            agent[key] = IN_DOUBT


def left_out_table(results: Entry, measures: Mapping[str, Measure]) -> Table | None:
    agents = [agent for agent in results["agents"] if agent["left_out_in_play"]]
    if not agents:
        return None
    columns, rows = ["Agent"], [[named(agent)] for agent in agents]
    for key, measure in measures.items():
        if measure.in_report:
            columns += [measure.title, "If lost"]
            for row, agent in zip(rows, agents, strict=True):
                row += [figure(agent[key], ".2f"), figure(agent[f"{key}_if_lost"], ".2f")]
    if _WINS in agents[0]:
        columns += ["Won", "If lost"]
        for row, agent in zip(rows, agents, strict=True):
            row += [percent(agent[_WINS]), percent(agent[f"{_WINS}_if_lost"])]
    note = (
        "Each figure as the rest of the report gives it, and then if every episode that was left out after "
        "play had begun were a loss at the lowest score."
    )
    return Table("If the episodes left out were losses", columns, rows, [note])
