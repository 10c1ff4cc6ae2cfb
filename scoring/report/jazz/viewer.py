"""The data that `static/jazz.js` draws: each task once, with everyone's answers to it."""

from jazz import RELEASED_METRICS, Key, Scores, Task, chord_symbol, spell
from jazz.layout import capitalised
from jazz.tunes import Segment
from middleham.records import Entry
from scoring.report.grouping import Group
from scoring.report.jazz.takes import Take, rows_of
from scoring.report.wording import flagged

# What the accompaniment plays above the root: enough to tell the kinds apart, and nothing that gets altered.
_GUIDE_TONES = {
    "major": (4, 7),
    "major-sixth": (4, 9),
    "minor": (3, 7),
    "dominant": (4, 10),
    "half-diminished": (3, 6, 10),
    "diminished": (3, 6),
    "augmented": (4, 8),
}


def set_list(group: Group) -> Entry:
    """A task has a chart for each key that it was played in, by its shift. Answers name players by index."""
    rows = [row for row in rows_of(group) if row.scores]
    tasks: dict[str, Entry] = {}
    for player, row in enumerate(rows):
        for episode in row.contestant.scored:
            take: Take = episode.details
            task = take.task
            if task.id not in tasks:
                tasks[task.id] = _task_view(take)
            view = tasks[task.id]
            if task.shift not in view["charts"]:
                view["charts"][task.shift] = _chart(task)
            answer = {"player": player, "shift": task.shift, "sets": take.answer, "unusable": take.unusable}
            answer |= {"forfeit": True} if take.forfeit else {}
            view["answers"].append(answer | {"id": episode.identity, "scores": _rounded(episode.scores)})
    return {
        "players": [flagged(row.name, row.contestant.marks) for row in rows],
        "metrics": [name.replace("_", " ").capitalize() for name in RELEASED_METRICS],
        "tasks": sorted(tasks.values(), key=lambda view: (view["title"], view["bars"])),
    }


def _task_view(take: Take) -> Entry:
    task = take.task
    return {
        "title": task.title + " (model-composed)" * task.model_composed,
        "bars": task.bars,
        "soloist": capitalised(task.soloist),
        "baselines": {name: _rounded(scores) for name, scores in take.baselines.items()},
        "charts": {},
        "answers": [],
    }


def _chart(task: Task) -> Entry:
    moved = f", moved from {task.key.transposed(-task.shift)}" if task.shift else ""
    return {
        "key": f"{task.key}{moved}",
        "shown": [_chord(segment, task.key) for segment in task.shown],
        "targets": [_chord(segment, task.key) for segment in task.targets],
    }


def _chord(segment: Segment, key: Key) -> Entry:
    chord = segment.chord
    return {
        "symbol": chord_symbol(chord, key),
        "bar": segment.bar,
        "beats": round(segment.length, 3),
        "root": chord.root,
        "tones": _GUIDE_TONES[chord.kind],
        "names": " ".join(spell(pitch, key, chord) for pitch in range(12)),
        "notes": [[round(onset, 3), round(length, 3), pitch] for onset, length, pitch in segment.notes],
    }


def _rounded(scores: Scores) -> list[float]:
    return [round(scores[metric], 3) for metric in RELEASED_METRICS]
