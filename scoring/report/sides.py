"""For a game whose seats are different parts: an agent's wins and score on each side."""

from collections.abc import Sequence

from middleham.records import Entry
from scoring.report.grouping import Contestant
from scoring.report.levels import part_figures, parts_table
from scoring.report.table import Table
from world.profile import Score


def side_figures(contestant: Contestant, score: Score) -> Entry:
    seats = sorted({episode.seat for episode in contestant.scored})
    return {
        seat: part_figures([one for one in contestant.scored if one.seat == seat], score) for seat in seats
    }


def side_tables(agents: Sequence[Entry], score: Score) -> dict[str, Table]:
    parts = [(agent, seat, own) for agent in agents for seat, own in agent.get("by_seat", {}).items()]
    table = parts_table("Wins and score by side", "Side", sorted(parts, key=lambda part: part[1]), score)
    table.notes.append("The sides need different skills. The leaderboard's score is the mean over them.")
    return {"sides": table} if parts else {}
