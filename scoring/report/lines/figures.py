"""Accuracy over tunes, and any lean toward a position."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from scipy.stats import chisquare

from jazz.lines.tasks import BASELINES, LEVELS, NUMBERS
from middleham.records import Entry
from scoring.estimates import SIGNIFICANCE, rate_difference, rate_interval
from scoring.report.breakdown import Origin, breakdown, over_tunes
from scoring.statistics import mean

# With fewer, under five are expected in each position, and the test doesn't hold.
FEWEST_FOR_POSITIONS = 20
_CHANCE = 1 / len(NUMBERS)


class Answer(NamedTuple):
    """One answer to one task. `chosen` is 0 for a pass or a forfeit."""

    task: str
    level: str
    corpus: str
    origin: Origin
    model_composed: bool
    right: int
    chosen: int
    baselines: Mapping[str, float]


def task_scores(answers: Iterable[Answer]) -> dict[str, float]:
    """Repeats are averaged within a task."""
    repeats = defaultdict(list)
    for answer in answers:
        repeats[answer.task].append(float(answer.chosen == answer.right))
    return {task: mean(scores) for task, scores in repeats.items()}


class Tasks:
    """Every task that any agent answered, and the baselines' scores on them."""

    def __init__(self, answers: Sequence[Answer]) -> None:
        self.origins = {answer.task: answer.origin for answer in answers}
        self._level_of = {answer.task: answer.level for answer in answers}
        self.levels = [level for level in LEVELS if level in self._level_of.values()]
        self.baselines = {
            name: scores
            for name in BASELINES
            if (scores := {one.task: one.baselines[name] for one in answers if name in one.baselines})
        }

    def standing(self, scores: Mapping[str, float]) -> Entry:
        by_level = {}
        for level in self.levels:
            if own := {task: score for task, score in scores.items() if self._level_of[task] == level}:
                leads = {name: self._lead(own, theirs) for name, theirs in self.baselines.items()}
                by_level[level] = self._accuracy(own) | {"less": leads}
        return (
            self._accuracy(scores) | {"by_level": by_level} | breakdown(scores, self.origins, are_rates=True)
        )

    def _accuracy(self, scores: Mapping[str, float]) -> Entry:
        tunes = over_tunes(scores, self.origins)
        return {
            "tasks": len(scores),
            "tunes": len(tunes),
            "score": mean(scores.values()) if scores else None,
            "score_interval": None if _only_guesses(scores) else rate_interval(tunes, len(scores)),
        }

    def _lead(self, ours: Mapping[str, float], theirs: Mapping[str, float]) -> Entry | None:
        gaps = {task: score - theirs[task] for task, score in ours.items() if task in theirs}
        if not gaps:
            return None
        if _only_guesses(theirs := {task: theirs[task] for task in gaps}) and _only_guesses(ours):
            return {"difference": 0.0, "interval": None, "p": None}
        # Chance's quarter is exact, so a lead over it has narrower bounds.
        bounds = (-_CHANCE, 1 - _CHANCE) if _only_guesses(theirs) else (-1, 1)
        found = rate_difference(over_tunes(gaps, self.origins), *bounds)
        return {"difference": found.mean, "interval": found.interval, "p": found.p}


def _only_guesses(scores: Mapping[str, float]) -> bool:
    """Such a baseline gets exactly a quarter, on any tasks."""
    return set(scores.values()) == {_CHANCE}


def position_figures(answers: Sequence[Answer]) -> Entry:
    """The right phrase is as likely to be in any position, so an agent with no lean takes each as often."""
    choices = defaultdict(list)
    for answer in answers:
        if answer.chosen:
            choices[answer.task].append(answer.chosen)
    # Each task counts once, since its repeats are not independent.
    counts = [sum(own.count(number) / len(own) for own in choices.values()) for number in NUMBERS]
    p = float(chisquare(counts).pvalue) if len(choices) >= FEWEST_FOR_POSITIONS else None
    when_right = (task_scores(one for one in answers if one.right == number) for number in NUMBERS)
    return {
        "tasks": len(choices),
        "chosen": [number / len(choices) if choices else None for number in counts],
        "accuracy": [mean(scores.values()) if scores else None for scores in when_right],
        "p": p,
        "leans_toward": counts.index(max(counts)) + 1 if p is not None and p < SIGNIFICANCE else None,
    }
