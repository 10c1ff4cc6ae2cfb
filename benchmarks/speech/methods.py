"""Compares three ways to read a clause: by its wording, with static embeddings, and with the encoder.

python -m benchmarks.speech.methods
"""

import zlib
from collections.abc import Callable

import numpy as np

from agents.speech_judge import kinds
from agents.speech_judge.clauses import Clause
from agents.speech_judge.parts import parsed
from agents.speech_judge.subjects import rarity
from agents.speech_judge.words import stem
from benchmarks.speech import train
from benchmarks.speech.scenes import cases

# Kinds that are one act to the rules.
_ONE_ACT = {"more": "ask", "withdraw": "no"} | dict.fromkeys(("ack", *kinds.ANSWERING), "remark")
_BUCKETS = 4096


def _static(clause: Clause) -> np.ndarray:
    """The mean of the encoder's own word vectors, before any layer has mixed them."""
    return kinds.encoded(clause).layers[0][1:-1].mean(axis=0)


def _words(clause: Clause) -> np.ndarray:
    vector = np.zeros(_BUCKETS)
    for word in clause.words:
        vector[zlib.crc32(stem(word).encode()) % _BUCKETS] = 0.2 + rarity(word)
    return vector


def kinds_right(features: Callable[[Clause], np.ndarray]) -> tuple[float, int]:
    """On a fifth of the training lines, by a model fitted to the rest."""
    every = train.examples()
    dense = np.stack([features(example.clause) for example in every]).astype(np.float32)
    is_left_out = np.array([zlib.crc32(example.source.encode()) % 5 == 0 for example in every])
    model = train.fit([every[at] for at in np.flatnonzero(~is_left_out)], dense[~is_left_out])
    right = {}
    for at in np.flatnonzero(is_left_out):
        odds, kind = model.odds(dense[at], every[at].names()), every[at].kind
        found = max(odds, key=odds.__getitem__)
        right.setdefault(every[at].source, _ONE_ACT.get(found, found) == _ONE_ACT.get(kind, kind))
    return np.mean(list(right.values())), len(right)


def subjects_right(meaning: Callable[[Clause], np.ndarray]) -> tuple[float, int]:
    """How often the nearest example is of the right subject, for a question that doesn't name it."""
    known: dict[Clause, np.ndarray] = {}

    def unit(clause: Clause) -> np.ndarray:
        if clause not in known:
            known[clause] = (vector := meaning(clause)) / np.linalg.norm(vector)
        return known[clause]

    right = []
    for case in (*cases("questions"), *cases("tuning")):
        line = parsed(case.line, case.context)
        wanted = {act.about for acts in case.meant for act in acts if act.kind == "ask"}
        examples = [(key, one) for key, entry in line.index.entries.items() for one in entry.examples]
        if len(line.parts) != 1 or line.index.more in wanted or wanted.isdisjoint(key for key, _ in examples):
            continue
        (part,) = line.parts
        if wanted.isdisjoint(one.key for one in part.mentions) and all(
            one.text != part.clause.text for _, one in examples
        ):
            right.append(max(examples, key=lambda pair: unit(pair[1]) @ unit(part.clause))[0] in wanted)
    return np.mean(right), len(right)


if __name__ == "__main__":
    for name, features, meaning in (
        ("wording", lambda clause: np.zeros(1), _words),
        ("static embeddings", _static, _static),
        (
            "encoder",
            lambda clause: kinds.dense_features(kinds.encoded(clause)),
            lambda clause: kinds.encoded(clause).meaning,
        ),
    ):
        print(
            name,
            "kinds: {:.1%} of {}".format(*kinds_right(features)),
            "subjects: {:.1%} of {}".format(*subjects_right(meaning)),
        )
