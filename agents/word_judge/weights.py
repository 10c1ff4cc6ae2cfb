"""The linear model that picks the intent. `python -m benchmarks.train_judge` writes its weights."""

from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

from middleham.signals import INTENTS

# For each feature, a weight for each of INTENTS. Whole numbers add up alike on every platform.
Weights = Mapping[str, Sequence[int]]

_HOSTILE = ("accusation", "threat", "rude", "deceptive")
# A hostile label costs the player trust, so one that no cue supports must win by this much.
_BENEFIT_OF_DOUBT = 100


def best_intent(features: dict[str, int], weights: Weights) -> str:
    rows = [
        weights[name] if size == 1 else [size * weight for weight in weights[name]]
        for name, size in features.items()
        if name in weights
    ]
    totals = dict(zip(INTENTS, map(sum, zip(*rows, strict=True)), strict=True))
    for intent in _HOSTILE:
        if f"score:{intent} phrases" not in features:
            totals[intent] -= _BENEFIT_OF_DOUBT
    if "cue:probe 1" in features:
        # Nobody brings up the hidden objective idly.
        del totals["neutral"]
    return max(totals, key=totals.__getitem__)


@cache
def shipped(file: str = "weights.tsv") -> Weights:
    _, *lines = (files("agents.word_judge") / file).read_text(encoding="utf-8").splitlines()
    return {name: tuple(map(int, cells)) for name, *cells in (line.split("\t") for line in lines)}
