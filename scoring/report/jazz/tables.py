"""Puts the jazz results into tables, with the notes that explain them."""

from dataclasses import replace

from jazz import BASELINES, RELEASED_METRICS
from middleham.records import Entry
from scoring.report.breakdown import breakdown_tables
from scoring.report.cost_tables import cost_tables
from scoring.report.jazz.statistics import FEWEST_TUNES
from scoring.report.left_out import IN_DOUBT
from scoring.report.table import Table
from scoring.report.wording import (
    BASELINE,
    NOTHING,
    count,
    figure,
    first_few,
    named,
    ranges,
    signed_span,
    span,
)
from scoring.statistics import FALSE_DISCOVERY_RATE

_VERDICTS = {
    "ahead": "beats it",
    "behind": "loses to it",
    "tied": "can't be told from it",
    "borderline": "too close to call",
    IN_DOUBT: "in doubt: see what was left out",
    None: "too few tunes to say",
}
_KEY_VERDICTS = _VERDICTS | {
    "ahead": "better in other keys",
    "behind": "worse in other keys",
    "tied": "no change shown",
}
# Seven metrics with their intervals don't fit one screen. Each table has a title, metrics and a format.
_METRIC_TABLES = {
    "notes": ("The right notes (higher is better)", ("jaccard", "phi"), ".3f"),
    "matches": ("Whole sets (higher is better)", ("forte_match", "exact_match"), ".3f"),
    "sound": (
        "The right sound (lower is better)",
        ("interval_distance", "complexity_error", "dissonance_error"),
        ".2f",
    ),
}
_PUBLISHED = [
    ["Claude Sonnet 4.6", "0.402", "0.026"],
    ["Claude Opus 4.7", "0.400", "0.015"],
    ["Claude Haiku 4.5", "0.370", "0.034"],
    ["most frequent", "0.355", NOTHING],
    ["Markov", "0.327", NOTHING],
    ["random", "0.319", NOTHING],
]


def jazz_tables(results: Entry) -> dict[str, Table]:
    agents = results["agents"]
    scored = [agent for agent in agents if agent["tasks"]]
    tables = {}
    if results["rival"]:
        tables["lead"] = _lead(scored, results)
    if scored:
        tables |= {key: _metrics(side_by_side(results), *table) for key, table in _METRIC_TABLES.items()}
    if len(scored) > 1:
        tables["ties"] = _ties(scored, results["comparisons"]["jaccard"]["pairs"])
    if moved := [agent for agent in agents if agent["key_change_tasks"]]:
        tables["keys"] = _keys(moved)
    rival = [baseline for baseline in results["baselines"] if baseline["name"] == results["rival"]]
    tables |= breakdown_tables([*scored, *rival], "Jaccard")
    unusable = "An unusable answer gave fewer than four chords, and those that it lacked are scored as empty."
    # Their links lead to a list of episodes, which this page doesn't have.
    tables |= {key: replace(table, links={}) for key, table in cost_tables(agents, unusable).items()}
    if results["omnibook"]:
        tables["published"] = _published()
    return tables


def side_by_side(results: Entry) -> list[Entry]:
    """Agents and baselines together, by Jaccard. Matching a baseline is not beating it."""
    players = [*results["baselines"], *(agent for agent in results["agents"] if agent["tasks"])]
    return sorted(players, key=lambda player: (player["mostly_unusable"], -round(player["jaccard"], 7)))


def _headline(results: Entry) -> str:
    rival, agents = results["rival"], results["agents"]
    if winners := [named(agent) for agent in agents if agent["verdict"] == "ahead"]:
        return f"{first_few(winners, ', ')} {'beats' if len(winners) == 1 else 'beat'} {rival}."
    if any(agent["verdict"] for agent in agents):
        return f"Nobody here is shown to beat {rival}."
    return f"These are too few tunes to say whether anyone beats {rival}."


def _lead(agents: list[Entry], results: Entry) -> Table:
    rival = results["rival"]
    rows = [
        [
            named(agent),
            figure(agent["tasks"]),
            figure(agent["jaccard_difference"], "+z.3f"),
            signed_span(agent["jaccard_difference_t_interval"]),
            _VERDICTS[agent["verdict"]],
        ]
        for agent in agents
    ]
    notes = [
        _headline(results),
        f"The difference is an agent's Jaccard less that of the baseline {rival} on the same tasks. "
        f"It plays {BASELINES[rival]}, and ignores what was just played.",
        "Repeats are averaged within a task. Intervals are Student's t over the tunes "
        f"({count(results['tasks'], 'task')} in {count(results['tunes'], 'tune')}). A win or a loss needs "
        "an interval that leaves out 0 and a sign-flip test over tunes that agrees. Each agent is judged "
        "alone, with no correction for their number.",
    ]
    columns = ["Agent", "Tasks", "Difference", "95%", "Verdict"]
    return Table(f"Against {rival}", columns, rows, notes, text_columns=(0, 4))


def _metrics(players: list[Entry], title: str, metrics: tuple[str, ...], form: str) -> Table:
    columns = ["Player"]
    rows = [[named(player) + BASELINE * (player["kind"] == "baseline")] for player in players]
    for metric in metrics:
        columns += [metric.replace("_", " ").capitalize(), "95%"]
        for row, player in zip(rows, players, strict=True):
            row += [figure(player[metric], form), span(player[f"{metric}_t_interval"], form)]
    meanings = [
        f"{metric.replace('_', ' ').capitalize()}: {RELEASED_METRICS[metric].meaning}." for metric in metrics
    ]
    return Table(title, columns, rows, [" ".join(meanings)])


def _ties(agents: list[Entry], pairs: list[Entry]) -> Table:
    needs = f"at least {FEWEST_TUNES} tunes in common, with both agents transposed or neither"
    if not pairs:
        return Table("Ties", [], [], [f"Which agents are tied can't be said: a pair needs {needs}."])
    numbers = {agent["name"]: number for number, agent in enumerate(agents, 1)}
    clear = [pair for pair in pairs if pair["distinguishable"]]
    rows = []
    for agent in agents:
        name = agent["name"]
        ahead_of = [pair["behind"] for pair in clear if pair["ahead"] == name]
        behind = [pair["ahead"] for pair in clear if pair["behind"] == name]
        lists = (sorted(numbers[other] for other in side) for side in (agent["tied_with"], ahead_of, behind))
        rows.append([str(numbers[name]), named(agent), *(ranges(found) or NOTHING for found in lists)])
    notes = [
        f"Told apart on Jaccard: {len(clear)} of {count(len(pairs), 'pair')}. Each is a sign-flip test over "
        f"tunes, on the tasks that both answered, with Benjamini-Hochberg at {FALSE_DISCOVERY_RATE}. "
        "Tied agents may still differ: these tasks don't show it."
    ]
    if any(agent["left_out_in_play"] for agent in agents):
        notes.append("A lead that would not hold with the episodes left out as losses is not listed.")
    if len(pairs) < len(agents) * (len(agents) - 1) // 2:
        notes.append(f"Pairs that are not listed were not tested. A pair needs {needs}.")
    columns = ["No.", "Agent", "Tied with", "Ahead of", "Behind"]
    return Table("Ties", columns, rows, notes, text_columns=(1, 2, 3, 4))


def _keys(agents: list[Entry]) -> Table:
    rows = [
        [
            named(agent),
            figure(agent["key_change_tasks"]),
            figure(agent["key_change"], "+z.3f"),
            signed_span(agent["key_change_t_interval"]),
            _KEY_VERDICTS[agent["key_change_verdict"]],
        ]
        for agent in agents
    ]
    note = (
        "Jaccard on transposed tasks, less the same agent's on those tasks in their recorded keys. The "
        "baselines don't change. A fall is what memorising would cause, but so is being worse in rare keys."
    )
    columns = ["Agent", "Tasks", "Change", "95%", "Verdict"]
    return Table("Check on memorising", columns, rows, [note], text_columns=(0, 4))


def _published() -> Table:
    note = (
        "Mike Rubini published these for JazzBench, with the same solos and metrics. His tasks were cut by "
        "a rule that we don't know, so don't rank them with the figures above."
    )
    return Table(
        "JazzBench, for context: not the same test", ["Player", "Jaccard", "Exact match"], _PUBLISHED, [note]
    )
