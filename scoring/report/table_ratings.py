"""The ratings of agents that shared tables."""

from collections import defaultdict
from itertools import combinations

from middleham.records import Entry
from scoring.ratings import MEAN_RATING, Rating, Wins, ratings
from scoring.report.grouping import Group
from scoring.report.table import Table
from scoring.report.wording import count, figure, named
from scoring.statistics import mean

FEWEST_DEALS = 10

# An agent, and its seat where seats are rated apart.
Rated = tuple[str, str]


def table_ratings(group: Group, key: str, by_seat: bool) -> Entry:
    """`key` names the score. With `too_few`, which gives the reason, no player has a rating."""
    tables: dict[tuple[int, str], dict[Rated, list[float]]] = defaultdict(lambda: defaultdict(list))
    for name, episode in group.episodes():
        if episode.scored:
            # The scores of different parts can't be set against each other.
            result = float(episode.outcome == "won") if by_seat else episode.scores[key]
            tables[episode.seed or 0, episode.table][name, episode.seat * by_seat].append(result)
    leads: dict[int, dict[tuple[Rated, Rated], list[float]]] = defaultdict(lambda: defaultdict(list))
    for (seed, _), scores in sorted(tables.items()):
        for first, second in combinations(sorted(scores), 2):
            leads[seed][first, second].append(mean(scores[first]) - mean(scores[second]))
    players = sorted({player for deal in leads.values() for pair in deal for player in pair})
    deals: list[Wins] = [
        {
            (players.index(first), players.index(second)): _share(own, by_seat)
            for (first, second), own in deal.items()
        }
        for deal in leads.values()
    ]
    played = [sum(any(number in pair for pair in deal) for deal in deals) for number in range(len(players))]
    too_few, found = None, None
    pairs = sorted({pair for deal in deals for pair in deal})
    in_pairs = by_seat and len(players) == 2 * len(pairs) == 4
    if (fewest := min(played, default=0)) < FEWEST_DEALS:
        too_few = f"Too few games for ratings: each player needs {FEWEST_DEALS} deals, and one has {fewest}."
    elif in_pairs:
        found = _rated_in_pairs(pairs, deals)
    elif (found := ratings(len(players), deals)) is None:
        too_few = "Too few games for ratings: some players have no chain of opponents in common."
    marks = {one.name: one.marks._asdict() for one in group.contestants}
    rows: list[Entry] = [
        {
            "name": name,
            **marks[name],
            "seat": seat or None,
            "deals": played[number],
            "rating": found and found[number].rating,
            "interval": found and found[number].interval,
        }
        for number, (name, seat) in enumerate(players)
    ]
    rows.sort(key=lambda row: (row["seat"] or "", -(row["rating"] or 0)))
    return {"players": rows, "too_few": too_few, **({"in_pairs": in_pairs} if by_seat else {})}


def _rated_in_pairs(pairs: list[tuple[int, int]], deals: list[Wins]) -> list[Rating]:
    """For two agents that swap sides, so that each side of one meets only the other side of the other."""
    found: dict[int, Rating] = {}
    for pair in pairs:
        own = ratings(2, [{(0, 1): deal[pair]} for deal in deals if pair in deal])
        found |= zip(pair, own or (), strict=True)
    return [found[number] for number in sorted(found)]


def _share(leads: list[float], by_seat: bool) -> float:
    """Seats that are alike have their luck cancelled first, so the lead over all rotations wins the deal."""
    return mean([0.5 if lead == 0 else float(lead > 0) for lead in (leads if by_seat else [mean(leads)])])


def ratings_table(rated: Entry) -> Table:
    if rated["too_few"]:
        return Table("Ratings", [], [], [rated["too_few"]])
    rows = [
        [
            named(row) + (f", as {row['seat']}" if row["seat"] else ""),
            figure(row["rating"], ".0f"),
            " to ".join(figure(end, ".0f") for end in row["interval"]),
            count(row["deals"], "deal"),
        ]
        for row in rated["players"]
    ]
    beat = "beat" if "in_pairs" in rated else "outscored"
    note = (
        f"Bradley-Terry ratings from who {beat} whom in each deal, with a mean of {MEAN_RATING}. "
        "A lead of 100 points wins 64% of deals. Intervals are from resampled deals. "
        "Ratings compare only these players."
    )
    if rated.get("in_pairs"):
        note += (
            " With two agents, each side's rating is only against its one opponent, whose weakness looks "
            "like its strength. A third agent, such as a built-in one, tells those apart."
        )
    if any(row["left_out_in_play"] for row in rated["players"]):
        note += " They leave out the tables that ended in an error, which may have been going badly for one."
    return Table("Ratings", ["Agent", "Rating", "95%", "From"], rows, [note])
