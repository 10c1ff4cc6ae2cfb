"""What a report keeps of jazz episodes, and which of them may be averaged together."""

import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from jazz import RELEASED_METRICS, TARGETS, BaselineScores, Scores, Task, score_task, wrong_notes
from scoring.replay import Replay
from scoring.report.grouping import Contestant, Group
from scoring.report.summary import Summary
from scoring.statistics import mean


@dataclass(frozen=True, slots=True)
class Take:
    """One answer to one task."""

    task: Task
    baselines: BaselineScores
    answer: list[list[int]]
    unusable: bool
    forfeit: bool = False


@dataclass(frozen=True, slots=True)
class Row:
    """An contestant's episodes in the recorded keys, or those in other keys. `scores` is by task id."""

    contestant: Contestant
    player: str
    transposed: bool
    scores: dict[str, Scores]

    @property
    def name(self) -> str:
        return self.contestant.name

    def scores_if_lost(self) -> dict[str, Scores]:
        return _task_means(self.contestant.as_losses().scored)


def take_of(replayed: Replay, forfeit: bool = False) -> Take:
    task, baselines = _shared(json.dumps([replayed.setup["task"], replayed.setup["baselines"]]))
    unusable = any(turn.get("parse_failure") for turn in replayed.record.turns)
    answer = replayed.result["answer"]
    return Take(task, baselines, [*answer, *[[]] * (TARGETS - len(answer))], unusable, forfeit)


def worst_scores(task: Task) -> Scores:
    """Each metric's worst from silence, from every note, and from just the notes that were not played."""
    answers: list[list[tuple[int, ...]]] = [[()] * TARGETS, [tuple(range(12))] * TARGETS, wrong_notes(task)]
    tried = [score_task(task, answer) for answer in answers]
    return {
        name: (min if metric.higher_is_better else max)(scores[name] for scores in tried)
        for name, metric in RELEASED_METRICS.items()
    }


@lru_cache(maxsize=4096)
def _shared(text: str) -> tuple[Task, BaselineScores]:
    """Every agent's record repeats the task, and one copy in memory is enough."""
    task, baselines = json.loads(text)
    return Task.from_json(task), baselines


def takes_in(group: Group) -> list[Take]:
    return [episode.details for _, episode in group.episodes() if episode.scored]


def rows_of(group: Group) -> list[Row]:
    """Names are marked only where a section has both kinds of key. Otherwise its warning says which."""
    halves = [
        (contestant, *half) for contestant in group.contestants for half in _by_keys(contestant.episodes)
    ]
    mixed = len({moved for _, moved, episodes in halves if any(one.scored for one in episodes)}) > 1
    rows = []
    for whole, moved, episodes in halves:
        contestant = Contestant(whole.name + " (transposed)" * (mixed and moved), whole.player, episodes)
        rows.append(Row(contestant, whole.name, moved, _task_means(contestant.scored)))
    return rows


def _by_keys(episodes: Sequence[Summary]) -> list[tuple[bool, list[Summary]]]:
    # An episode that failed before it was dealt a task has no key, and joins the player's first row.
    first = min((one.transposed for one in episodes if one.transposed is not None), default=False)
    halves = defaultdict(list)
    for episode in episodes:
        halves[first if episode.transposed is None else episode.transposed].append(episode)
    return sorted(halves.items())


def _task_means(episodes: Sequence[Summary]) -> dict[str, Scores]:
    repeats = defaultdict(list)
    for episode in episodes:
        repeats[episode.details.task.id].append(episode.scores)
    return {
        task: {metric: mean([scores[metric] for scores in found]) for metric in RELEASED_METRICS}
        for task, found in repeats.items()
    }
