"""How far two judges agree on the same lines."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Agreement:
    """`share` is from 0 to 1. Both are None with no pairs, and `kappa` where only one label was ever used."""

    pairs: int
    share: float | None
    kappa: float | None


def agreement(pairs: Iterable[tuple[Hashable, Hashable]]) -> Agreement:
    """Plain agreement and Cohen's kappa, from a (first judge, second judge) pair of labels a line."""
    first: Counter[Hashable] = Counter()
    second: Counter[Hashable] = Counter()
    same = 0
    for one, other in pairs:
        first[one] += 1
        second[other] += 1
        same += one == other
    total = first.total()
    if not total:
        return Agreement(0, None, None)
    # Kept in whole numbers, scaled by the total squared, so that the undefined case is exact.
    by_chance = sum(count * second[label] for label, count in first.items())
    room = total * total - by_chance
    return Agreement(total, same / total, (same * total - by_chance) / room if room else None)
