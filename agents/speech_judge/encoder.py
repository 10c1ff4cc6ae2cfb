"""The sentence encoder in minilm/. Its lower half shows what a clause does, and the whole what it means."""

import os
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]

FOLDER = Path(__file__).with_name("minilm")
MOST_TOKENS = 32


class Encoding:
    """Each half is run when it is first needed."""

    def __init__(self, text: str) -> None:
        tokens = _tokenizer().encode(text).ids
        if len(tokens) > MOST_TOKENS:
            tokens = tokens[: MOST_TOKENS // 2] + tokens[-MOST_TOKENS // 2 :]
        self.tokens = [vocabulary()["[CLS]"], *tokens, vocabulary()["[SEP]"]]

    @cached_property
    def layers(self) -> list[Vector]:
        """Each token's state before the first layer, and after each of the lower three."""
        return [state[0] for state in _half("lower").run(None, {"tokens": np.array([self.tokens], np.int64)})]

    @cached_property
    def meaning(self) -> Vector:
        """Of length 1, so that the product of two is their likeness."""
        total: Vector = _half("upper").run(None, {"states": self.layers[-1][None]})[0][0].sum(axis=0)
        return total / np.float32(np.linalg.norm(total))


@cache
def vocabulary() -> dict[str, int]:
    tokens = (FOLDER / "tokens.txt").read_text(encoding="utf-8").split()
    return {token: number for number, token in enumerate(tokens)}


@cache
def _tokenizer() -> Any:
    from tokenizers import Tokenizer, models, pre_tokenizers

    tokenizer = Tokenizer(models.WordPiece(vocabulary(), unk_token="[UNK]", max_input_chars_per_word=24))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return tokenizer


@cache
def _half(name: str) -> Any:
    # ONNX Runtime reports to its maker unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(FOLDER / f"{name}.onnx", options, providers=["CPUExecutionProvider"])
