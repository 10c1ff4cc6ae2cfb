"""Puts the standard report's results into tables, with the notes that explain them."""

from middleham.records import Entry
from scoring.report.section import Table
from scoring.report.wording import NOTHING, count, dollars, figure, percent, ranges, signed, span
from scoring.statistics import FALSE_DISCOVERY_RATE, RESAMPLES
from world.profile import Profile


def standard_tables(profile: Profile, fallback: str, results: Entry) -> dict[str, Table]:
    """A table that would have nothing to show is left out, and the results' `limits` say why."""
    agents = results["agents"]
    scored = [agent for agent in agents if agent["episodes"]]
    ranked = [agent for agent in agents if agent[f"{next(iter(profile.scores))}_rank"]]
    tables = {}
    if scored:
        tables["leaderboard"] = _leaderboard(profile, agents)
        tables["success"] = _success(scored, results["objectives"])
    if all(results["comparisons"].values()):
        tables["pairs"] = _pairs(profile, ranked, results["comparisons"])
    if profile.ablation and len(ranked) > 1:
        tables["ablation"] = _ablation(ranked, *profile.ablation)
    if scored and profile.failure_modes:
        tables["failures"] = _failures(profile, scored)
    if results["failures"]:
        tables["examples"] = _examples(profile, results["failures"])
    note = f"A parse failure is a reply that had no command, and was played as {fallback}."
    tables["cost"] = cost_table(agents, "Parse failures", note)
    for key, table in tables.items():
        table.notes.extend(profile.caveats.get(key, ()))
    return tables


def _leaderboard(profile: Profile, agents: list[Entry]) -> Table:
    columns = ["Agent", "Scored"]
    rows = [[agent["name"], figure(agent["episodes"])] for agent in agents]
    for name, score in profile.scores.items():
        columns += [score.label, "95%", "Rank", "Tier"]
        for row, agent in zip(rows, agents, strict=True):
            row += [figure(agent[name], ".2f"), span(agent[f"{name}_interval"])]
            row += [figure(agent[f"{name}_rank"]), agent[f"{name}_tier"] or NOTHING]
    notes = [
        " ".join(f"{score.label} is {score.meaning}." for score in profile.scores.values()),
        f"Intervals come from {RESAMPLES:,} resamples of an agent's cells (objective and seed). "
        "Tiers are Ward clusters of the means, not tests.",
    ]
    return Table("Leaderboard", columns, rows, notes)


def _success(agents: list[Entry], objectives: list[str]) -> Table:
    rows = [
        [
            agent["name"],
            percent(agent["success_rate"]),
            *map(percent, agent["success_by_objective"].values()),
            figure(agent["turns_to_win"], ".1f"),
            figure(agent["invalid_share"], ".1%"),
        ]
        for agent in agents
    ]
    names = [objective.replace("_", " ").capitalize() for objective in objectives]
    return Table("Success", ["Agent", "Won", *names, "Turns to win", "Invalid actions"], rows)


def _pairs(profile: Profile, agents: list[Entry], comparisons: Entry) -> Table:
    numbers = {agent["name"]: number for number, agent in enumerate(agents, 1)}
    rows = [[str(number), name] for name, number in numbers.items()]
    notes = []
    for name, score in profile.scores.items():
        tests = comparisons[name]
        clear = [pair for pair in tests["pairs"] if pair["distinguishable"]]
        for row in rows:
            behind = sorted(numbers[pair["behind"]] for pair in clear if pair["ahead"] == row[1])
            row.append(ranges(behind) or NOTHING)
        notes.append(f"{score.label}: {len(clear)} of {count(len(tests['pairs']), 'pair')}.{_spread(tests)}")
    notes.append(
        f"Dunn's test on cell means, with Benjamini-Hochberg at {FALSE_DISCOVERY_RATE}. "
        "A pair that is not distinguishable may still differ: these episodes don't show it."
    )
    columns = ["No.", "Agent", *(f"Ahead of, {name}" for name in profile.scores)]
    return Table("Distinguishable pairs", columns, rows, notes, text_columns=tuple(range(1, len(columns))))


def _spread(tests: Entry) -> str:
    if tests["eta_squared"] is None:
        return " Every cell has the same score."
    without = tests["eta_squared_without_weakest"]
    return (
        f" Kruskal-Wallis H is {tests['kruskal_wallis_h']:.2f} (p = {tests['kruskal_wallis_p']:.2g}), "
        f"and eta-squared {tests['eta_squared']:.3f}"
        + ("." if without is None else f", or {without:.3f} without {tests['weakest']}.")
    )


def _ablation(agents: list[Entry], before: str, after: str) -> Table:
    rows = [
        [
            agent["name"],
            figure(agent[f"{before}_rank"]),
            figure(agent[f"{after}_rank"]),
            signed(agent["rank_shift"]),
            " to ".join(map(signed, agent["shift_interval"] or ())) or NOTHING,
            {True: "yes", False: "no", None: NOTHING}[agent["shift_beyond_noise"]],
        ]
        for agent in agents
    ]
    ranks = [f"{score.capitalize()} rank" for score in (before, after)]
    note = (
        f"The shift is the {after} rank less the {before} rank, so + is a fall once the dimensions that "
        "lean most on the judge are counted. It is beyond noise where its 5th to 95th percentile, "
        "over resampled cells, leaves out 0."
    )
    return Table("Judge ablation", ["Agent", *ranks, "Shift", "5% to 95%", "Beyond noise"], rows, [note])


def _failures(profile: Profile, agents: list[Entry]) -> Table:
    modes = profile.failure_modes
    if all(share is None for agent in agents for share in agent["failure_modes"].values()):
        return Table("Failure modes", [], [], ["These are found in turns, which a score table doesn't have."])
    rows = [[agent["name"], *map(percent, agent["failure_modes"].values())] for agent in agents]
    links = {
        (row, column): {"agent": agent["name"], "mode": mode}
        for row, agent in enumerate(agents)
        for column, (mode, share) in enumerate(agent["failure_modes"].items(), 1)
        if share
    }
    meanings = " ".join(f"{mode.label}: {mode.meaning}." for mode in modes.values())
    columns = ["Agent", *(mode.label for mode in modes.values())]
    return Table(
        "Failure modes", columns, rows, [f"The share of an agent's episodes. {meanings}"], links=links
    )


def _examples(profile: Profile, failures: list[Entry]) -> Table:
    lines = []
    for key, mode in profile.failure_modes.items():
        if found := [failure for failure in failures if failure["mode"] == key]:
            worst = max(found, key=lambda failure: len(failure["turns"]))
            lines.append(f"{mode.label}: {worst['agent']}, turns {ranges(worst['turns'])} of {worst['file']}")
    return Table("The longest case of each", [], [], [*lines, "The HTML and JSON reports give every case."])


def cost_table(agents: list[Entry], failures: str, failures_note: str) -> Table:
    title = "Cost and reliability"
    if all(a["cost"] is None and a["parse_failures"] is None and not a["errors"] + a["left"] for a in agents):
        return Table(title, [], [], ["These files don't record model calls, so the cost is unknown."])
    rows = [
        [
            agent["name"],
            dollars(agent["cost"]),
            dollars(agent["cost_per_episode"]) if agent["episodes"] else NOTHING,
            *(figure(agent[key]) for key in ("parse_failures", "errors", "left")),
        ]
        for agent in agents
    ]
    links = {
        (row, column): {"agent": agent["name"], "outcome": outcome}
        for row, agent in enumerate(agents)
        for column, key, outcome in ((4, "errors", "error"), (5, "left", "left"))
        if agent[key]
    }
    notes = [
        "Cost includes any judge, and is unknown if any call's is. The total counts every episode, and the "
        f"figure per episode only those that were scored. {failures_note}"
    ]
    columns = ["Agent", "Cost", "Per episode", failures, "Errors", "Left"]
    return Table(title, columns, rows, notes, links=links)
