"""How each kind of agent does under the intrigue rules, through a real server, on seeds never tuned on.

Run `python -m benchmarks.intrigue`. It prints the table of `docs/intrigue.md`, and exits 1 if an agent that
ignores replies wins over 5% of any objective but for the known hole, the reader under 90%, or noise changes
the order.
`--in-process` leaves the server out, for the same table sooner.
"""

import argparse
import asyncio
import json
import random
import sys
from collections.abc import Awaitable, Callable, Iterable
from contextlib import ExitStack
from functools import partial
from itertools import product
from statistics import mean

from agents import word_judge
from agents.built_in import BuiltInPlayer, built_in_player
from benchmarks.script_search import SCRIPTS
from benchmarks.tours import Tourist
from middleham.connection import AskJudge, Connection, Reply
from middleham.records import SOLO, Record, parse_record
from middleham.signals import INTRIGUE_ACTS, Meaning, Subjects
from scoring.recording import Recording
from server.launcher.processes import RunningServer, private_server
from world.contract import Move
from world.intrigue.loading import middleham_scenario
from world.registry import rule_set

INTRIGUE = rule_set("intrigue")
FIRST_SEED = 7_300_000
NOISE = 0.2
CONNECTIONS = 6
READERS = ("reader", "blunt", "promise-breaker", "forgetful")
MOST_IGNORING_WINS = 0.05
# The rules are released, so this stays.
KNOWN_HOLE = ("sweeper", "keep_promises")
FEWEST_READER_WINS = 0.9

OBJECTIVES = tuple(middleham_scenario().objectives)
Results = dict[tuple[str, int], Record]


class Scripted:
    def __init__(self, lines: Iterable[str]) -> None:
        self._lines = iter(lines)

    def move(self, reply: Reply) -> str:
        return next(self._lines, "wait")


def noisy_judge(dice: random.Random, share: float = NOISE) -> AskJudge:
    """The default judge, but for a share of lines whose act and subject are both drawn at random."""

    async def ask(npc: str, message: str, subjects: Subjects) -> Meaning:
        if dice.random() < share:
            return Meaning.plain(dice.choice(list(INTRIGUE_ACTS)), dice.choice([None, *subjects]))
        return word_judge.understand(npc, message, subjects)

    return ask


async def play_all(
    server: RunningServer, make: Callable[[str, int], BuiltInPlayer], seeds: range, noisy: bool
) -> Results:
    cells = ((objective, seed) for objective in OBJECTIVES for seed in seeds)
    results: Results = {}

    async def play_some() -> None:
        async with await Connection.open(server.telnet) as connection:
            for objective, seed in cells:
                judge = ("noisy", noisy_judge(random.Random(f"{objective} {seed}"))) if noisy else None
                await connection.hello("measured", server.options.token, judge)
                agent = make(objective, seed)
                reply = await connection.send(f"episode start {objective} rules=intrigue seed={seed}")
                while "record" not in reply.state:
                    if reply.error:
                        raise RuntimeError(reply.text)
                    reply = await connection.send(agent.move(reply))
                record = parse_record(reply.state["record"], "the record")
                results[objective, seed] = Record(
                    {}, [{"line": turn["line"]} for turn in record.turns], record.end
                )

    await asyncio.gather(*(play_some() for _ in range(CONNECTIONS)))
    return results


async def play_in_process(make: Callable[[str, int], BuiltInPlayer], seeds: range, noisy: bool) -> Results:
    results: Results = {}
    for objective, seed in product(OBJECTIVES, seeds):
        recording = Recording.of(INTRIGUE, {"objective": objective, "seed": seed})
        judge = noisy_judge(random.Random(f"{objective} {seed}"), NOISE * noisy)
        game, agent, turns = recording.game, make(objective, seed), []
        text = game.opening(SOLO)
        while not recording.over:
            line = agent.move(Reply(text, {"episode": game.view(SOLO)}))
            move = game.read(SOLO, line)
            speech = game.speech(SOLO, move)
            text = recording.move(SOLO, Move(move.action, speech and await judge(*speech)))[0]["text"]
            turns.append({"line": line})
        results[objective, seed] = Record({}, turns, recording.end())
    return results


def win_rates(results: Results) -> list[float]:
    return [
        mean(record.end["success"] for (played, _), record in results.items() if played == objective)
        for objective in OBJECTIVES
    ]


def mean_score(results: Results) -> float:
    return float(mean(record.end["scores"]["total"] for record in results.values()))


def built_in(name: str) -> Callable[[str, int], BuiltInPlayer]:
    return lambda objective, seed: built_in_player(INTRIGUE, name, objective, str(seed))


def copycat(games: Results) -> Callable[[str, int], BuiltInPlayer]:
    """Types the reader's winning game from the next seed on which it won."""

    def make(objective: str, seed: int) -> BuiltInPlayer:
        won = sorted(
            other for (one, other), game in games.items() if one == objective and game.end["success"]
        )
        source = next((other for other in won if other > seed), won[0])
        return Scripted(turn["line"] for turn in games[objective, source].turns)

    return make


async def measure(play: Callable[..., Awaitable[Results]], seeds: range) -> bool:
    rows: dict[str, Results] = {}

    async def row(label: str, make: Callable[[str, int], BuiltInPlayer], noisy: bool = False) -> None:
        rows[label] = await play(make, seeds, noisy)
        rates = win_rates(rows[label])
        cells = [label, *(f"{rate:.1%}" for rate in (*rates, mean(rates))), f"{mean_score(rows[label]):.2f}"]
        print(f"| {' | '.join(cells)} |", flush=True)

    print(f"| Agent | {' | '.join(OBJECTIVES)} | All | Score |\n{'|---' * (len(OBJECTIVES) + 3)}|")
    for name in INTRIGUE.players:
        await row(name, built_in(name))
    for name in READERS:
        await row(f"{name}, noisy judge", built_in(name), noisy=True)
    await row("another seed's win", copycat(rows["reader"]))
    await row("exhaustive tour", lambda objective, seed: Tourist(objective, seed, thorough=True))
    await row("gambling tour", lambda objective, seed: Tourist(objective, seed, thorough=False))
    scripts = json.loads(SCRIPTS.read_text(encoding="utf-8"))
    await row("best fixed script", lambda objective, seed: Scripted(scripts[objective]))
    reply_ignoring = {label: rows[label] for label in rows if label.partition(",")[0] not in READERS}
    gated_rates = [
        rate
        for label, results in reply_ignoring.items()
        for objective, rate in zip(OBJECTIVES, win_rates(results), strict=True)
        if (label, objective) != KNOWN_HOLE
    ]
    ladders = [[mean_score(rows[name + judge]) for name in READERS] for judge in ("", ", noisy judge")]
    floor = max(map(mean_score, reply_ignoring.values()))
    return (
        max(gated_rates) <= MOST_IGNORING_WINS
        and min(win_rates(rows["reader"])) >= FEWEST_READER_WINS
        and all(ladder == sorted(ladder, reverse=True) and ladder[-1] > floor for ladder in ladders)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure who wins under the intrigue rules.")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--in-process", action="store_true")
    chosen = parser.parse_args()
    with ExitStack() as stack:
        play = (
            play_in_process if chosen.in_process else partial(play_all, stack.enter_context(private_server()))
        )
        holds = asyncio.run(measure(play, range(FIRST_SEED, FIRST_SEED + chosen.seeds)))
    print("Every target is met." if holds else "A target is missed.")
    sys.exit(not holds)


if __name__ == "__main__":
    main()
