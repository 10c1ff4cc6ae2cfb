"""For a game with levels: wins and the score at each, beside a reference player's, and the horizon."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from middleham.records import Entry
from scoring.estimates import mean_interval
from scoring.horizon import horizon
from scoring.report.grouping import Contestant, Group
from scoring.report.paired import Cell, Play, Side, compare_sides
from scoring.report.summary import RUN, Summary
from scoring.report.table import Table
from scoring.report.wins import win_interval, win_rate
from scoring.report.wording import NOTHING, figure, named, percent, percent_span, span
from scoring.statistics import mean
from world.contract import RuleSet
from world.profile import Score

ABOVE, BELOW = "above the top level", "below the first level"


def part_figures(episodes: Sequence[Summary], score: Score) -> Entry:
    """The wins and the score of some of an agent's episodes."""
    by_seed = defaultdict(list)
    for episode in episodes:
        by_seed[episode.seed].append(episode.scores[score.key])
    return {
        "episodes": len(episodes),
        "success_rate": win_rate(episodes),
        "success_interval": win_interval(episodes),
        "score": mean([episode.scores[score.key] for episode in episodes]),
        "score_interval": mean_interval(by_seed.values(), len(by_seed), score.lowest, score.highest),
    }


class Levels:
    def __init__(self, rules: RuleSet) -> None:
        self._ladder = [str(level) for level in rules.brief.levels]
        self._numbers = [level for level in rules.brief.levels if isinstance(level, int)]
        self._reference, self._score = rules.profile.reference, next(iter(rules.profile.scores.values()))

    def about(self, group: Group) -> Entry:
        """The section's fields of the JSON."""
        reference = self._reference_in(group)
        return {"reference": reference and reference.name} if self._ladder else {}

    def _reference_in(self, group: Group) -> Contestant | None:
        """The built-in player itself, under any name, and never another that took its name."""
        for contestant in group.contestants:
            name, _, settings, origin, _ = contestant.player
            is_itself = (name, origin) == (self._reference, RUN) or origin == f"{RUN} of {self._reference}"
            if is_itself and not settings and contestant.scored:
                return contestant
        return None

    def figures(self, contestant: Contestant, group: Group) -> Entry:
        """An agent's fields of the JSON. Episodes that have no level, such as duels, give empty ones."""
        if not self._ladder:
            return {}
        scored = [episode for episode in contestant.scored if episode.level in self._ladder]
        reference = self._reference_in(group)
        theirs = reference.scored if reference and reference is not contestant else []
        by_level = {
            level: part_figures(own, self._score) | {"less_reference": self._paired(own, theirs)}
            for level in self._ladder
            if (own := [episode for episode in scored if episode.level == level])
        }
        return {
            "success_by_level": {level: own["success_rate"] for level, own in by_level.items()},
            "score_by_level": {level: own["score"] for level, own in by_level.items()},
            "by_level": by_level,
            **self._horizon(scored),
        }

    def _paired(self, ours: Sequence[Summary], theirs: Sequence[Summary]) -> Entry | None:
        found: Entry = {}
        for key, widest in (("success", 1), ("score", self._score.highest - self._score.lowest)):
            if (pair := compare_sides(self._side(ours), self._side(theirs), key, widest)) is None:
                return None
            found |= {"cases": pair["cells"], key: pair["difference"], f"{key}_interval": pair["interval"]}
        return found

    def _side(self, episodes: Sequence[Summary]) -> Side:
        cells = defaultdict(list)
        for one in episodes:
            scores = {"success": float(one.outcome == "won"), "score": one.scores[self._score.key]}
            cells[Cell(one.seed or 0, one.game)].append(Play(scores, one.seat))
        return Side("", cells)

    def _horizon(self, scored: Sequence[Summary]) -> Entry:
        if not (scored and self._numbers):
            return {"horizon": None, "horizon_interval": None}
        games = [(one.seed, int(one.level), one.outcome == "won") for one in scored]
        found, levels = horizon(games), [level for _, level, _ in games]
        beyond = {
            math.inf: ABOVE if max(levels) == self._numbers[-1] else f"above level {max(levels)}",
            -math.inf: BELOW if min(levels) == self._numbers[0] else f"below level {min(levels)}",
        }
        return {
            "horizon": beyond.get(found.level, found.level),
            "horizon_interval": found.interval and [beyond.get(end, end) for end in found.interval],
        }

    def tables(self, results: Entry) -> dict[str, Table]:
        agents = [agent for agent in results["agents"] if agent.get("by_level")]
        if not agents:
            return {}
        tables = {"levels": self._by_level(agents, results["reference"])}
        return tables | ({"horizon": _horizon_table(agents)} if self._numbers else {})

    def _by_level(self, agents: Sequence[Entry], reference: str | None) -> Table:
        parts = [(agent, level, own) for agent in agents for level, own in agent["by_level"].items()]
        table = parts_table("Wins and score by level", "Level", parts, self._score)
        pairs = [own["less_reference"] for _, _, own in parts]
        if any(pairs):
            table.columns.extend(
                [f"Cases with {reference}", "Lead in wins", f"Lead in {self._score.label.lower()}"]
            )
            for row, pair in zip(table.rows, pairs, strict=True):
                row += _paired_cells(pair)
            table.notes.append(
                f"The last columns are paired: each is the mean lead over {reference} on the cases that "
                "both played, with its 95% interval if the cases differed. Wins are in points."
            )
        if self._reference and any(
            not pair and agent["name"] != reference for (agent, _, _), pair in zip(parts, pairs, strict=True)
        ):
            table.notes.append(
                f"Some rows are not paired with {self._reference}, which has not played their cases. For a "
                f"run, repeat its command with --agent {self._reference} added: that calls no model."
            )
        return table


def parts_table(title: str, heading: str, parts: Sequence[tuple[Entry, str, Entry]], score: Score) -> Table:
    """A row for each agent, name of a part, and its `part_figures`."""
    rows = [
        [
            named(agent),
            part,
            figure(own["episodes"]),
            percent(own["success_rate"]),
            percent_span(own["success_interval"]),
            figure(own["score"], ".1f"),
            span(own["score_interval"], ".1f"),
        ]
        for agent, part, own in parts
    ]
    return Table(title, ["Agent", heading, "Scored", "Won", "95%", score.label, "95%"], rows)


def _paired_cells(pair: Entry | None) -> list[str]:
    def shown(key: str, written: Callable[[float], str]) -> str:
        assert pair
        low, high = pair[f"{key}_interval"] or (0, 0)
        return written(pair[key]) + f" ({written(low)} to {written(high)})" * (low != high)

    if not pair:
        return [NOTHING] * 3
    wins, score = shown("success", lambda share: f"{100 * share:+z.0f}"), shown("score", "{:+z.1f}".format)
    return [figure(pair["cases"]), wins, score]


def _horizon_table(agents: Sequence[Entry]) -> Table:
    def level(value: float | str) -> str:
        return value if isinstance(value, str) else f"{value:.1f}"

    rows = [
        [
            named(agent),
            level(agent["horizon"]),
            " to ".join(dict.fromkeys(map(level, agent["horizon_interval"] or ()))) or NOTHING,
        ]
        for agent in agents
    ]
    note = (
        "The horizon is the level at which a logistic curve of an agent's wins crosses a half. It is never "
        "extrapolated past the levels that the agent played. Intervals are from reweighted seeds."
    )
    return Table("Horizon", ["Agent", "Level", "95%"], rows, [note], text_columns=(0, 1, 2))
