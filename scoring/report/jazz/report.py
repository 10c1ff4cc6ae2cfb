"""The report for the jazz club: agents beside the baselines, on tasks that the records themselves hold."""

from collections.abc import Mapping, Sequence

from jazz import BASELINES, RELEASED_METRICS, TARGETS, Scores, omnibook, released_scores, score_task, weimar
from jazz.install import LICENCE
from middleham.records import Entry
from middleham.unusable import was_stopped
from scoring.replay import Replay
from scoring.report.grouping import Group, baseline_tally
from scoring.report.jazz.comparison import JazzComparison
from scoring.report.jazz.limits import jazz_limits
from scoring.report.jazz.tables import jazz_tables, side_by_side
from scoring.report.jazz.takes import rows_of, take_of, takes_in, worst_scores
from scoring.report.jazz.viewer import set_list
from scoring.report.paired import Cell, Measure, Play, Side, all_pairs
from scoring.report.paired_tables import paired_tables
from scoring.report.plots import interval_axis
from scoring.report.section import Section
from scoring.report.summary import UNREPLAYABLE, Summary
from scoring.report.table import Table
from scoring.report.viewer import reply_view
from scoring.report.wording import BASELINE

_NO_KEY_CHANGE = {"key_change_tasks": 0} | dict.fromkeys(
    ("key_change", "key_change_interval", "key_change_t_interval", "key_change_verdict")
)
_MEASURES = {
    name: Measure(name, name.replace("_", " ").capitalize(), metric.higher_is_better, name == "jaccard")
    for name, metric in RELEASED_METRICS.items()
}
_PAIRED = {name: measure for name, measure in _MEASURES.items() if measure.in_report}


class JazzReport:
    template = "jazz.html"
    assets = ("jazz.css", "jazz_sound.js", "jazz.js")
    unit = "tune"
    measures = _MEASURES

    def totals(self, sections: Sequence[Section]) -> Entry:
        """Two sections may share tasks, as when some were played again for practice."""
        tasks = (take.task for section in sections for take in takes_in(section.group))
        return {"tasks": len({(task.corpus_hash, task.id) for task in tasks})}

    def measure(self, replayed: Replay, summary: Summary) -> None:
        if len(replayed.result["answer"]) < TARGETS:
            summary.outcome = UNREPLAYABLE
            return
        summary.scores = replayed.result["scores"]
        summary.details = take_of(replayed)

    def forfeit(self, replayed: Replay, summary: Summary) -> None:
        summary.details = take = take_of(replayed, forfeit=True)
        # A stop catches however many tasks are in flight, so they score as an unusable reply does.
        stopped = was_stopped(replayed.record.end)
        summary.scores = released_scores(score_task(take.task, ())) if stopped else worst_scores(take.task)

    def sides(self, group: Group) -> list[Side]:
        """The agents, and the baselines. One whose name an agent has is told apart."""
        rows, comparison = rows_of(group), JazzComparison(takes_in(group.as_losses()))

        def cells(scores: Mapping[str, Scores]) -> dict[Cell, list[Play]]:
            return {Cell(comparison.tune_of[task], task): [Play(found)] for task, found in scores.items()}

        sides, taken = [], {row.name for row in rows}
        for name, scores in comparison.baselines.items():
            sides.append(Side(name + BASELINE * (name in taken), cells(scores)))
        for row in rows:
            if_lost = cells(row.scores_if_lost()) if row.contestant.left_out_in_play else None
            sides.append(Side(row.name, cells(row.scores), row.contestant.marks, row.transposed, if_lost))
        return sides

    def transcript(self, replayed: Replay) -> Entry:
        return {"turns": [reply_view(turn) for turn in replayed.record.turns]}

    def analyse(self, group: Group) -> Entry:
        takes, rows = takes_in(group), rows_of(group)
        comparison = JazzComparison(takes)
        pairs = comparison.pairs(rows)
        corpus = min((take.task.corpus for take in takes), default=None)
        agents: list[Entry] = [
            row.contestant.tally()
            | {"corpus": corpus, "transposed": row.transposed}
            | comparison.standing(row.scores)
            | {"tied_with": _tied_with(row.name, pairs)}
            | comparison.key_change(row, rows)
            for row in rows
        ]
        # By the paired difference, which is fair even where the agents' tasks differ.
        agents.sort(
            key=lambda agent: (
                not agent["tasks"],
                agent["mostly_unusable"],
                -(agent["jaccard_difference"] or 0),
            )
        )
        baselines = [
            baseline_tally(name, len(scores))
            | {"corpus": corpus, "transposed": None}
            | comparison.standing(scores)
            | {"tied_with": None}
            | _NO_KEY_CHANGE
            for name, scores in comparison.baselines.items()
        ]
        clear = sum(pair["distinguishable"] for pair in pairs)
        sides = {side.name: side for side in self.sides(group)}
        return {
            "unit": self.unit,
            "paired": all_pairs([sides[agent["name"]] for agent in agents], _PAIRED),
            "corpus": corpus,
            "omnibook": any(take.task.corpus_hash == omnibook.CONTENT_HASH for take in takes),
            "tasks": len(comparison.tune_of),
            "tunes": len(set(comparison.tune_of.values())),
            "rival": comparison.rival,
            "agents": agents,
            "baselines": baselines,
            "limits": jazz_limits(takes, rows, comparison),
            "comparisons": {"jaccard": {"pairs": pairs, "distinguishable_pairs": clear}},
        }

    def tables(self, results: Entry) -> dict[str, Table]:
        return paired_tables(results, _PAIRED) | jazz_tables(results)

    def drawings(self, results: Entry) -> Entry:
        players = side_by_side(results)
        # The axis of differences always shows 0, and has it in the middle.
        gaps = [
            {"gap": sign * value, "gap_t_interval": None}
            for agent in results["agents"]
            for value in agent["jaccard_difference_t_interval"] or [agent["jaccard_difference"] or 0]
            for sign in (1, -1)
        ]
        return {
            "baselines": BASELINES,
            "metrics": RELEASED_METRICS,
            "players": players,
            "axes": {metric: interval_axis(players, [metric]) for metric in RELEASED_METRICS},
            "gap_axis": interval_axis(gaps, ["gap"]),
            "set_list": set_list,
            "credit": LICENCE
            if results["omnibook"]
            else weimar.LICENCE
            if results["corpus"] == weimar.LABEL
            else None,
        }


def _tied_with(name: str, pairs: Sequence[Entry]) -> list[str]:
    tied = ({pair["ahead"], pair["behind"]} for pair in pairs if not pair["distinguishable"])
    return sorted(other for names in tied if name in names for other in names - {name})
