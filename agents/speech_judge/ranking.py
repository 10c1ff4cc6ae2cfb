"""Weighs candidates against each other. `python -m benchmarks.speech.train_ranking` writes the weights."""

import json
import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path

WEIGHTS = Path(__file__).with_name("ranking.json")

Features = dict[str, float]
# By a subject's key, or None for no subject.
Candidates = dict[str | None, Features]


def ranked(
    candidates: Candidates, weights: Mapping[str, float], doubt: float = 1
) -> list[tuple[str | None, float]]:
    """Each with its probability, the likeliest first. More `doubt` brings them closer together."""
    scores = {
        key: sum(weights.get(name, 0) * size for name, size in features.items()) / doubt
        for key, features in candidates.items()
    }
    best = max(scores.values())
    total = sum(math.exp(score - best) for score in scores.values())
    return sorted(
        ((key, math.exp(score - best) / total) for key, score in scores.items()), key=lambda p: -p[1]
    )


@cache
def shipped(name: str) -> dict[str, float]:
    weights: dict[str, float] = json.loads(WEIGHTS.read_bytes())[name]
    return weights
