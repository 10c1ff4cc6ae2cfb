"""The sentence encoder in minilm/, as it was published, and the sessions that run the judge's networks."""

import os
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

FOLDER = Path(__file__).with_name("minilm")
MEANINGS = FOLDER / "meanings.npz"
_LARGEST = 31
# This bounds the time that a line takes.
MOST_TOKENS = 56


@lru_cache(maxsize=8192)
def tokens_of(word: str) -> list[int]:
    tokens: list[int] = _tokenizer().encode(word).ids
    return tokens


def lower_states(tokens: Sequence[int]) -> Vector:
    """Each token's state after the lower three layers, between those of the end marks."""
    marked = np.array([[vocabulary()["[CLS]"], *tokens, vocabulary()["[SEP]"]]], np.int64)
    states: Vector = session("lower").run(None, {"tokens": marked})[-1]
    return states


@lru_cache(maxsize=8192)
def meaning(words: tuple[str, ...]) -> Vector:
    """Of length 1, so that the product of two is their likeness."""
    rows, stored = stored_meanings()
    row = rows.get(" ".join(words))
    found = (encoded(words) if row is None else stored[row]).astype(np.float32)
    return found / np.float32(np.linalg.norm(found))


def encoded(words: tuple[str, ...]) -> NDArray[np.int8]:
    tokens = [token for word in words for token in tokens_of(word)][:MOST_TOKENS]
    total: Vector = session("upper").run(None, {"states": lower_states(tokens)})[0][0].sum(axis=0)
    scaled: Vector = total * (_LARGEST / np.abs(total).max())
    return scaled.round().astype(np.int8)


@cache
def stored_meanings() -> tuple[dict[str, int], NDArray[np.int8]]:
    """The town's examples and answers would take many seconds to encode."""
    with np.load(MEANINGS) as stored:
        texts = stored["texts"].tobytes().decode().split("\n")
        return {text: row for row, text in enumerate(texts)}, stored["meanings"]


@cache
def vocabulary() -> dict[str, int]:
    tokens = (FOLDER / "tokens.txt").read_text(encoding="utf-8").split()
    return {token: number for number, token in enumerate(tokens)}


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer, models

    return Tokenizer(models.WordPiece(vocabulary(), unk_token="[UNK]", max_input_chars_per_word=24))


@cache
def session(name: str) -> Any:
    # ONNX Runtime reports to its maker unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(FOLDER / f"{name}.onnx", options, providers=["CPUExecutionProvider"])
