"""Tunes the speech judge's encoder and trains its network, on the lines in tests/agents/speech_lines.

    python -m benchmarks.speech.train [--lines N] [--resume [FOLDER]] [--seed N] [--out FOLDER]

It rewrites tuned.onnx, parts.onnx and meanings.npz in agents/speech_judge/minilm. Run it after any change
to those lines or to the features. It needs `torch` and `onnx`, which the project does not install.
"""

import argparse
import gc
import time
from collections.abc import Mapping
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from agents.speech_judge.encoder import FOLDER
from agents.speech_judge.features import Features
from benchmarks.speech.batches import BATCH, Batches
from benchmarks.speech.fingerprint import fingerprint
from benchmarks.speech.lessons import Teacher
from benchmarks.speech.model import MOST_KINDS, NEVER, Parts, Tuned
from benchmarks.speech.pack_meanings import pack_meanings

_LINES, _ENCODER_RATE, _PARTS_RATE, _LEARNED_RATE, _DECAY = 490_000, 1.1e-3, 1.6e-3, 9e-3, 0.03
_LINES_AT_FULL_RATE, _SMOOTHING, _ANCHOR, _FOCUS = 280_000, 0.003, 0.4, 0.15
_ALL_UNKNOWN, _ONE_UNKNOWN, _STEPS_BETWEEN_SAVES = 0.13, 0.04, 1000


def _loss(tuned: Tuned, parts: Parts, meanings: Tensor, batch: Mapping[str, Tensor]) -> Tensor:
    states, marks, scene, traits, links, known, setting = (batch[name] for name in Features._fields)
    # What is new to the judge must be found without a vector: a whole game, or one subject among the known.
    is_kept = torch.rand(len(known), 1) > _ALL_UNKNOWN
    known = known * (is_kept & (torch.rand(known.shape[:2]) > _ONE_UNKNOWN))[..., None]
    setting = setting * (is_kept & (torch.rand(setting.shape) > _ALL_UNKNOWN))
    given = (marks, scene, traits, links, known, setting, meanings, batch["owners"], batch["parents"])
    shared = (batch["rows"], batch["padding"], batch["missing"])
    kinds, subjects, beyond, attention, queries = parts(
        tuned(states, marks, scene, batch["padding"]), *given, shared
    )
    right_kinds, right_subjects, unanswered, span, anchor, focus = (
        batch[name] for name in ("kinds", "subjects", "unanswered", "span", "anchor", "focus")
    )
    each = torch.where(right_kinds, kinds[:, None], NEVER).logsumexp(-1)
    each = each + torch.where(right_subjects, subjects[:, None], NEVER).logsumexp(-1)
    loss = (
        -each.sum(-1).logsumexp(-1).clamp(min=-30).sum()
        - _SMOOTHING * kinds[kinds > NEVER / 2].sum() / MOST_KINDS
    )
    within = (1 - beyond.exp()).clamp(min=1e-6).log()
    loss = loss - beyond[unanswered == 1].sum() - within[unanswered == 0].sum()
    # The point's query stays near its meaning as published, which is how every subject's examples are known.
    pointed = torch.nonzero(focus >= 0)[:, 0]
    loss = loss + _ANCHOR * (1 - (queries[pointed, focus[pointed]] * anchor[pointed]).sum(-1)).sum()
    loss = (
        loss
        - _FOCUS * torch.where(span[pointed], attention[pointed, focus[pointed]], -30).logsumexp(-1).sum()
    )
    return loss / len(focus)


def train(lines: int, start: Path | None, seed: int, out: Path) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    fitted_to = fingerprint()
    teacher = Teacher(f"{fitted_to} {seed}")
    pack_meanings(case.context for case in teacher.cases)
    batches, steps, losses = Batches(teacher), lines // BATCH, []
    features, index = batches.sample()
    sample = {name: torch.from_numpy(one[None]) for name, one in features._asdict().items()}
    sample |= {"states": sample["states"].repeat(1, 1, 3), "meanings": torch.from_numpy(index.meanings)}
    sample |= {name: torch.from_numpy(getattr(index, name)[None]) for name in ("owners", "parents")}
    tuned, parts = Tuned(features), Parts(features, batches.names)
    for network, name in ((tuned, "tuned.onnx"), (parts, "parts.onnx")) if start else ():
        network.load_state_dict(network.stored(start / name))
    # A short run could not settle again from a high rate.
    top = min(1, lines / _LINES_AT_FULL_RATE)
    groups = [
        {"params": tuned.parameters(), "lr": _ENCODER_RATE},
        {"params": [one for one in parts.parameters() if one is not parts.learned], "lr": _PARTS_RATE},
        # A subject is meant once in a hundred steps, so its gradient's size is remembered for longer.
        {"params": [parts.learned], "lr": _LEARNED_RATE, "betas": (0.9, 0.9995)},
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_DECAY, fused=True)
    pace = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: top * min((step + 1) / 100, 1.25 * (1 - step / (steps or 1)), 1)
    )
    # The caches hold millions of objects and few cycles, so collecting would take most of the time.
    gc.disable()
    loader = torch.utils.data.DataLoader(
        batches, None, num_workers=1, prefetch_factor=32, multiprocessing_context="fork"
    )
    for step, batch in enumerate(islice(loader, steps), 1):
        loss = _loss(tuned, parts, batches.meanings, batch)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_([*tuned.parameters(), *parts.parameters()], 2)
        optimiser.step()
        pace.step()
        losses.append(loss.item())
        if step % 200 == 0:
            print(
                f"step {step} of {steps}: loss {np.mean(losses[-200:]):.3f}, {time.process_time():.0f} s",
                flush=True,
            )
        if step % _STEPS_BETWEEN_SAVES == 0 or step == steps:
            tuned.save(out / "tuned.onnx")
            parts.eval().save(out / "parts.onnx", sample, fitted_to if step == steps else "unfinished")
            parts.train()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=_LINES)
    parser.add_argument(
        "--resume", type=Path, nargs="?", const=FOLDER, help="go on from these, or the shipped"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=FOLDER)
    options = parser.parse_args()
    train(options.lines, options.resume, options.seed, options.out)
