"""Says what kind of thing a clause does. `python -m benchmarks.speech.train` writes the weights."""

import re
import tomllib
from collections.abc import Container
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from agents.speech_judge.clauses import Clause
from agents.speech_judge.encoder import Encoding, Vector
from agents.word_judge.features import wording
from agents.word_judge.sentences import split

WEIGHTS = Path(__file__).with_name("weights.npz")
PERSON = "xperson"
_SETTING = re.compile(
    r"(\w+ \w+ \w+) ((in|around|round) ((this|the|your) )?(town|here)|in these parts|these days)\b"
)

# The acts of `middleham.speech`, but for these. `yes` and `no` are answers, `withdraw` takes back a promise,
# `more` follows on, `ack` only shows that the speaker has heard, and three are how a choice is mostly given.
ANSWERING = ("advise", "report", "withhold")
Odds = dict[str, float]


@dataclass(frozen=True, slots=True)
class Model:
    """A network with one hidden layer over the encoding, and a linear model over the wording, added together.

    `phrases` has the kind of each short training line, and `counts` how often each word is in any.
    """

    kinds: list[str]
    hidden: Vector
    hidden_bias: Vector
    output: Vector
    rows: dict[str, int]
    linear: Vector
    phrases: dict[str, str]
    counts: dict[str, int]

    def odds(self, dense: Vector, names: list[str]) -> Odds:
        # einsum adds in one thread and one order, where a matrix product need not.
        active = np.maximum(np.einsum("ij,j", self.hidden, dense) + self.hidden_bias, 0)
        rows = [self.rows[name] for name in names if name in self.rows]
        totals = np.einsum("ij,j", self.output, active) + self.linear[rows].sum(axis=0)
        shares = np.exp(totals - totals.max())
        return dict(zip(self.kinds, (shares / shares.sum()).tolist(), strict=True))


@cache
def shipped() -> Model:
    with np.load(WEIGHTS) as stored:
        kinds, names, phrases, words = (
            stored[name].tobytes().decode().split("\n") for name in ("kinds", "names", "phrases", "words")
        )
        hidden, bias, output, linear = (
            stored[name].astype(np.float32) for name in ("hidden", "hidden_bias", "output", "linear")
        )
        return Model(
            kinds,
            hidden,
            bias,
            output,
            {name: row for row, name in enumerate(names)},
            linear,
            dict(zip(phrases, (kinds[kind] for kind in stored["phrase_kinds"]), strict=True)),
            dict(zip(words, stored["counts"].tolist(), strict=True)),
        )


@cache
def cues() -> dict[str, re.Pattern[str]]:
    table = tomllib.loads(WEIGHTS.with_name("cues.toml").read_text(encoding="utf-8"))
    return {
        kind: re.compile(rf"\b({'|'.join(words.split()).replace('_', ' ')})\b")
        for kind, words in table.items()
    }


def phrase(clause: Clause) -> str:
    return clause.text + " ?" * clause.is_question


def odds_of(clause: Clause, encoding: Encoding, people: Container[int] = ()) -> Odds:
    return shipped().odds(dense_features(encoding), named_features(clause, people))


def encoded(clause: Clause) -> Encoding:
    """Nearly anything may be asked "in this town", and the encoder would take that for the point."""
    return _encoding(_SETTING.sub(r"\1", phrase(clause)))


# Players say the same few things. One takes up to 200 kB.
_encoding = lru_cache(maxsize=128)(Encoding)


def dense_features(encoding: Encoding) -> Vector:
    _, first, second, third = encoding.layers
    parts = np.stack([first.mean(axis=0), third.mean(axis=0), second[1], second.max(axis=0)])
    parts -= parts.mean(axis=1, keepdims=True)
    features: Vector = (parts / np.linalg.norm(parts, axis=1, keepdims=True)).ravel()
    return features


def named_features(clause: Clause, people: Container[int]) -> list[str]:
    """`people` are the positions of words that name somebody."""
    words = [PERSON if at in people else word for at, word in enumerate(clause.words)]
    words = [word for before, word in pairwise(["", *words]) if not before == word == PERSON]
    names = ["any", f"length {len(words).bit_length()}", f"asks {clause.is_question}"]
    names += (f"opens {' '.join(words[:size])}" for size in (2, 3))
    names += (f"three {' '.join(words[at : at + 3])}" for at in range(len(words) - 2))
    for sentence in split("", " ".join(words) + "?" * clause.is_question):
        names += wording(sentence)
    return list(dict.fromkeys(names))
