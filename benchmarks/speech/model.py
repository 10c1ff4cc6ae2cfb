"""The speech judge's network in PyTorch, and how it is written out for ONNX Runtime."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn
from torch.nn import functional as F

from agents.speech_judge.encoder import FOLDER
from agents.speech_judge.features import Features
from agents.speech_judge.network import PARTS
from agents.speech_judge.subjects import KINDS
from benchmarks.speech.pack_encoder import LARGEST, Graph

NEVER = -1e4
_WIDTH, _HEADS, _RANK, _SLIM, _GATES, _HIDDEN, _DROPOUT = 384, 12, 40, 192, 24, 48, 0.08
# This much of a learned vector tells what a line is about, and the rest whether it is answered.
_LEARNED, _ABOUTNESS = 128, 96
MOST_KINDS = 1 + max(map(len, PARTS.values()))
# The kinds of subject that each part may be about.
_ABOUT = dict.fromkeys(PARTS, frozenset(KINDS) - {"choice"}) | {"choice": {"choice"}, "answer": set()}


class _Dense(nn.Module):
    """A published layer, which stays as it is, and a difference of low rank, which is learned."""

    def __init__(self, weight: np.ndarray, bias: np.ndarray) -> None:
        super().__init__()
        self.weight, self.bias = (torch.tensor(one).bfloat16().contiguous() for one in (weight, bias))
        self.down = nn.Parameter(torch.randn(weight.shape[0], _RANK) * weight.shape[0] ** -0.5)
        self.up = nn.Parameter(torch.zeros(_RANK, weight.shape[1]))

    def forward(self, x: Tensor) -> Tensor:
        return torch.addmm(self.bias, x, self.weight).addmm_(x @ self.down.bfloat16(), self.up.bfloat16())


class Tuned(nn.Module):
    """The encoder's upper three layers. They are also told of the context, and give all their states."""

    def __init__(self, sample: Features) -> None:
        super().__init__()
        self.published = onnx.load(FOLDER / "upper.onnx").graph
        values = {one.name: numpy_helper.to_array(one) for one in self.published.initializer}
        self.dense, self.norms = nn.ModuleList(), []
        for node in self.published.node:
            given = [values[name] for name in node.input if name in values]
            if node.op_type == "DynamicQuantizeMatMul":
                self.dense.append(_Dense(given[0] * given[1], given[2]))
            elif node.op_type == "LayerNormalization":
                self.norms.append([torch.tensor(one).bfloat16() for one in given])
        self.marks = nn.Parameter(torch.zeros(sample.marks.shape[-1], _WIDTH))
        self.scene = nn.Parameter(torch.zeros(sample.scene.shape[-1], _WIDTH))

    def forward(self, states: Tensor, marks: Tensor, scene: Tensor, padding: Tensor) -> Tensor:
        (count, length), every = padding.shape, []
        x = (states + marks @ self.marks + (scene @ self.scene)[:, None]).bfloat16().flatten(0, 1)
        for layer in range(3):
            *views, mixed, wide, narrow = self.dense[6 * layer : 6 * layer + 6]
            query, key, value = (one(x).view(count, length, _HEADS, -1).transpose(1, 2) for one in views)
            scores = query @ key.transpose(2, 3) * query.shape[-1] ** -0.5 + padding.bfloat16()[:, None, None]
            attended = (scores.softmax(-1) @ value).transpose(1, 2).reshape(x.shape)
            x = F.layer_norm(x + mixed(attended), (_WIDTH,), *self.norms[2 * layer])
            x = F.layer_norm(x + narrow(F.gelu(wide(x))), (_WIDTH,), *self.norms[2 * layer + 1])
            every.append(x)
        return torch.cat(every, -1).view(count, length, -1).float()

    def stored(self, path: Path) -> dict[str, Tensor]:
        stored = onnx.load(path, load_external_data=False).graph.initializer
        halves = (numpy_helper.to_array(one) for one in stored if one.data_type == TensorProto.FLOAT16)
        return {name: torch.tensor(one).float() for name, one in zip(self.state_dict(), halves, strict=True)}

    def save(self, path: Path) -> None:
        """The file has only what was learned, and points into upper.onnx for the published weights."""
        graph, layers, stored = Graph({}), iter(self.dense), (FOLDER / "upper.onnx").read_bytes()

        def whole(weights: Tensor) -> str:
            return graph.node("Cast", weights.detach().numpy().astype(np.float16), to=TensorProto.FLOAT)

        told = [graph.node("MatMul", name, whole(getattr(self, name))) for name in ("marks", "scene")]
        renamed, ends = {"states": graph.node("Add", "states", graph.node("Add", *told))}, []
        for node in self.published.node:
            given = [renamed.get(name, name and f"upper {name}") for name in node.input]
            if node.op_type == "DynamicQuantizeMatMul":
                # ONNX Runtime works these out once, as it loads the file.
                layer = next(layers)
                weight = graph.node("Mul", graph.node("Cast", given[1], to=TensorProto.FLOAT), given[2])
                weight = graph.node("Add", weight, graph.node("MatMul", whole(layer.down), whole(layer.up)))
                largest = graph.node("ReduceMax", graph.node("Abs", weight), axes=[0], keepdims=0)
                scale = graph.node("Div", largest, np.array(LARGEST, np.float32))
                rounded = graph.node("Round", graph.node("Div", weight, scale))
                given[1:3] = graph.node("Cast", rounded, to=TensorProto.INT8), scale
            attributes = {one.name: helper.get_attribute_value(one) for one in node.attribute}
            renamed[node.output[0]] = graph.node(node.op_type, *given, domain=node.domain, **attributes)
            ends += [renamed[node.output[0]]] * (node.op_type == "LayerNormalization")
        for published in self.published.initializer:
            graph.constants.append(one := numpy_helper.from_array(numpy_helper.to_array(published)))
            one.name = f"upper {published.name}"
            if one.data_type == TensorProto.INT8:
                where = (stored.index(one.raw_data), len(one.raw_data))
                onnx.external_data_helper.set_external_data(one, "upper.onnx", *where)
                one.ClearField("raw_data")
        shapes = {
            "states": (1, "length", _WIDTH),
            "marks": (1, "length", len(self.marks)),
            "scene": (1, len(self.scene)),
        }
        given = [helper.make_tensor_value_info(name, TensorProto.FLOAT, one) for name, one in shapes.items()]
        graph.save(path, given, graph.node("Concat", *ends[1::2], axis=2), shape=(1, "length", 3 * _WIDTH))


class _Largest(torch.autograd.Function):
    """The exporter's own version has a branch, whose shapes ONNX Runtime gets wrong."""

    @staticmethod
    def forward(_, blank: Tensor, owners: Tensor, values: Tensor) -> Tensor:
        return blank.scatter_reduce(2, owners, values, "amax")

    @staticmethod
    def symbolic(graph, *given):
        return graph.op("ScatterElements", *given, axis_i=2, reduction_s="max").setType(given[0].type())


def _largest(blank: Tensor, owners: Tensor, values: Tensor) -> Tensor:
    """The largest of each owner's values."""
    given = (blank, owners, values)
    return _Largest.apply(*given) if torch.onnx.is_in_onnx_export() else _Largest.forward(None, *given)


class Parts(nn.Module):
    """Each part of a line attends to some of its words, and from them takes a kind and weighs the subjects.

    Any subject is known by its likeness to those words, its names among them and its place in the talk.
    One of `names` also has a learned vector.
    """

    def __init__(self, sample: Features, names: Sequence[str]) -> None:
        super().__init__()
        self.names = names
        self.learned = nn.Parameter(torch.zeros(len(names), _LEARNED))
        self.by_words = nn.Linear(3 * _WIDTH, _LEARNED)
        self.by_summary = nn.Linear(_SLIM + 2 * _LEARNED, _LEARNED)
        parts, traits, ways = len(PARTS), sample.traits.shape[-1], sample.links.shape[-1]
        self.slim = nn.Linear(3 * _WIDTH + sample.marks.shape[-1], _SLIM)
        self.attend = nn.Linear(_SLIM, 2 * parts)
        self.mix = nn.Linear(2 * _SLIM + sample.scene.shape[-1] + 2 * _LEARNED, _SLIM)
        self.own = nn.Parameter(torch.zeros(parts, _SLIM))
        self.kinds = nn.Parameter(torch.randn(parts, _SLIM, MOST_KINDS) * 0.03)
        self.gates = nn.Linear(_SLIM, _GATES)
        signs = 9 + 2 * ways
        self.by_signs, self.by_traits = nn.Linear(2 * signs, _HIDDEN), nn.Linear(2 * traits, _HIDDEN)
        self.by_line, self.by_part = nn.Linear(_GATES + 3, _HIDDEN), nn.Parameter(torch.zeros(3, _HIDDEN))
        self.scores = nn.Linear(_HIDDEN, 2)
        self.wants = nn.Linear(_GATES, 2 * traits)
        self.direct = nn.Parameter(torch.tensor([3.0] + [0.0] * (signs - 4) + [2.0, 0, 0]))
        self.by_name = nn.Parameter(torch.tensor([3.0, 2, 2] + [0.5] * (ways - 3)))
        absent = [[NEVER * (at > len(acts)) for at in range(MOST_KINDS)] for acts in PARTS.values()]
        barred = [[NEVER * (kind not in _ABOUT[part]) for kind in KINDS] for part in PARTS]
        self.absent, self.barred = (
            torch.tensor(absent),
            F.pad(torch.tensor(barred), (0, 2 * traits - len(KINDS))),
        )

    def forward(
        self, states, marks, scene, traits, links, known, setting, meanings, owners, parents, batch=None
    ):
        """A `batch` shares `meanings`, and has each line's rows of it and two kinds of padding."""
        rows, padding, missing = batch or (None, torch.zeros_like(states[..., 0]), 0)
        parts, count = len(PARTS), traits.shape[1]
        slim = F.dropout(F.gelu(self.slim(torch.cat([states, marks], -1))), _DROPOUT, self.training)
        looks = self.attend(slim).transpose(1, 2) + padding[:, None]
        attention, points = looks[:, :parts].log_softmax(-1), looks[:, parts:].sigmoid()
        present = F.dropout(F.embedding(setting, self.learned, 0).flatten(1), _DROPOUT, self.training)
        whole = torch.cat([(slim + padding[..., None]).amax(1), scene, present], -1)
        whole = whole[:, None].expand(-1, parts, -1)
        summary = F.gelu(self.mix(torch.cat([attention.exp() @ slim, whole], -1)) + self.own)
        summary = F.dropout(summary, _DROPOUT, self.training)
        kinds = (summary[:, :, None] @ self.kinds)[:, :, 0] + self.absent

        named = (points @ links.flatten(2)).reshape(-1, parts, count, links.shape[-1]).clamp(max=2)
        gates, is_detail = self.gates(summary).tanh(), (parents > 0)[..., None]
        # A detail is also judged by its subject's traits and signs.
        traits = torch.cat([traits, traits.gather(1, parents[..., None].expand_as(traits)) * is_detail], -1)
        wanted = self.wants(gates) + self.barred
        subjects = wanted @ traits.transpose(1, 2) + (named * self.by_name).sum(-1) + missing

        # Only the questions and the choice, which are the first three parts, are compared by meaning.
        read = attention[:, :3].exp() @ states
        queries = F.normalize(read[..., -_WIDTH:], dim=-1)
        sought = self.by_words(F.dropout(read, _DROPOUT, self.training))
        sought = sought + self.by_summary(torch.cat([summary[:, :3], present[:, None].expand(-1, 3, -1)], -1))
        fits = self._fits(F.dropout(sought, _DROPOUT, self.training), known)
        if rows is None:
            # ONNX Runtime would copy all the meanings to transpose them.
            alike = (meanings @ queries[0].T).T[None]
        else:
            alike = F.linear(queries, meanings).gather(2, rows[:, None].expand(-1, 3, -1))
        owners = owners[:, None].expand(-1, 3, -1)
        blank = torch.zeros_like(traits[:, None, :, :2].flatten(2)).expand(-1, 3, -1)
        nearest = _largest(blank, owners, alike).reshape(-1, 3, count, 2)
        near = blank.scatter_add(2, owners, (10 * alike - 3).exp()).reshape(-1, 3, count, 2).log1p() / 10
        best = nearest.amax(2, keepdim=True)
        anywhere = links.sum(1).clamp(max=2)[:, None].expand(-1, 3, -1, -1) / 2
        signs = torch.cat([4 * nearest, 4 * near, 4 * (nearest - best), named[:, :3], anywhere, fits], -1)
        of_parent = signs.gather(2, parents[:, None, :, None].expand_as(signs)) * is_detail[:, None]
        extent = torch.cat([(points[:, :3] @ marks[..., :1]).log1p(), 4 * best[:, :, 0]], -1)
        hidden = self.by_signs(torch.cat([signs, of_parent], -1)) + self.by_traits(traits)[:, None]
        hidden = hidden + (self.by_line(torch.cat([gates[:, :3], extent], -1)) + self.by_part)[:, :, None]
        scores = self.scores(hidden.relu())
        subjects = torch.cat(
            [subjects[:, :3] + 3 * scores[..., 0] + (signs * self.direct).sum(-1), subjects[:, 3:]], 1
        )
        unanswered = F.logsigmoid(2 * scores[:, 0, :, 1] + 2 * fits[:, 0, :, 1])
        outputs = kinds.log_softmax(-1), subjects.log_softmax(-1), unanswered, attention
        return outputs if batch is None else (*outputs, queries)

    def _fits(self, sought: Tensor, known: Tensor) -> Tensor:
        """For each part and subject: how well they fit, how far it is unanswered, and whether it is known."""
        learned = torch.cat([torch.zeros_like(self.learned[:1]), self.learned[1:]])
        rows, fits = known.flatten(1)[:, None].expand(-1, 3, -1), []
        for share in (slice(_ABOUTNESS), slice(_ABOUTNESS, None)):
            both = F.linear(sought[..., share], learned[:, share]).gather(2, rows)
            fits.append(both.reshape(-1, 3, known.shape[1], 2).sum(-1) / 2)
        return torch.stack([*fits, (known.amax(-1) > 0).float()[:, None].expand(-1, 3, -1)], -1)

    def stored(self, path: Path) -> dict[str, Tensor]:
        model = onnx.load(path)
        stored = {one.name: numpy_helper.to_array(one) for one in model.graph.initializer}
        names = next(one.value for one in model.metadata_props if one.key == "learned").split("\n")
        rows = {name: row for row, name in enumerate(names)}
        stored["learned"] = stored["learned"][[rows.get(name, 0) for name in self.names]]
        return {name: torch.tensor(stored[name]) for name in self.state_dict()}

    def save(self, path: Path, sample: dict[str, Tensor], fingerprint: str) -> None:
        sizes = {name: {1: "length"} for name in ("states", "marks")} | {"meanings": {0: "rows"}}
        sizes |= {name: {1: "subjects"} for name in ("traits", "known", "parents")} | {"owners": {1: "rows"}}
        sizes["links"] = {1: "length", 2: "subjects"}
        torch.onnx.export(
            self,
            tuple(sample.values()),
            path,
            input_names=[*sample],
            dynamic_axes=sizes,
            opset_version=18,
            dynamo=False,
            do_constant_folding=False,
        )
        model = onnx.load(path)
        helper.set_model_props(model, {"fingerprint": fingerprint, "learned": "\n".join(self.names)})
        onnx.save(model, path)
