"""Says what a section's jazz episodes can't show."""

from collections.abc import Iterator, Sequence

from jazz import BASELINES, TOO_SMALL
from middleham.unusable import was_stopped
from scoring.report.jazz.comparison import RIVAL, JazzComparison
from scoring.report.jazz.statistics import FEWEST_TUNES
from scoring.report.jazz.takes import Row, Take
from scoring.report.wording import count, first_few


def jazz_limits(takes: Sequence[Take], rows: Sequence[Row], comparison: JazzComparison) -> list[str]:
    if not takes:
        return ["No episode was scored, so nothing can be concluded."]
    scored = [row for row in rows if row.scores]
    about = [*_corpus(takes, comparison), *_keys(scored), *_coverage(scored, comparison.tune_of)]
    return [*about, *_agents(scored, comparison.rival)]


def _agents(rows: Sequence[Row], rival: str | None) -> Iterator[str]:
    if stopped := [
        row.name for row in rows if any(was_stopped({"error": one.error}) for one in row.contestant.episodes)
    ]:
        yield (
            f"Stopped for unusable replies: {first_few(stopped, ', ')}. The tasks then in flight are scored "
            "as empty answers. Which tasks were reached hangs on timing, so these figures can't be compared "
            "with each other or with the rest."
        )
    if rival == RIVAL and any(row.name == RIVAL for row in rows):
        yield (
            f"An agent here is named {RIVAL}, like the baseline. The table against {RIVAL} and its verdicts "
            "are against the baseline, and the pairs and ties are with the agent."
        )


def _corpus(takes: Sequence[Take], comparison: JazzComparison) -> Iterator[str]:
    if composed := {take.task.id for take in takes if take.task.model_composed}:
        which = "These solos are" if len(composed) == len(comparison.tune_of) else "Some of these solos are"
        yield f"{which} model-composed, so scores on them say nothing about predicting a real musician."
    first: dict[str, Take] = {}
    if any(first.setdefault(take.task.id, take).baselines != take.baselines for take in takes):
        yield (
            "These records disagree on the baselines' scores, so some were edited or made by another "
            "release. Don't rely on the baselines' figures."
        )
    elif len(comparison.baselines) < len(BASELINES):
        yield TOO_SMALL
    if comparison.rival != RIVAL:
        instead = f" Differences are from {comparison.rival} instead." if comparison.rival else ""
        yield f"Whether anyone beats {RIVAL} can't be said.{instead}"


def _keys(rows: Sequence[Row]) -> Iterator[str]:
    if all(row.transposed for row in rows):
        yield (
            "Every task was transposed out of its recorded key. "
            "To check for memorising, report this together with an untransposed run."
        )
    elif any(row.transposed for row in rows):
        yield "Transposed tasks have rows of their own, and are never pooled with those in the recorded keys."


def _coverage(rows: Sequence[Row], tune_of: dict[str, str]) -> Iterator[str]:
    if short := [f"{row.name} {len(row.scores)}" for row in rows if len(row.scores) < len(tune_of)]:
        yield (
            f"Not every agent answered all {count(len(tune_of), 'task')} ({first_few(short)}). "
            "The baselines' means are over all of them, so those agents' means can't be compared with "
            "the rest. "
            "Differences and ties can: they use only the tasks that both sides have."
        )
    tunes = {row.name: len({tune_of[task] for task in row.scores}) for row in rows}
    if single := [name for name, number in tunes.items() if number == 1]:
        what = "One task" if len(tune_of) == 1 else "One tune"
        yield f"{what} gives no interval, verdict or tie: nothing can be concluded about {first_few(single)}."
    if few := [name for name, number in tunes.items() if 1 < number < FEWEST_TUNES]:
        yield (
            f"With under {FEWEST_TUNES} tunes, intervals are too narrow, and there is no verdict or tie "
            f"for {first_few(few)}."
        )
