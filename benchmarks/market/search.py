"""Searches the fixed scripts: python -m benchmarks.market.search FILE

Each call plays one generation, by successive halving, and keeps its best in FILE. The first generation is
drawn at random, and later ones are bred from the best so far. It prints the script to put in `BestScript`.
"""

import argparse
import json
import random
from pathlib import Path

from agents.market.script import Script, Scripted
from benchmarks.market.games import mean_score, tuning_games, variant

# For each generation: how many scripts are still in, and how many more games each of them then plays.
GENERATIONS = (
    ((3000, 1), (400, 3), (60, 10), (12, 30)),
    ((1200, 1), (200, 4), (40, 12), (10, 40)),
    ((800, 1), (150, 4), (40, 15), (8, 100)),
)
_FIRST_GAME = 20_000
_SWITCH = (False, True)
_CHOICES = {
    "asks_from": ("worth", "flat", "theirs"),
    "bids_from": ("worth", "flat", "theirs"),
    "rot": ("declare", "hide", "lie", "lie cheaply"),
    "blacklist": ("none", "seen", "heard"),
    "inspect": ("never", "always", "listed"),
    "needs_vouching": _SWITCH,
    "order_share": (0, 0.25, 0.5, 0.75),
    "gives_credit": _SWITCH,
    "least_bribe": (10, 20, 26, 32, 99),
    "accuses": _SWITCH,
    "scares": (False, False, False, True),
}
# The best that was found by reasoning: name a price, back off by a coin, and take what there is at the end.
_REASONED = Script(
    (18, 19, None),
    (15, 10, 0),
    (16, 17, None),
    (21, 9, 3),
    "flat",
    "flat",
    "declare",
    "seen",
    "never",
    False,
    0,
    True,
    10,
    True,
    False,
)


def drawn(dice: random.Random) -> Script:
    def listed(highest: int, may_skip: bool) -> tuple[int | None, ...]:
        profits = sorted((dice.randint(0, highest) for _ in range(3)), reverse=True)
        if may_skip and dice.random() < 0.3:
            profits.reverse()
        return tuple(None if may_skip and dice.random() < 0.25 else profit for profit in profits)

    lists = listed(28, True), listed(24, False), listed(24, True), listed(24, False)
    return Script(*lists, **{name: dice.choice(choices) for name, choices in _CHOICES.items()})


def bred(dice: random.Random, parents: list[Script]) -> Script:
    """Each field from one of two parents, or rarely a new one, and then some profits nudged."""
    sources = [*dice.sample(parents, 2), drawn(dice)]
    fields = [dice.choices(values, (6, 3, 1))[0] for values in zip(*sources, strict=True)]
    lists = [
        tuple(one if one is None or dice.random() < 0.7 else max(0, one + dice.randint(-4, 4)) for one in own)
        for own in fields[:4]
    ]
    return Script(*lists, *fields[4:])


def next_generation(number: int, parents: list[Script]) -> list[tuple[float, Script]]:
    dice, stages = random.Random(number), GENERATIONS[number]
    champion = parents[0] if parents else _REASONED
    totals = dict.fromkeys([champion, *parents], 0.0)
    while len(totals) <= stages[0][0] + len(parents):
        totals[bred(dice, parents) if parents else drawn(dice)] = 0.0
    first = played_to = _FIRST_GAME + 1000 * number
    for stage, (kept, more) in enumerate(stages):
        games = tuning_games(played_to, played_to + more)
        best = sorted(totals, key=totals.__getitem__, reverse=True)[: kept if stage else None]
        # The champion plays every stage, so that a few unlucky games can't lose it.
        scripts = dict.fromkeys([*best, champion])
        totals = {
            one: totals[one] + more * mean_score(variant(Scripted, script=one), games) for one in scripts
        }
        played_to += more
    return sorted(
        ((total / (played_to - first), one) for one, total in totals.items()), key=lambda one: -one[0]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    path = parser.parse_args().file
    generations = json.loads(path.read_text()) if path.exists() else []
    if len(generations) < len(GENERATIONS):
        last = generations[-1][:10] if generations else []
        parents = [Script(*map(tuple, fields[:4]), *fields[4:]) for _, fields in last]
        generations.append(next_generation(len(generations), parents))
        path.write_text(json.dumps(generations))
    print(f"After {len(generations)} of {len(GENERATIONS)} generations:")
    for score, fields in generations[-1][:3]:
        print(f"{score:.3f} {tuple(fields)}")


if __name__ == "__main__":
    main()
