"""The jazz club's leaderboard."""

from collections.abc import Container, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from scoring.ranks import shared_ranks

FEWEST_TASKS = 5
SHOWN_ROWS = 10


class Take(NamedTuple):
    """One dealt task: the player's overlap and phi, and the overlap of the baseline to beat."""

    jaccard: float
    phi: float
    rival_jaccard: float


class Row(NamedTuple):
    name: str
    rating: float
    tasks: int
    jaccard: float
    lead: float
    is_agent: bool
    rank: int = 0


def ranked(takes: Mapping[str, Sequence[Take]], agents: Container[str] = ()) -> list[Row]:
    """Rated by phi, which playing all twelve notes doesn't earn, as if everyone began with five zeros."""
    rows = [
        Row(
            name,
            rating=sum(take.phi for take in played) / (len(played) + FEWEST_TASKS),
            tasks=len(played),
            jaccard=fmean(take.jaccard for take in played),
            lead=fmean(take.jaccard - take.rival_jaccard for take in played),
            is_agent=name in agents,
        )
        for name, played in takes.items()
        if len(played) >= FEWEST_TASKS
    ]
    rows.sort(key=lambda row: (-row.rating, -row.tasks, row.name))
    ranks = shared_ranks([row.rating for row in rows], 3)
    return [row._replace(rank=rank) for row, rank in zip(rows, ranks, strict=True)]


def board_rules(tasks: int) -> list[str]:
    """What stands under the board, in the game and on the page. The corpus has so many `tasks`."""
    return [
        f"It takes an account and {FEWEST_TASKS} tasks to be listed. The rating is the mean phi, counting "
        f"{FEWEST_TASKS} zeros to begin with, so it has to be earned over an evening.",
        "Only tasks dealt by sit in count, and not those begun by episode start or a client's reset. "
        "A chord that is left unanswered counts as the worst answer.",
        f"This board can be learned by heart: the book has {tasks:,} task{'s' * (tasks != 1)}, and anyone, "
        "even a guest, sees the answer after playing one. It is for fun, and is no measure of a model.",
    ]


def describe_board(corpus_label: str, tasks: int, rows: Sequence[Row], reader: str) -> str:
    lines = [f"The leaderboard for: {corpus_label}"]
    if rows:
        lines.append(f"{'':4}{'Player':<33}{'Rating':>6}{'Tasks':>7}{'Overlap':>9}{'Against likeliest':>19}")
    else:
        lines.append("Nobody is on it yet.")
    lines += [
        f"{row.rank:>2}. {row.name + ' (agent)' * row.is_agent:<33}"
        f"{row.rating:>6.3f}{row.tasks:>7}{row.jaccard:>9.2f}{row.lead:>+19.2f}"
        for place, row in enumerate(rows, 1)
        if place <= SHOWN_ROWS or row.name == reader
    ]
    return "\n".join([*lines, *board_rules(tasks)])
