"""Packs all-MiniLM-L6-v2 as the judge ships it: in two halves, with English tokens and one-byte weights.

    python -m benchmarks.speech.pack_encoder MODEL_FOLDER OUT_FOLDER

MODEL_FOLDER has the published model.safetensors and vocab.txt. This needs `onnx` and
`safetensors`, which the project does not install.
"""

import re
import sys
from pathlib import Path

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper, save

_KEPT_TOKEN = re.compile(r"\[(UNK|CLS|SEP)\]|(##)?[a-z]+|(##)?\d|[1-9]\d|[?!.,']")
_POSITIONS, _HEADS, _STATES = 64, 12, (1, "length", 384)
# Without VNNI, x86 adds pairs of products in 16 bits, which weights of more than 7 bits would overflow.
LARGEST = 63


class Graph:
    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.weights, self.nodes, self.constants = weights, [], []

    def node(self, op: str, *inputs: str | np.ndarray, domain: str = "", **attributes: object) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        self.nodes.append(helper.make_node(op, names, [f"n{len(self.nodes)}"], domain=domain, **attributes))
        return self.nodes[-1].output[0]

    def _constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def dense(self, x: str, name: str) -> str:
        rows, scales = _quantised(self.weights[f"{name}.weight"])
        bias = self.weights[f"{name}.bias"]
        return self.node("DynamicQuantizeMatMul", x, rows.T, scales, "", bias, domain="com.microsoft")

    def normalised_sum(self, a: str, b: str, name: str) -> str:
        scale, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.node("LayerNormalization", self.node("Add", a, b), scale, bias, epsilon=1e-12)

    def layer(self, x: str, name: str) -> str:
        parts = [self.dense(x, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        attended = self.node("MultiHeadAttention", *parts, domain="com.microsoft", num_heads=_HEADS)
        mixed = self.dense(attended, f"{name}.attention.output.dense")
        x = self.normalised_sum(x, mixed, f"{name}.attention.output")
        wide = self.node("Gelu", self.dense(x, f"{name}.intermediate.dense"), domain="com.microsoft")
        return self.normalised_sum(x, self.dense(wide, f"{name}.output.dense"), f"{name}.output")

    def save(self, path: Path, given: list[ValueInfoProto], *results: str, shape: tuple = _STATES) -> None:
        outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, shape) for name in results]
        graph = helper.make_graph(self.nodes, path.stem, given, outputs, self.constants)
        versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        save(helper.make_model(graph, opset_imports=versions, ir_version=8), path)


def _quantised(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = np.abs(rows).max(axis=1) / LARGEST
    return np.rint(rows / scales[:, None]).astype(np.int8), scales.astype(np.float32)


def pack(model: Path, out: Path) -> None:
    from safetensors.numpy import load_file

    weights = load_file(model / "model.safetensors")
    tokens = (model / "vocab.txt").read_text(encoding="utf-8").split("\n")
    kept = [at for at, token in enumerate(tokens) if _KEPT_TOKEN.fullmatch(token)]
    (out / "tokens.txt").write_text("".join(f"{tokens[at]}\n" for at in kept), encoding="utf-8")

    lower = Graph(weights)
    rows, scales = _quantised(weights["embeddings.word_embeddings.weight"][kept])
    words = lower.node("Cast", lower.node("Gather", rows, "tokens"), to=TensorProto.FLOAT)
    words = lower.node("Mul", words, lower.node("Gather", scales[:, None], "tokens"))
    places = weights["embeddings.position_embeddings.weight"][:_POSITIONS]
    places = places + weights["embeddings.token_type_embeddings.weight"][0]
    places = lower.node("Slice", places, np.array([0]), lower.node("Shape", "tokens", start=1))
    states = [lower.normalised_sum(words, places, "embeddings")]
    for number in (0, 1, 2):
        states.append(lower.layer(states[-1], f"encoder.layer.{number}"))
    given = helper.make_tensor_value_info("tokens", TensorProto.INT64, _STATES[:2])
    lower.save(out / "lower.onnx", [given], *states)

    upper, state = Graph(weights), "states"
    for number in (3, 4, 5):
        state = upper.layer(state, f"encoder.layer.{number}")
    given = helper.make_tensor_value_info("states", TensorProto.FLOAT, _STATES)
    upper.save(out / "upper.onnx", [given], state)


if __name__ == "__main__":
    pack(*map(Path, sys.argv[1:]))
