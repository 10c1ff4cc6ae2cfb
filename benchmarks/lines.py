"""The figures of docs/jazz.md: `python -m benchmarks.lines [CORPUS]`.

Besides the baselines, it fits models that see all of a task but its lead-in, to find any leak.
"""

import random
import sys
import time
from collections import Counter
from itertools import pairwise

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier, HistGradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import jazz
from jazz.lines.book import book_in_use
from jazz.lines.likeness import Traits, likeness
from jazz.lines.tasks import PHRASES, LinesTask
from middleham.places import data_folder
from scoring.estimates import rate_interval
from scoring.report.breakdown import Origin, over_tunes

FOLDS = 5
MODELS = {
    "logistic regression": lambda: make_pipeline(StandardScaler(), LogisticRegression(C=0.01, max_iter=500)),
    "boosted trees": lambda: HistGradientBoostingClassifier(max_iter=100, learning_rate=0.05, max_depth=4),
    "random trees": lambda: ExtraTreesClassifier(200, min_samples_leaf=5, random_state=0),
}


def seen_without_the_lead_in(task):
    """For each phrase: its position, itself, how it ranks among the four, and how like the others it is."""
    traits = [Traits(phrase) for phrase in task.phrases]
    amounts = np.array(
        [[*one.amounts, one.pitches[0], one.pitches[-1], one.onsets[0], one.rest_after] for one in traits]
    )
    ranks = (amounts[:, None] > amounts[None]).sum(axis=1)
    for index, (phrase, own) in enumerate(zip(task.phrases, traits, strict=True)):
        others = np.mean([likeness(other, own) for other in traits if other is not own], axis=0)
        apart = amounts[index] - amounts.mean(axis=0)
        names = [phrase.name_of(note)[:-1] for note in phrase.notes]
        root = phrase.chords[0].chord.root
        counted = [
            f"position {index}",
            f"first {(own.pitches[0] - root) % 12}",
            f"last {(own.pitches[-1] - root) % 12}",
            *(f"chord {chord.quality}" for _, chord in phrase.chords),
            *(f"name {name}" for name in names),
            *(f"degree {(pitch - root) % 12}" for pitch in own.pitches),
            *(f"step {max(-12, min(12, b - a))}" for a, b in pairwise(own.pitches)),
            *(f"in the beat {note.onset % 1}" for note in phrase.notes),
            *(f"beat {int(note.onset)}" for note in phrase.notes),
        ]
        figures = [*amounts[index], *apart, *abs(apart), *ranks[index], *others]
        yield dict(Counter(counted)) | {f"figure {n}": float(one) for n, one in enumerate(figures)}


def held_out_scores(model, rows, answers, tunes):
    """Whether it is right on each task, when fitted without the tasks whose lead-in is from the same tune."""
    labels, right = np.eye(PHRASES)[answers], np.zeros(len(answers))
    for train, test in GroupKFold(FOLDS).split(answers, groups=tunes):
        fitted = model().fit(np.concatenate(rows[train]), labels[train].ravel())
        chances = fitted.predict_proba(np.concatenate(rows[test]))[:, 1].reshape(-1, PHRASES)
        right[test] = chances.argmax(axis=1) == answers[test]
    return right


def show(name, tasks, scores):
    origins = {task.id: Origin(task.source.tune, "", "") for task in tasks}
    low, high = rate_interval(
        over_tunes(dict(zip(origins, map(float, scores), strict=True)), origins), len(tasks)
    )
    print(f"  {name:44} {np.mean(scores):6.1%}  ({low:.1%} to {high:.1%})", flush=True)


def measure(level, tasks):
    tunes, answers = [task.source.tune for task in tasks], np.array([task.answer - 1 for task in tasks])
    print(f"{level}: {len(tasks):,} tasks from {len(set(tunes))} tunes, by position {np.bincount(answers)}")
    for name in sorted(tasks[0].baselines.keys() - {"chance"}):
        show(name, tasks, [task.baselines[name] for task in tasks])
    seen = [row for task in tasks for row in seen_without_the_lead_in(task)]
    rows = DictVectorizer(sparse=False).fit_transform(seen).reshape(len(tasks), PHRASES, -1)
    for name, model in MODELS.items():
        show(f"phrases alone, {name}", tasks, held_out_scores(model, rows, answers, tunes))
    # The search proves nothing unless it can find a leak.
    highest = [np.argmax([max(note.pitch for note in one.notes) for one in task.phrases]) for task in tasks]
    dice = random.Random(0)
    planted = np.array(
        [top if dice.random() < 0.2 else true for top, true in zip(highest, answers, strict=True)]
    )
    show(
        "boosted trees, with a leak in 1 task in 5",
        tasks,
        held_out_scores(MODELS["boosted trees"], rows, planted, tunes),
    )


def main(corpus="weimar"):
    for name, load in (("lines", book_in_use), ("jazz", jazz.corpus_in_use)):
        load(data_folder(), corpus)
        began = time.process_time()
        load(data_folder(), corpus)
        print(f"Loading it for {name}: {time.process_time() - began:.2f} s of CPU")
    for level, stored in book_in_use(data_folder(), corpus).tasks.items():
        if stored:
            measure(level, [LinesTask.from_json(task) for task in stored])


if __name__ == "__main__":
    main(*sys.argv[1:])
