"""What a player sees after answering: the notes side by side, the scores, and the baselines."""

from collections.abc import Sequence

from jazz.baselines import BASELINES, TOO_SMALL, BaselineScores
from jazz.layout import capitalised, fitted_lines, heading
from jazz.metrics import RELEASED_METRICS, Scores
from jazz.pitch import HORNS, Horn, PitchSet, pitch_set
from jazz.spelling import chord_symbol, spell
from jazz.task_format import TARGETS
from jazz.task_scores import score_task
from jazz.tasks import Task
from middleham.text import plain

_NAME_WIDTH = max(map(len, BASELINES))


def render_result(
    task: Task,
    answer: Sequence[PitchSet],
    baselines: BaselineScores,
    horn: Horn = "C",
    *,
    show_title: bool = False,
) -> str:
    """The answer is in concert pitch, as `parse_answer` gives it. The text is in written pitch."""
    scores = score_task(task, answer)
    blocks = [
        heading(task, horn, show_title),
        _notes(task, answer, horn),
        _metrics(scores),
        _baselines(scores, baselines),
    ]
    return "\n\n".join("\n".join(block) for block in blocks)


def _notes(task: Task, answer: Sequence[PitchSet], horn: Horn) -> list[str]:
    written = task.transposed(HORNS[horn])
    soloist = capitalised(plain(task.soloist, 24))
    lines = []
    for index in range(TARGETS):
        target = written.targets[index]
        ours = pitch_set(answer[index] if index < len(answer) else (), HORNS[horn])
        either = sorted({*ours, *target.pcs}, key=lambda pitch: (pitch - target.chord.root) % 12)
        shared = len(set(ours).intersection(target.pcs))
        symbol = chord_symbol(target.chord, written.key)
        lines.append(f"{index + 1}. {symbol}, bar {target.bar}: {shared} of {len(either)} notes in common")
        # A note has one column, so that what matches lines up.
        for name, pcs in ((soloist, target.pcs), ("You", ours)):
            cells = [spell(pitch, written.key, target.chord) if pitch in pcs else "." for pitch in either]
            notes = " ".join(f"{cell:2}" for cell in cells) if pcs else "rest"
            lines.append(f"   {name:{len(soloist)}}  {notes}".rstrip())
    return lines


def _metrics(scores: Scores) -> list[str]:
    lines = ["Your scores, as means over the four chords:"]
    for name, metric in RELEASED_METRICS.items():
        best = 1 if metric.higher_is_better else 0
        lines += fitted_lines(
            f"{metric.meaning} ({name}; best is {best})", f"  {metric.label:10}{scores[name]:6.2f}  "
        )
    return lines


def _baselines(scores: Scores, baselines: BaselineScores) -> list[str]:
    # The player goes last among equals: matching a baseline is not beating it.
    rows = sorted([*baselines.items(), ("YOU", scores)], key=lambda row: -round(row[1]["jaccard"], 9))
    widths = {name: max(len(metric.label), 5) for name, metric in RELEASED_METRICS.items()}
    labels = "  ".join(f"{metric.label:>{widths[name]}}" for name, metric in RELEASED_METRICS.items())
    lines = ["How the baselines did on these chords:", f"  {'':{_NAME_WIDTH}}  {labels}"]
    for player, values in rows:
        cells = "  ".join(f"{values[name]:{widths[name]}.2f}" for name in RELEASED_METRICS)
        lines.append(f"  {player:{_NAME_WIDTH}}  {cells}")
    rival = "likeliest" if "likeliest" in baselines else "chord-scale"
    if rival in baselines:
        lead = round(scores["jaccard"] - baselines[rival]["jaccard"], 2)
        verdict = f"{abs(lead):.2f} {'ahead of' if lead > 0 else 'behind'}" if lead else "level with"
        lines += fitted_lines(f"On overlap you are {verdict} {rival}, which plays {BASELINES[rival]}.")
    if len(baselines) < len(BASELINES):
        lines += fitted_lines(TOO_SMALL)
    return lines
