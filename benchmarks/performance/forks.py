"""The median time of a reset and of a fork in the chat environment, from the call to its first messages."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

import psutil

from agents.built_in import built_in_player
from benchmarks.performance.figures import Figure
from middleham import ChatEnv, PrivateServer, Step
from middleham.connection import Reply
from world.registry import rule_set

TIMES, TARGET_MS = 60, 20
# Each game with its options, who plays it up to the fork, and that turn: 50, or as late as the game allows.
GAMES = (
    ("classic", {}, "random", 49),
    ("intrigue", {}, "blind", 50),
    ("market", {}, "trader", 23),
    ("inquest", {"level": 5}, "random-questions", 50),
)


def measure(scratch: Path) -> Iterator[Figure]:
    with PrivateServer() as server:
        for rules, options, player, turn in GAMES:
            with ChatEnv(rules, mode="conversation", server=server) as env:
                yield from _of_game(env, rules, options, player, turn, scratch / "record.jsonl")


def _of_game(
    env: ChatEnv, rules: str, options: dict[str, int], player: str, turn: int, path: Path
) -> Iterator[Figure]:
    seeds = iter(range(TIMES + 1))
    yield from _timed(f"{rules}: reset", lambda: env.reset(seed=next(seeds), **options))
    turn = _play_to(env, env.reset(seed=1, **options), rules, player, turn)
    yield from _timed(f"{rules}: fork at turn {turn}", env.fork)
    yield from _timed(f"{rules}: fork back to turn {turn - 1}", lambda: env.fork(turn - 1))
    env.finish().record.save(path)
    yield from _timed(f"{rules}: fork a record's file at turn {turn}", lambda: env.reset_to(path, turn))


def _play_to(env: ChatEnv, step: Step, rules: str, name: str, turn: int) -> int:
    """Gives the turn that it came to. It stops short of a move that would end the game."""
    player = built_in_player(rule_set(rules), name, step.view["objective"], "0")
    while step.view["turns"] < turn:
        line = player.move(Reply(step.text, {"episode": step.view}))
        with env.fork() as trial:
            if trial.step(line).done:
                break
        step = env.step(line)
    return step.view["turns"]


def _timed(name: str, work: Callable[[], object]) -> Iterator[Figure]:
    """The CPU is that of this process and the server's, and doesn't depend on what else is running."""
    processes = [psutil.Process(), *psutil.Process().children(recursive=True)]
    made = [work()]
    times, cpu_before = [], sum(sum(one.cpu_times()[:2]) for one in processes)
    for _ in range(TIMES):
        began = time.perf_counter()
        made.append(work())
        times.append(time.perf_counter() - began)
    cpu = sum(sum(one.cpu_times()[:2]) for one in processes) - cpu_before
    for fork in made:
        if isinstance(fork, ChatEnv):
            fork.close()
    yield Figure(name, 1000 * median(times), "ms", at_most=TARGET_MS)
    yield Figure("  its mean CPU", 1000 * cpu / TIMES, "ms")
