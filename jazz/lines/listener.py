"""The fitted baseline: a weighted sum of how like the lead-in each phrase is."""

from collections.abc import Sequence

import numpy as np

from jazz.lines.groups import Group
from jazz.lines.likeness import Traits, likeness
from jazz.lines.tasks import PHRASES

FEWEST_TO_LEARN_FROM = 20
_RIDGE = 100.0


def listener_choices(groups: Sequence[Group]) -> list[int] | None:
    """The index that it chooses in each group's task. None if any task leaves too few groups to learn from.

    Each task has weights of its own, fitted without any group that has a phrase from one of its four tunes.
    They are least squares, so leaving groups out is a subtraction.
    """
    tunes = [{member.source.tune for member in group.members} for group in groups]
    related = [[index for index, theirs in enumerate(tunes) if not ours.isdisjoint(theirs)] for ours in tunes]
    if not groups or len(groups) - max(map(len, related)) < FEWEST_TO_LEARN_FROM:
        return None
    # By group, lead-in, phrase and figure. Every member teaches, though only one is asked.
    figures = np.array([_figures(group) for group in groups])
    figures -= figures.mean(axis=2, keepdims=True)
    figures /= figures.std(axis=(0, 1, 2)) + 1e-9
    rows = figures.reshape(len(groups), PHRASES * PHRASES, -1)
    true_sums = np.trace(figures, axis1=1, axis2=2)
    products = _products(rows) + _RIDGE * np.eye(rows.shape[-1])
    true_sum = true_sums.sum(axis=0)
    choices = []
    for group, own, left_out in zip(groups, figures, related, strict=True):
        weights = np.linalg.solve(
            products - _products(rows[left_out]), true_sum - true_sums[left_out].sum(axis=0)
        )
        choices.append(int(np.argmax(own[group.asked] @ weights)))
    return choices


def _figures(group: Group) -> list[list[list[float]]]:
    phrases = [Traits(member.phrase) for member in group.members]
    lead_ins = [Traits(member.lead_in) for member in group.members]
    return [[likeness(lead_in, phrase) for phrase in phrases] for lead_in in lead_ins]


def _products(rows: np.ndarray) -> np.ndarray:
    flat = rows.reshape(-1, rows.shape[-1])
    return np.asarray(flat.T @ flat)
