"""Trains the speech judge's model of kinds on tests/agents/speech_lines/training.

`python -m benchmarks.speech.train` rewrites agents/speech_judge/weights.npz. Run it after any change to those
lines, the features or the encoder.
"""

import hashlib
import inspect
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from scipy import sparse

from agents.speech_judge import clauses, encoder, kinds
from agents.speech_judge.clauses import Clause
from benchmarks.speech.scenes import LINES

_FILLERS = {
    "P": "hale|bran|yelena|alarik|marta|the captain|edda|corvin|tom|the priest|wilfred",
    "I": "the ledger|the old map|your ring|the sealed letter|the beads|your scarf|the key|the token|a knife",
    "L": "the temple|the market|the tavern|the barracks|the forest|the square|the docks|the north gate",
    "T": "the tariffs|the road|the guilds|your family|the watch|the weather|the war|your son|the bell|ale|"
    "trade",
    "N": "tom|anna|kestrel|rowan|mira|aldric|li wei|sam|carlos",
}
_PEOPLE = frozenset(_FILLERS["P"].replace("the ", "").split("|"))
_SHARED_ACTS = ("offer", "delay", "request", "apologise", "praise", "claim", "bribe", "insult")
_SLOT = re.compile(r"\{(.)\}")
_DROPPED_BY_LEARNERS = frozenset({"the", "a", "an", "to", "do", "does", "am"})
_LONGEST_PHRASE = 6
_HIDDEN, _EPOCHS, _BATCH, _RATE, _DECAY, _DROPOUT, _SMOOTHING = 160, 12, 128, 0.004, 0.1, 0.4, 0.03


@dataclass(frozen=True, slots=True)
class Example:
    """`source` is the training line that it was made from."""

    kind: str
    clause: Clause
    source: str

    def names(self) -> list[str]:
        people = {at for at, word in enumerate(self.clause.words) if word in _PEOPLE}
        return kinds.named_features(self.clause, people)


def training_lines() -> Iterator[tuple[str, str]]:
    for path in sorted((LINES / "training").glob("*.txt")):
        yield from ((path.stem, line) for line in path.read_text(encoding="utf-8").splitlines())
    # The released judge's lines serve too, where its acts are the same as these.
    for row in (LINES.with_name("paraphrases") / "training.tsv").read_text(encoding="utf-8").splitlines():
        act, line = row.split("\t")
        if act in _SHARED_ACTS and not re.search(r"[.?!;] |[Tt]hank", line):
            yield act, line


def examples() -> list[Example]:
    """Each line, with its slots filled in turn, and some again as a learner of English might put them."""
    fillers = {slot: cycle(names.split("|")) for slot, names in _FILLERS.items()}
    found = []
    for number, (kind, line) in enumerate(training_lines()):
        for _ in range(1 + ("{" in line)):
            clause = clauses.whole(_SLOT.sub(lambda slot: next(fillers[slot[1]]), line))
            found.append(Example(kind, clause, line))
        words = tuple(word for word in clause.words if word not in _DROPPED_BY_LEARNERS)
        if number % 2 and 2 < len(words) < len(clause.words):
            found.append(Example(kind, Clause(words, clause.has_question_mark, ""), line))
    return [example for example in found if example.clause.words]


def fingerprint(examples: Sequence[Example]) -> str:
    """Of all that the weights were fitted to."""
    digest = hashlib.sha256()
    for example in examples:
        digest.update(repr((example.kind, kinds.encoded(example.clause).tokens, example.names())).encode())
    digest.update(
        (encoder.FOLDER / "lower.onnx").read_bytes() + inspect.getsource(kinds.dense_features).encode()
    )
    return digest.hexdigest()


def fit(examples: Sequence[Example], dense: np.ndarray) -> kinds.Model:
    """`dense` has a row of features for each example."""
    labels = sorted({example.kind for example in examples})
    named = [example.names() for example in examples]
    sources = Counter(
        name for _, name in {(e.source, n) for e, names in zip(examples, named, strict=True) for n in names}
    )
    rows = {
        name: row for row, name in enumerate(sorted(name for name, count in sources.items() if count > 1))
    }
    cells = [(at, rows[name]) for at, names in enumerate(named) for name in names if name in rows]
    wording = sparse.csr_array((np.ones(len(cells), np.float32), tuple(zip(*cells, strict=True))))
    targets = np.eye(len(labels), dtype=np.float32)[[labels.index(example.kind) for example in examples]]
    mean, spread = dense.mean(axis=0), 2 * dense.std(axis=0) + 1e-6
    hidden, bias, output, linear = _descend((dense - mean) / spread, wording, targets)
    hidden = hidden.T / spread
    counts = Counter(word for example in examples for word in example.clause.words if word not in _PEOPLE)
    return kinds.Model(
        labels, hidden, bias - hidden @ mean, output.T, rows, linear, _phrases(examples), counts
    )


def _descend(dense: np.ndarray, wording: sparse.csr_array, targets: np.ndarray) -> list[np.ndarray]:
    """AdamW on the cross-entropy, with dropout."""
    random, (count, width), kinds_ = np.random.default_rng(0), dense.shape, targets.shape[1]
    targets = targets * (1 - _SMOOTHING) + _SMOOTHING / kinds_
    shapes = ((width, _HIDDEN), (_HIDDEN,), (_HIDDEN, kinds_), (wording.shape[1], kinds_))
    scales = (width**-0.5, 0, _HIDDEN**-0.5, 0)
    weights = [
        scale * random.standard_normal(shape, np.float32) for shape, scale in zip(shapes, scales, strict=True)
    ]
    means, squares = ([np.zeros_like(one) for one in weights] for _ in range(2))
    batches = [
        part for _ in range(_EPOCHS) for part in np.array_split(random.permutation(count), count // _BATCH)
    ]

    def dropped(values: np.ndarray) -> np.ndarray:
        return (random.random(values.shape, np.float32) > _DROPOUT) / np.float32(1 - _DROPOUT)

    for step, batch in enumerate(batches, 1):
        hidden, bias, output, linear = weights
        given, words = dense[batch], wording[batch]
        given *= dropped(given)
        words.data *= dropped(words.data)
        summed = given @ hidden + bias
        gate = (summed > 0) * dropped(summed)
        totals = (summed * gate) @ output + words @ linear
        shares = np.exp(totals - totals.max(axis=1, keepdims=True))
        error = (shares / shares.sum(axis=1, keepdims=True) - targets[batch]) / len(batch)
        back = (error @ output.T) * gate
        slopes = (given.T @ back, back.sum(axis=0), (summed * gate).T @ error, words.T @ error)
        rate = _RATE * min(step / 50, 1 - step / (len(batches) + 1))
        for one, slope, mean, square, pace in zip(
            weights, slopes, means, squares, (0.4, 1, 1, 2), strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope * slope - square)
            one -= rate * pace * (mean / (np.sqrt(square) + 1e-5) + _DECAY * one)
    return weights


def _phrases(examples: Sequence[Example]) -> dict[str, str]:
    """Where lines differ on a phrase's kind, it takes two to one to settle it."""
    found = defaultdict(Counter)
    for example in examples:
        if (
            example.clause.sentence
            and "{" not in example.source
            and len(example.clause.words) <= _LONGEST_PHRASE
        ):
            found[kinds.phrase(example.clause)][example.kind] += 1
    return {
        text: kind
        for text, counts in found.items()
        for kind, count in counts.items()
        if 3 * count >= 2 * counts.total()
    }


def save(model: kinds.Model, fitted_to: str) -> None:
    texts = {"kinds": model.kinds, "names": model.rows, "phrases": model.phrases, "words": model.counts}
    numbers = {name: getattr(model, name) for name in ("hidden", "hidden_bias", "output", "linear")}
    np.savez_compressed(
        kinds.WEIGHTS,
        fingerprint=fitted_to,
        phrase_kinds=[model.kinds.index(kind) for kind in model.phrases.values()],
        counts=list(model.counts.values()),
        **{name: np.frombuffer("\n".join(lines).encode(), np.uint8) for name, lines in texts.items()},
        **{name: values.astype(np.float16) for name, values in numbers.items()},
    )


if __name__ == "__main__":
    every = examples()
    features = np.stack([kinds.dense_features(kinds.encoded(example.clause)) for example in every])
    save(fit(every, features), fingerprint(every))
