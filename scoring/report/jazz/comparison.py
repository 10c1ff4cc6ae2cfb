"""Sets jazz agents against the baselines, against each other, and against themselves in other keys."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from scipy.stats import false_discovery_control

from jazz import BASELINES, RELEASED_METRICS, Scores
from middleham.records import Entry
from scoring.report.breakdown import Origin, breakdown
from scoring.report.jazz.statistics import Estimate, difference, estimate
from scoring.report.jazz.takes import Row, Take
from scoring.statistics import FALSE_DISCOVERY_RATE

RIVAL = "likeliest"
# It needs no fitting, so a corpus that is too small for the rival still has it.
_STAND_IN = "chord-scale"


class JazzComparison:
    """Baselines are scored on every task that any agent answered, and each difference on shared tasks."""

    def __init__(self, takes: Sequence[Take]) -> None:
        self.tune_of = {take.task.id: take.task.group for take in takes}
        self._origins = {
            one.task.id: Origin(one.task.group, one.task.soloist, one.task.style) for one in takes
        }
        self.baselines = {
            name: {take.task.id: take.baselines[name] for take in takes}
            for name in BASELINES
            if takes and all(name in take.baselines for take in takes)
        }
        self.rival = next((name for name in (RIVAL, _STAND_IN) if name in self.baselines), None)

    def standing(self, scores: Mapping[str, Scores]) -> Entry:
        """Each metric's mean and its difference from the rival, with intervals."""
        rival = self.baselines[self.rival] if self.rival else {}
        series = {
            metric: {task: found[metric] for task, found in scores.items()} for metric in RELEASED_METRICS
        }
        gaps = {f"{metric}_difference": difference(scores, rival, metric) for metric in RELEASED_METRICS}
        found = estimate({**series, **gaps}, self.tune_of)
        fields: Entry = {"tasks": len(scores), "tunes": found["jaccard"].tunes}
        for name in (*series, *gaps):
            fields |= _with_interval(name, found[name])
        lead = found["jaccard_difference"]
        fields |= breakdown(series["jaccard"], self._origins)
        return fields | {"rival": self.rival, "verdict": lead.verdict, "verdict_p": lead.p}

    def pairs(self, rows: Sequence[Row]) -> list[Entry]:
        """Every two rows in the same kind of key that share enough tunes to be tested."""
        series = {
            (one.name, other.name): difference(one.scores, other.scores, "jaccard")
            for one, other in combinations(rows, 2)
            if one.transposed == other.transposed
        }
        tested = {names: gap for names, gap in estimate(series, self.tune_of).items() if gap.p is not None}
        if not tested:
            return []
        adjusted = false_discovery_control([gap.p or 0 for gap in tested.values()])
        return [
            _pair(*names, gap, float(p)) for (names, gap), p in zip(tested.items(), adjusted, strict=True)
        ]

    def key_change(self, row: Row, rows: Sequence[Row]) -> Entry:
        """For a transposed row, its Jaccard less the same player's on those tasks as recorded."""
        recorded = (one.scores for one in rows if one.player == row.player and not one.transposed)
        series = difference(row.scores, next(recorded, {}) if row.transposed else {}, "jaccard")
        gap = estimate({"change": series}, self.tune_of)["change"]
        return _with_interval("key_change", gap) | {
            "key_change_tasks": gap.tasks,
            "key_change_verdict": gap.verdict,
        }


def _with_interval(name: str, found: Estimate) -> Entry:
    return {name: found.mean, f"{name}_interval": found.interval, f"{name}_t_interval": found.t_interval}


def _pair(one: str, other: str, gap: Estimate, p: float) -> Entry:
    assert gap.mean is not None
    assert gap.interval
    low, high = gap.interval
    ahead, behind, interval = (one, other, (low, high)) if gap.mean >= 0 else (other, one, (-high, -low))
    return {
        "ahead": ahead,
        "behind": behind,
        "tasks": gap.tasks,
        "difference": abs(gap.mean),
        "interval": interval,
        "p": p,
        "distinguishable": p < FALSE_DISCOVERY_RATE,
    }
