"""The scores of an answer to a task."""

from collections.abc import Iterable, Sequence

from jazz.errors import JazzError
from jazz.metrics import Scores, mean_scores, score_set
from jazz.task_format import TARGETS
from jazz.tasks import Task


def score_chords(task: Task, answer: Sequence[Iterable[int]]) -> list[Scores]:
    """The answer is in concert pitch. Chords that it stops short of are scored as empty."""
    if len(answer) > TARGETS:
        raise JazzError(f"An answer has {TARGETS} chords at most, and this one has {len(answer)}.")
    whole = [*answer, *[()] * (TARGETS - len(answer))]
    return [score_set(ours, theirs) for ours, theirs in zip(whole, task.target_sets, strict=True)]


def score_task(task: Task, answer: Sequence[Iterable[int]]) -> Scores:
    return mean_scores(score_chords(task, answer))


def wrong_notes(task: Task) -> list[tuple[int, ...]]:
    """For each chord, just the notes that were not played. No answer has a lower overlap or phi."""
    return [tuple(note for note in range(12) if note not in played) for played in task.target_sets]
