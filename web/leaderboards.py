"""A hosted town's leaderboards. `docs/playing.md` has their rules."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

from runtime.player_names import UNNAMED, ShownName, shown_name
from scoring.ranks import shared_ranks
from scoring.report.wording import AGAINST
from web.archive import Board, Played
from world.profile import Score
from world.registry import rule_set
from world.sources import Sources

# Of each objective, for a rank.
FEWEST_EPISODES = 3
_DECIMALS = 2
_SHOWN_ROWS = 50
# A guest's name passes from one visitor to the next.
_GUESTS = ShownName("Guests, together", is_agent=False, is_account=False)
_UNNAMED = ShownName("Unnamed programs, together", is_agent=True, is_account=False)
_DEFAULT_NAMES = (UNNAMED, "python", "gymnasium", "mcp")


@dataclass(frozen=True, slots=True)
class Row:
    """`lacking` is the number of episodes that it still needs for a rank, and `unplayed` of objectives."""

    player: ShownName
    scores: list[float]
    won: float
    episodes: int
    forfeits: int
    lacking: int
    unplayed: int
    latest: str | None
    rank: int | None = None

    @property
    def is_ranked(self) -> bool:
        return self.player.is_account and not self.lacking


def boards(
    episodes: Iterable[Played], taken: Container[str], agents: Container[str], sources: Sources
) -> list[dict[str, Any]]:
    """A table for each set of episodes that may be compared, the one last played in first.

    `taken` has the likenesses of the accounts' names, and `agents` the accounts that an agent has used.
    """
    pools: dict[Board, dict[ShownName, list[Played]]] = defaultdict(lambda: defaultdict(list))
    for episode in episodes:
        if not (episode.practice or episode.shared_address) and (episode.is_finished or episode.is_forfeit):
            pools[episode.board][_owner(shown_name(episode.who, taken), agents)].append(episode)
    return [_board(board, players, sources) for board, players in pools.items()]


def _owner(player: ShownName, agents: Container[str]) -> ShownName:
    """An account has one row, whoever played under it."""
    if player.is_account:
        return ShownName(player.name, player.name in agents, is_account=True)
    if not player.is_agent:
        return _GUESTS
    return _UNNAMED if player.name in _DEFAULT_NAMES else player


def _board(board: Board, players: dict[ShownName, list[Played]], sources: Sources) -> dict[str, Any]:
    rules = rule_set(board.rules)
    scores = list(rules.profile.scores.values())
    seen = {episode.objective for played in players.values() for episode in played}
    # The board may be of a scenario that is no longer served.
    offered = (rules.objectives(sources), rules.brief.objectives, seen)
    known = next(known for known in offered if seen <= set(known))
    # A game that is played both alone and at a table has boards for each.
    objectives = [one for one in known if bool(rules.brief.seats_of(one)[1:]) == bool(board.against)]
    rows = sorted(
        (_row(player, played, objectives, scores) for player, played in players.items()),
        key=lambda row: (not row.player.is_account, row.unplayed, -row.scores[0], row.player),
    )
    ranked = [row for row in rows if row.is_ranked][:_SHOWN_ROWS]
    ranks = shared_ranks([row.scores[0] for row in ranked], _DECIMALS)
    return board._asdict() | {
        "against": AGAINST.get(board.against, ""),
        "scores": scores,
        "objectives": len(objectives),
        "rows": [replace(row, rank=rank) for row, rank in zip(ranked, ranks, strict=True)]
        + [row for row in rows if not row.is_ranked][:_SHOWN_ROWS],
    }


def _row(player: ShownName, played: list[Played], objectives: Collection[str], scores: list[Score]) -> Row:
    by_objective = [[one for one in played if one.objective == objective] for objective in objectives]
    groups = list(filter(None, by_objective))

    def mean(score: Score) -> float:
        values = (
            [score.lowest if one.is_forfeit else one.scores[score.key] for one in own] for own in groups
        )
        return round(fmean(map(fmean, values)), _DECIMALS)

    return Row(
        player,
        scores=list(map(mean, scores)),
        won=100 * fmean(fmean(one.outcome == "won" for one in own) for own in groups),
        episodes=len(played),
        forfeits=sum(one.is_forfeit for one in played),
        lacking=sum(max(0, FEWEST_EPISODES - len(own)) for own in by_objective),
        unplayed=len(objectives) - len(groups),
        latest=next((one.link for one in played if one.is_finished), None),
    )
