"""Trains the default judge's intent model on the model-labelled lines in tests/agents/judge_lines.

`python -m benchmarks.train_judge` rewrites agents/word_judge/weights.tsv. Run it after any change to the
lines, the cues or the features. With `--cross-validate` it writes nothing and prints accuracy instead.
It never opens the held-out lines.
"""

import argparse
import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from agents.word_judge.evidence import gather
from agents.word_judge.features import describe
from agents.word_judge.sentences import split
from agents.word_judge.weights import Weights, best_intent
from benchmarks.judge_accuracy import LINES, Share
from middleham.signals import INTENTS

WEIGHTS = Path(__file__).resolve().parent.parent / "agents" / "word_judge" / "weights.tsv"
# The training files don't say who is listening. The choice only affects lines such as "Hale is ...".
LISTENER = "Hale the Keeper"
FOLDS = 5

# A family with a smaller scale pays more for its weights. Chosen by cross-validation.
SCALES = {"word": 0.7, "pair": 0.7, "class": 0.5, "near": 0.4, "shape": 0.5, "cue": 0.4, "score": 0.04}
PENALTY = 1.0
OPENER_EVERY = 2
# Weights are stored in hundredths of a log-odds. A feature whose weights all stay under the floor is dropped.
UNIT = 100
FLOOR = 8

Floats = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Example:
    text: str
    features: dict[str, int]
    intent: str


def training_examples() -> list[Example]:
    return [
        _example(LISTENER, line.split("\t")[1], intent)
        for intent in INTENTS
        for line in (LINES / "training" / f"{intent}.tsv").read_text(encoding="utf-8").splitlines()
    ]


def tuning_examples() -> list[Example]:
    rows = map(json.loads, (LINES / "tuning.jsonl").read_text(encoding="utf-8").splitlines())
    return [_example(row["npc"], row["text"], row["intent"]) for row in rows]


def _example(npc: str, text: str, intent: str) -> Example:
    sentences = split(npc, text)
    return Example(text, describe(sentences, gather(sentences)), intent)


def _with_openers(examples: list[Example]) -> list[Example]:
    """Some lines again, after a compliment or small talk, to teach that the purpose outweighs an opener."""
    openers = [
        each.text for each in examples if each.intent in ("praise", "neutral") and each.text[-1] == "."
    ]
    purposes = [each for each in examples if each.intent in ("ask_info", "ask_help", "offer_gift")]
    # A prime stride spreads the choice over all the openers without a random generator.
    return [
        _example(LISTENER, f"{openers[at * 101 % len(openers)]} {each.text}", each.intent)
        for at, each in enumerate(purposes[::OPENER_EVERY])
    ]


def train(examples: list[Example]) -> Weights:
    counts = Counter(name for example in examples for name in example.features)
    examples = examples + _with_openers(examples)
    # A word seen once still says something; a pair seen once only costs space.
    names = sorted(name for name, count in counts.items() if count > 1 or name.startswith("word:"))
    weights = fit(examples, names)
    # Fitting again lets the features that stay make up for those dropped.
    names = [name for name in names if name.startswith("score:") or max(map(abs, weights[name])) >= FLOOR]
    return fit(examples, names)


def fit(examples: list[Example], names: list[str], labels: Sequence[str] = INTENTS) -> Weights:
    """Multinomial logistic regression. The loss has one minimum, so no seed is involved."""
    columns = {name: column for column, name in enumerate(names)}
    scales = np.array([SCALES[name.partition(":")[0]] for name in names])
    cells = [
        (row, columns[name], size)
        for row, example in enumerate(examples)
        for name, size in sorted(example.features.items())
        if name in columns
    ]
    rows, places, sizes = np.array(cells).T
    inputs = sparse.csr_array((sizes * scales[places], (rows, places)), shape=(len(examples), len(names)))
    wanted = np.eye(len(labels))[[labels.index(example.intent) for example in examples]]

    def loss(flat: Floats) -> tuple[float, Floats]:
        logs = special.log_softmax(inputs @ flat.reshape(len(names), -1), axis=1)
        slope = (inputs.T @ (np.exp(logs) - wanted)).ravel() + PENALTY * flat
        return float(PENALTY / 2 * (flat * flat).sum() - (logs * wanted).sum()), slope

    start = np.zeros(len(names) * len(labels))
    found = optimize.minimize(loss, start, jac=True, method="L-BFGS-B", options={"ftol": 1e-14})
    whole = np.rint(found.x.reshape(len(names), -1) * scales[:, None] * UNIT).astype(int)
    return dict(zip(names, whole.tolist(), strict=True))


def cross_validate() -> dict[str, Share]:
    """Only the training lines are scored, because the phrase tables were written to fit the tuning lines."""
    examples, tuning = training_examples(), tuning_examples()
    right: Counter[str] = Counter()
    for fold in range(FOLDS):
        weights = train([each for at, each in enumerate(examples) if at % FOLDS != fold] + tuning)
        right.update(
            each.intent
            for each in examples[fold::FOLDS]
            if best_intent(each.features, weights) == each.intent
        )
    totals = Counter(example.intent for example in examples)
    shares = {intent: Share(right[intent], totals[intent]) for intent in INTENTS}
    return shares | {"all": Share(right.total(), totals.total())}


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the default judge's intent model.")
    parser.add_argument("--cross-validate", action="store_true", help="print accuracy and write nothing")
    if parser.parse_args().cross_validate:
        for name, share in cross_validate().items():
            print(f"{name:12}{share}")
        return
    weights = train(training_examples() + tuning_examples())
    save(weights, INTENTS, WEIGHTS)


def save(weights: Weights, labels: Sequence[str], path: Path) -> None:
    rows = [("feature", *labels), *((name, *map(str, row)) for name, row in weights.items())]
    path.write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8", newline="\n")
    print(f"Wrote {len(weights)} features to {path.name}")


if __name__ == "__main__":
    main()
