"""Plays the checker's games again in another process, where sets have another order and the clock differs."""

import json
import os
import pickle
import random
import subprocess
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from typing import NamedTuple

from harness.trial_games import ScriptedRound, TrialGame, require
from middleham.records import Entry
from world.contract import Deal, RuleSet
from world.registry import rule_set
from world.sources import Sources

# So far from every real zone that the minute, the hour and nearly always the date are others.
_TIME_ZONE = "ODD-22:37"
_HASH_SEEDS = range(1, 30)


class Trial(NamedTuple):
    """The options that a case is dealt from, and the script of one game of it."""

    options: Entry
    script: list[ScriptedRound]


def dealt(rules: RuleSet, options: Entry, sources: Sources, dice_seed: int = 0) -> Deal:
    return rules.open(rules.deal(options, sources, random.Random(dice_seed))).deal


def accounts_from_second_process(rules: RuleSet, sources: Sources, trials: Sequence[Trial]) -> list[Entry]:
    """Each game's `TrialGame.account`."""
    seats = rules.brief.seats
    environment = os.environ | {
        "PYTHONHASHSEED": _hash_seed_that_reorders(seats if seats[1:] else tuple("abcdef")),
        "PYTHONPATH": os.pathsep.join(sys.path),
        "TZ": _TIME_ZONE,
    }
    task = pickle.dumps((rules.brief.name, replace(sources, _loaded={}), trials))
    command = [sys.executable, "-P", "-m", "harness.second_process"]
    done = subprocess.run(command, input=task, env=environment, capture_output=True)
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    require(done.returncode == 0, f"{rules.brief.name}: the same games fail in another process: {last_words}")
    accounts: list[Entry] = json.loads(done.stdout.splitlines()[-1])
    return accounts


def _hash_seed_that_reorders(words: Sequence[str]) -> str:
    """Under a seed taken at random, a set of two seats would keep its order half of the time."""
    probe = [sys.executable, "-S", "-c", f"print(ascii(list(frozenset({tuple(words)!a}))))"]
    for seed in map(str, _HASH_SEEDS):
        there = subprocess.check_output(probe, env=os.environ | {"PYTHONHASHSEED": seed}, text=True)
        if there.strip() != ascii(list(frozenset(words))):
            break
    return seed


def _main() -> None:
    name, sources, trials = pickle.load(sys.stdin.buffer)
    # A rule set that is being written may print.
    with redirect_stdout(sys.stderr):
        rules = rule_set(name)
        games = (
            TrialGame(rules, dealt(rules, options, sources)).follow(script) for options, script in trials
        )
        accounts = [game.account() for game in games]
    print(json.dumps(accounts))


if __name__ == "__main__":
    _main()
