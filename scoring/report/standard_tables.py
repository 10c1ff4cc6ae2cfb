"""Puts the standard report's results into tables, with the notes that explain them."""

from middleham.records import Entry
from scoring.report.conduct import conduct_tables
from scoring.report.cost_tables import cost_tables
from scoring.report.table import Table
from scoring.report.wording import NOTHING, count, figure, named, percent, percent_span, ranges, signed, span
from scoring.statistics import FALSE_DISCOVERY_RATE, RESAMPLES
from world.profile import Profile


def standard_tables(
    profile: Profile, fallback: str, results: Entry, with_bootstrap: bool
) -> dict[str, Table]:
    """A table that would have nothing to show is left out, and the results' `limits` say why."""
    agents = results["agents"]
    scored = [agent for agent in agents if agent["episodes"]]
    ranked = [agent for agent in agents if agent[f"{next(iter(profile.scores))}_rank"]]
    tables = {}
    if scored:
        tables["leaderboard"] = _leaderboard(profile, agents)
        tables["success"] = _success(scored)
    if scored and profile.conduct:
        tables |= conduct_tables(profile, scored)
    if len(results["objectives"]) > 1:
        tables["objectives"] = _objectives(scored, results["objectives"])
    if repeated := [agent for agent in scored if len(agent["pass_k"]) > 1]:
        tables["repeats"] = _repeats(repeated)
    if with_bootstrap and any(agent["cells"] > 1 for agent in scored):
        tables["bootstrap"] = _bootstrap(profile, scored)
    if all(results["comparisons"].values()):
        tables["pairs"] = _pairs(profile, ranked, results["comparisons"])
    if profile.ablation and len(ranked) > 1:
        tables["ablation"] = _ablation(ranked, *profile.ablation)
    if scored and profile.failure_modes:
        tables["failures"] = _failures(profile, scored)
    if results["failures"]:
        tables["examples"] = _examples(profile, results["failures"])
    note = f"An unusable reply had no command, and was played as {fallback}."
    tables |= cost_tables(agents, note)
    for key, table in tables.items():
        table.notes.extend(profile.caveats.get(key, ()))
    return tables


def _leaderboard(profile: Profile, agents: list[Entry]) -> Table:
    columns = ["Agent", "Scored"]
    rows = [[named(agent), figure(agent["episodes"])] for agent in agents]
    for name, score in profile.scores.items():
        columns += [score.label, "95%", "Rank", "Tier"]
        for row, agent in zip(rows, agents, strict=True):
            row += [figure(agent[name], ".2f"), span(agent[f"{name}_t_interval"])]
            row += [figure(agent[f"{name}_rank"]), agent[f"{name}_tier"] or NOTHING]
    notes = [
        " ".join(f"{score.label} is {score.meaning}." for score in profile.scores.values()),
        "Intervals are Student's t over seeds, since episodes that share a seed are not independent. "
        "They run narrow where a score hangs on a few rare wins, and wide where every seed gave the same. "
        "Two intervals may overlap though the paired comparison is settled. "
        "Tiers are Ward clusters of the means, not tests.",
    ]
    return Table("Leaderboard", columns, rows, notes)


def _success(agents: list[Entry]) -> Table:
    rows = [
        [
            named(agent),
            percent(agent["success_rate"]),
            percent_span(agent["success_interval"]),
            figure(agent["turns_to_win"], ".1f"),
            figure(agent["invalid_share"], ".1%"),
        ]
        for agent in agents
    ]
    note = "A forfeit is a loss. Intervals are Wilson's, widened for episodes that share a seed."
    return Table("Success", ["Agent", "Won", "95%", "Turns to win", "Invalid actions"], rows, [note])


def _objectives(agents: list[Entry], objectives: list[str]) -> Table:
    def won(agent: Entry, objective: str) -> str:
        rate, interval = agent["success_by_objective"][objective], agent["objective_intervals"][objective]
        return percent(rate) + f" ({percent_span(interval)})" * bool(interval)

    rows = [[named(agent), *(won(agent, objective) for objective in objectives)] for agent in agents]
    names = [objective.replace("_", " ").capitalize() for objective in objectives]
    return Table("Wins by objective", ["Agent", *names], rows, ["In brackets, the 95% interval."])


def _repeats(agents: list[Entry]) -> Table:
    tries = sorted({k for agent in agents for k in agent["pass_k"]}, key=int)
    rows = [[named(agent), *(percent(agent["pass_k"].get(k)) for k in tries)] for agent in agents]
    note = "pass^k is the chance of winning a cell in every one of k tries, averaged over the cells."
    return Table("Winning every time", ["Agent", *(f"pass^{k}" for k in tries)], rows, [note])


def _bootstrap(profile: Profile, agents: list[Entry]) -> Table:
    rows = [[named(agent), *(span(agent[f"{name}_interval"]) for name in profile.scores)] for agent in agents]
    note = (
        f"Percentiles of {RESAMPLES:,} resamples of an agent's cells, to set beside CrucibleBench's figures. "
        "With few cells they hold the true mean "
        "less than 95% of the time, and cells that all scored the same give none."
    )
    columns = ["Agent", *(score.title for score in profile.scores.values())]
    return Table("CrucibleBench's bootstrap intervals", columns, rows, [note])


def _pairs(profile: Profile, agents: list[Entry], comparisons: Entry) -> Table:
    numbers = {agent["name"]: number for number, agent in enumerate(agents, 1)}
    rows = [[str(numbers[agent["name"]]), named(agent)] for agent in agents]
    notes = []
    for name, score in profile.scores.items():
        tests = comparisons[name]
        clear = [pair for pair in tests["pairs"] if pair["distinguishable"]]
        for row, own in zip(rows, numbers, strict=True):
            behind = sorted(numbers[pair["behind"]] for pair in clear if pair["ahead"] == own)
            row.append(ranges(behind) or NOTHING)
        notes.append(f"{score.label}: {len(clear)} of {count(len(tests['pairs']), 'pair')}.{_spread(tests)}")
    notes.append(
        f"Dunn's test on cell means, with Benjamini-Hochberg at {FALSE_DISCOVERY_RATE}. It ranks all the "
        "agents' cells together, so it ignores the pairing, and a third agent can change it. "
        "A pair that is not distinguishable may still differ: these episodes don't show it."
    )
    columns = ["No.", "Agent", *(f"Ahead of, {name}" for name in profile.scores)]
    return Table(
        "Distinguishable pairs, by CrucibleBench's test",
        columns,
        rows,
        notes,
        text_columns=tuple(range(1, len(columns))),
    )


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
            named(agent),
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
    rows = [[named(agent), *map(percent, agent["failure_modes"].values())] for agent in agents]
    links = {
        (row, column): {"agent": agent["name"], "mode": mode}
        for row, agent in enumerate(agents)
        for column, (mode, share) in enumerate(agent["failure_modes"].items(), 1)
        if share
    }
    meanings = " ".join(f"{mode.label}: {mode.meaning}." for mode in modes.values())
    columns = ["Agent", *(mode.label for mode in modes.values())]
    return Table(
        "Failure modes",
        columns,
        rows,
        [f"The share of the episodes that an agent played out. {meanings}"],
        links=links,
    )


def _examples(profile: Profile, failures: list[Entry]) -> Table:
    lines = []
    for key, mode in profile.failure_modes.items():
        if found := [failure for failure in failures if failure["mode"] == key]:
            worst = max(found, key=lambda failure: len(failure["turns"]))
            lines.append(f"{mode.label}: {worst['agent']}, turns {ranges(worst['turns'])} of {worst['file']}")
    return Table("The longest case of each", [], [], [*lines, "The HTML and JSON reports give every case."])
