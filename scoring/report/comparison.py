"""Ranks agents, with CrucibleBench's tests, and says what the episodes are too few or too uneven to show."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict

from middleham.records import Entry
from scoring import statistics
from scoring.estimates import mean_interval
from scoring.report.grouping import Contestant
from scoring.report.wording import count, first_few
from scoring.statistics import Array, Cells, mean
from world.profile import Score

Cell = tuple[str, int]
# Even the whole range of five cells holds the true median less than 95% of the time.
_ENOUGH_CELLS = 6
# Taken from the resampled means of an agent whose replies are mostly unusable, to put it last.
_LAST = 1e6


class Comparison:
    """`scores` has each score under its name in the report.

    Only agents that played the same cells can be compared. `ranked` is the largest such set.
    In it, those whose replies are mostly unusable come after the rest. Those `in_doubt` are never in it.
    Bootstrap intervals and rank shifts need `resample` to be called first.
    """

    def __init__(
        self, contestants: Sequence[Contestant], scores: Mapping[str, Score], in_doubt: Collection[str] = ()
    ) -> None:
        self._scores = scores
        self._unusable = {contestant.name for contestant in contestants if contestant.mostly_unusable}
        self._cells: dict[str, dict[str, Cells]] = {score: {} for score in scores}
        peers: dict[tuple[Cell, ...], list[str]] = defaultdict(list)
        for contestant in contestants:
            played = defaultdict(list)
            for episode in contestant.scored:
                played[episode.game, episode.seed or 0].append(episode.scores)
            if not played:
                continue
            cells = tuple(sorted(played))
            peers[cells].append(contestant.name)
            for name, score in scores.items():
                self._cells[name][contestant.name] = [
                    [found[score.key] for found in played[cell]] for cell in cells
                ]
        self._played = {name: cells for cells, names in peers.items() for name in names}
        self._cell_counts = {name: len(cells) for name, cells in self._played.items()}
        self._in_doubt = [name for name in self._played if name in in_doubt]
        sure = {cells: [name for name in names if name not in in_doubt] for cells, names in peers.items()}
        self._sets = [*filter(None, sure.values()), *([name] for name in self._in_doubt)]
        comparable = [
            (cells, names)
            for cells, names in sure.items()
            if (len(names) > 1 or len(self._sets) == 1) and not self._unusable.issuperset(names)
        ]
        shared, self.ranked = max(comparable, key=lambda item: len(item[0]) * len(item[1]), default=((), []))
        self._testable = len(self.ranked) > 1 and len(shared) > 1
        self._intervals: dict[tuple[str, str], tuple[float, float]] = {}
        self._resampled: dict[str, Array] = {}
        self._ranks = {score: self._ranked_by(score) for score in scores}
        self._tiers = {
            score: statistics.tiers(self._means(score)) if self._testable else {} for score in scores
        }

    def resample(self) -> None:
        for names in self._sets:
            if self._cell_counts[names[0]] > 1:
                self._resample(names)

    def ranks_of(self, name: str) -> list[int | None]:
        return [ranks.get(name) for ranks in self._ranks.values()]

    def standing(self, name: str) -> Entry:
        """An agent's mean, interval, rank and tier under each score. What can't be said is None."""
        fields: Entry = {"cells": self._cell_counts.get(name, 0)}
        for score in self._cells:
            fields |= {
                score: mean(self._values(score, name)) if name in self._cell_counts else None,
                f"{score}_interval": self._intervals.get((score, name)),
                f"{score}_t_interval": self._t_interval(score, name),
                f"{score}_rank": self._ranks[score].get(name),
                f"{score}_tier": self._tiers[score].get(name),
            }
        return fields

    def shifts(self, before: str, after: str) -> dict[str, Entry]:
        """How each ranked agent moves from one score to another. A positive shift is a fall."""
        noise = {}
        if self._testable:
            found = statistics.rank_shifts(self._resampled[before], self._resampled[after])
            noise = dict(zip(self.ranked, found, strict=True))
        return {
            name: {
                "rank_shift": self._ranks[after][name] - self._ranks[before][name],
                "shift_interval": (noise[name].low, noise[name].high) if noise else None,
                "shift_beyond_noise": noise[name].beyond_noise if noise else None,
            }
            for name in self.ranked
        }

    def tests(self, score: str) -> Entry | None:
        if not self._testable:
            return None
        cell_means = {name: [mean(cell) for cell in self._cells[score][name]] for name in self.ranked}
        weakest = list(self._ranks[score])[-1]
        others = [values for name, values in cell_means.items() if name != weakest]
        h, p = statistics.kruskal_wallis(cell_means.values()) or (None, None)
        pairs = statistics.dunn_pairs(cell_means)
        return {
            "kruskal_wallis_h": h,
            "kruskal_wallis_p": p,
            "eta_squared": statistics.eta_squared(cell_means.values()),
            "weakest": weakest,
            "eta_squared_without_weakest": statistics.eta_squared(others),
            "distinguishable_pairs": sum(pair.distinguishable for pair in pairs),
            "pairs": [asdict(pair) for pair in pairs],
        }

    def limits(self, with_bootstrap: bool) -> list[str]:
        """What can't be concluded, in plain words."""
        counts = self._cell_counts
        if not counts:
            return ["No episode finished, so there is nothing to score."]
        limits = []
        if len(counts) == 1:
            limits.append("There is only one agent with scores, so nothing can be compared.")
        elif self._unusable.issuperset(counts):
            limits.append("No agent's replies were mostly usable, so none is ranked.")
        elif not self.ranked and self._in_doubt:
            limits.append("No two agents are left that can be ranked against each other.")
        elif not self.ranked:
            limits.append(
                "No two agents played the same cells (objective and seed), so their means can't be "
                "compared: there are no ranks, tiers or rank shifts."
            )
        elif apart := [
            f"{name} ({count(n, 'cell')})"
            for name, n in counts.items()
            if name not in (*self.ranked, *self._in_doubt)
        ]:
            limits.append(
                f"Not ranked, having played other cells (objective and seed) than the "
                f"{counts[self.ranked[0]]} that the rest share: {first_few(apart, ', ')}."
            )
        if self._in_doubt:
            limits.append(
                "Not ranked, since the rank would hang on episodes that were left out: "
                f"{first_few(self._in_doubt, ', ')}."
            )
        if single := [name for name, cells in counts.items() if cells == 1]:
            limits.append(
                "One cell (objective and seed) can't show how scores vary, so there is no interval, tier "
                f"or test for {self._whom(single)}."
            )
        seeds = {name: len({seed for _, seed in cells}) for name, cells in self._played.items()}
        if alone := [name for name, number in seeds.items() if number == 1 < counts[name]]:
            limits.append(
                f"One seed gives no interval or paired test for {self._whom(alone)}. Play more seeds."
            )
        if few := [name for name, cells in counts.items() if 1 < cells < _ENOUGH_CELLS]:
            flaw = (
                f"the bootstrap intervals for {self._whom(few)} are too narrow, and the noise in rank shifts "
                "is understated"
                if with_bootstrap
                else f"the figures for {self._whom(few)} are rough"
            )
            limits.append(f"With fewer than {_ENOUGH_CELLS} cells, {flaw}. Play more seeds.")
        by_agent = next(iter(self._cells.values()))
        if uneven := [name for name, cells in by_agent.items() if len({len(cell) for cell in cells}) > 1]:
            limits.append(
                f"Some cells have more episodes than others for {self._whom(uneven)}, "
                "and weigh more in the mean."
            )
        if self._testable and not all(self._tiers.values()):
            limits.append("Three tiers need at least four agents with different scores.")
        return limits

    def _resample(self, names: list[str]) -> None:
        for score, by_agent in self._cells.items():
            resampled = statistics.resample([by_agent[name] for name in names])
            for name, interval in zip(names, statistics.intervals(resampled), strict=True):
                self._intervals[score, name] = interval
            if names == self.ranked:
                self._resampled[score] = resampled - [_LAST * (name in self._unusable) for name in names]

    def _ranked_by(self, score: str) -> dict[str, int]:
        ranks: dict[str, int] = {}
        for last in (False, True):
            values = {
                name: self._values(score, name) for name in self.ranked if (name in self._unusable) == last
            }
            ranks |= {name: rank + len(ranks) for name, rank in statistics.rank_agents(values).items()}
        return ranks

    def _t_interval(self, score: str, name: str) -> tuple[float, float] | None:
        cells, seeds = self._played.get(name, ()), defaultdict[int, list[float]](list)
        for (_, seed), values in zip(cells, self._cells[score].get(name, ()), strict=True):
            seeds[seed] += values
        return mean_interval(
            seeds.values(), len(cells), self._scores[score].lowest, self._scores[score].highest
        )

    def _values(self, score: str, name: str) -> list[float]:
        return [value for cell in self._cells[score][name] for value in cell]

    def _means(self, score: str) -> dict[str, float]:
        return {name: mean(self._values(score, name)) for name in self.ranked if name not in self._unusable}

    def _whom(self, names: list[str]) -> str:
        return "these agents" if len(names) == len(self._cell_counts) > 1 else first_few(names, ", ")


def fair_comparison(contestants: Sequence[Contestant], scores: Mapping[str, Score]) -> Comparison:
    """An agent with episodes left out in play is ranked only if it has the same ranks with them as losses."""
    left_out = {one.name: one.left_out_in_play for one in contestants if one.left_out_in_play}
    as_losses = [one.as_losses() for one in contestants]
    in_doubt: list[str] = []
    comparison = Comparison(contestants, scores)
    while left_out:
        other = Comparison(as_losses, scores, in_doubt)
        if not (moved := [name for name in left_out if comparison.ranks_of(name) != other.ranks_of(name)]):
            break
        # One at a time, since the rest may have moved only to make way for it.
        in_doubt.append(max((name not in comparison.ranked, left_out[name], name) for name in moved)[-1])
        comparison = Comparison(contestants, scores, in_doubt)
    comparison.resample()
    return comparison
