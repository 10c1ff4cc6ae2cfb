"""Finds a case that a built-in player wins from the text alone, which is thereby known to be fair."""

import random
from collections.abc import Iterable

from agents.built_in import built_in_player
from middleham.connection import Reply
from middleham.records import Entry
from world.contract import RuleSet
from world.sources import Sources


def first_solved(rules: RuleSet, solver: str, options: Entry, seeds: Iterable[int]) -> int | None:
    """The first such seed, in a game for one."""
    return next((seed for seed in seeds if _is_solved(rules, solver, options | {"seed": seed})), None)


def _is_solved(rules: RuleSet, solver: str, options: Entry) -> bool:
    game = rules.open(rules.deal(options, Sources(), random.Random(0)))
    # As in a run's first repeat, so that a run of this seed shows the same win.
    player = built_in_player(rules, solver, options["objective"], f"{options['seed']} 0")
    (seat,) = game.to_move()
    text = game.opening(seat)
    while game.to_move():
        line = player.move(Reply(text, {"episode": game.view(seat)}))
        text = game.step({seat: game.read(seat, line)}).texts[seat]
    return bool(game.results()[seat]["success"])
