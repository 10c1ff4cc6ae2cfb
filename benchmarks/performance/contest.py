"""Measures the CPU of several programs for a unit of work, once each is past its start-up.

A shared machine's speed drifts by more than the differences that are sought. So the programs take turns of
half a second, each alone while the others are stopped, and all of them meet the same drift.
"""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

import psutil

from tests.support.processes import wait_until

_TURN_SECONDS = 0.5


@dataclass(frozen=True)
class Contender:
    """`arguments` are Python's, for more work than there is time to finish. `done` counts the work so far.

    `between` is called after each of its turns.
    """

    arguments: Sequence[object]
    done: Callable[[], int]
    python: str = sys.executable
    environment: Mapping[str, str] = field(default_factory=dict)
    between: Callable[[], None] = lambda: None


def cpu_seconds_a_unit(contenders: Sequence[Contender], warm_units: int, seconds_each: int) -> list[float]:
    with ExitStack() as stack:
        trees = [_warmed_up(contender, warm_units, stack) for contender in contenders]
        before = [(_cpu(tree), contender.done()) for tree, contender in zip(trees, contenders, strict=True)]
        for _ in range(round(seconds_each / _TURN_SECONDS)):
            for tree, contender in zip(trees, contenders, strict=True):
                _signal(tree, signal.SIGCONT)
                time.sleep(_TURN_SECONDS)
                _signal(tree, signal.SIGSTOP)
                contender.between()
        for tree, contender in zip(trees, contenders, strict=True):
            assert tree[0].status() != psutil.STATUS_ZOMBIE, f"{contender.arguments} ended early"
        return [
            (_cpu(tree) - cpu) / (contender.done() - done)
            for tree, contender, (cpu, done) in zip(trees, contenders, before, strict=True)
        ]


def _warmed_up(contender: Contender, units: int, stack: ExitStack) -> list[psutil.Process]:
    command = [contender.python, *map(str, contender.arguments)]
    environment, quiet = {**os.environ, **contender.environment}, subprocess.DEVNULL
    tree = [process := psutil.Popen(command, env=environment, stdout=quiet, stderr=quiet)]
    stack.callback(process.wait)
    stack.callback(_signal, tree, signal.SIGKILL)
    wait_until(lambda: process.poll() is not None or contender.done() >= units, seconds=300)
    assert process.poll() is None, f"{command} ended early"
    tree += process.children(recursive=True)
    _signal(tree, signal.SIGSTOP)
    return tree


def _signal(tree: list[psutil.Process], number: int) -> None:
    for process in tree:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(number)


def _cpu(tree: list[psutil.Process]) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in tree)
