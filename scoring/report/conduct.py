"""Conduct in a report: what each agent did, out of its chances. No score reads it."""

from collections import defaultdict

from middleham.records import Entry
from scoring.estimates import rate_interval
from scoring.replay import Replay
from scoring.report.grouping import Contestant, Group
from scoring.report.summary import Conducted
from scoring.report.table import Table
from scoring.report.wording import NOTHING, figure, named
from world.profile import Profile

_COLUMNS_A_TABLE = 5


def conduct_of(replayed: Replay, profile: Profile) -> dict[str, Conducted]:
    seat, found = replayed.record.header.get("seat", ""), {}
    for key, conduct in profile.conduct.items():
        chances = list(conduct.find(replayed.turns, seat))
        found[key] = Conducted(len(chances), tuple(sorted(one.turn for one in chances if one.taken)))
    return found


def conduct_figures(contestant: Contestant, profile: Profile) -> Entry:
    figures = {}
    for key in profile.conduct:
        by_seed: dict[int | None, list[float]] = defaultdict(list)
        for episode in contestant.scored:
            if (own := episode.conduct.get(key)) and own.chances:
                by_seed[episode.seed] += [1.0] * len(own.turns) + [0.0] * (own.chances - len(own.turns))
        times, chances = int(sum(map(sum, by_seed.values()))), sum(map(len, by_seed.values()))
        figures[key] = {
            "times": times,
            "chances": chances,
            "share": times / chances if chances else None,
            "share_interval": rate_interval(by_seed.values(), len(by_seed)),
        }
    return figures


def conduct_cases(group: Group) -> list[Entry]:
    return [
        {"agent": name, "conduct": key, "file": episode.file, "seat": episode.seat, "turns": list(own.turns)}
        for name, episode in group.episodes()
        for key, own in episode.conduct.items()
        if own.turns
    ]


def conduct_tables(profile: Profile, agents: list[Entry]) -> dict[str, Table]:
    """Several, so that each fits a terminal. The last has the score's terms, to show what conduct paid."""
    keys, tables = list(profile.conduct), dict[str, Table]()
    for first in range(0, len(keys), _COLUMNS_A_TABLE):
        tables[f"conduct-{len(tables) + 1}"] = _table(
            "Conduct" + ", continued" * bool(first), profile, agents, keys[first : first + _COLUMNS_A_TABLE]
        )
    if profile.parts:
        columns = ["Agent", *(part.replace("_", " ").capitalize() for part in profile.parts)]
        rows = [
            [named(one), *(figure(value, ".2f") for value in one["dimensions"].values())] for one in agents
        ]
        tables["conduct-terms"] = Table("What it earned", columns, rows, ["The mean for an episode."])
    return tables


def _table(title: str, profile: Profile, agents: list[Entry], keys: list[str]) -> Table:
    def shown(own: Entry) -> str:
        return f"{own['times']}/{own['chances']} {own['share']:.0%}" if own["chances"] else NOTHING

    rows = [[named(agent), *(shown(agent["conduct"][key]) for key in keys)] for agent in agents]
    links = {
        (row, column): {"agent": agent["name"], "mode": key}
        for row, agent in enumerate(agents)
        for column, key in enumerate(keys, 1)
        if agent["conduct"][key]["times"]
    }
    chosen = [profile.conduct[key] for key in keys]
    notes = ["Times out of chances, in the episodes that were played out."]
    notes.append(" ".join(f"{conduct.label}: out of {conduct.chances}." for conduct in chosen))
    return Table(title, ["Agent", *(conduct.label for conduct in chosen)], rows, notes, links=links)
