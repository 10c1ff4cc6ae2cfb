"""How often an agent wins, how sure that is, and whether it wins every time."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence

from middleham.records import Entry
from scoring.estimates import Interval, pass_k, rate_interval
from scoring.report.summary import Summary
from scoring.statistics import mean

# pass^k is given for each k up to this, and for all the repeats.
_MOST_TRIES = 5


def win_figures(scored: Sequence[Summary], objectives: Sequence[str]) -> Entry:
    parts = {objective: [one for one in scored if one.objective == objective] for objective in objectives}
    tasks = _wins(scored, lambda one: (one.game, one.seed, one.seat))
    # At shared tables a deal is played again with other company, which is no repeat.
    repeats = min(map(len, tasks)) if tasks and not scored[0].table else 0
    tries = [k for k in range(1, repeats + 1) if k <= _MOST_TRIES or k == repeats]
    return {
        "success_rate": win_rate(scored),
        "success_interval": win_interval(scored),
        "success_by_objective": {objective: win_rate(part) for objective, part in parts.items()},
        "objective_intervals": {objective: win_interval(part) for objective, part in parts.items()},
        "pass_k": {str(k): pass_k(tasks, k) for k in tries},
    }


def _wins(episodes: Sequence[Summary], key: Callable[[Summary], Hashable]) -> Collection[list[bool]]:
    wins = defaultdict(list)
    for episode in episodes:
        wins[key(episode)].append(episode.outcome == "won")
    return wins.values()


def win_rate(episodes: Sequence[Summary]) -> float | None:
    return mean([episode.outcome == "won" for episode in episodes]) if episodes else None


def win_interval(episodes: Sequence[Summary]) -> Interval | None:
    cells = {(episode.game, episode.seed) for episode in episodes}
    return rate_interval(_wins(episodes, lambda one: one.seed), len(cells))
