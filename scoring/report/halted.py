"""A run's episodes that were halted in play, as by its budget. They have a journal, and no record yet."""

import json
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from middleham.text import one_line
from scoring.report.sources import Run
from scoring.report.summary import HALTED, Summary, calls_of, cost_of, fingerprint
from world.registry import rule_set
from world.suites import level_part


def agent_part(path: Path) -> str:
    """A run names its files AGENT--OBJECTIVE--SEED--..., with any seat next."""
    return path.stem.partition("--")[0]


def halted_episodes(run: Run, others: Mapping[str, Summary]) -> Iterator[Summary]:
    """`others` has an episode for each AGENT and AGENT--OBJECTIVE, which says who played and under what.

    The short episodes finish first, and those are mostly wins. A halt can't favour anyone in jazz, where
    an episode is one reply, or at a shared table, which it stops for all.
    """
    for path in run.journals_without_records():
        agent, objective, seed, seat, *_ = [*path.stem.split("--"), *[""] * 3]
        other = others.get(f"{agent}--{objective}") or others.get(agent)
        if other is None or other.table or other.transposed is not None or not seed.lstrip("-").isdecimal():
            continue
        rules = rule_set(other.conditions.rules)
        levels = [str(level) for level in rules.brief.levels if level_part(level) in path.stem.split("--")]
        summary = Summary(
            fingerprint(str(path.resolve())),
            one_line(str(path)),
            other.conditions,
            other.player,
            objective,
            int(seed),
            HALTED,
            cost=_cost(path),
            seat=other.seat and seat,
            level="".join(levels),
        )
        scores = rules.profile.scores.values()
        summary.as_loss = replace(
            summary, forfeit=True, scores={one.key: float(one.lowest) for one in scores}
        )
        yield summary


def _cost(journal: Path) -> float | None:
    calls = []
    with suppress(OSError):
        for line in journal.read_bytes().splitlines():
            # A kill may have torn the last line.
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                calls.append(json.loads(line)["call"])
    return cost_of(calls_of({"calls": calls}))
