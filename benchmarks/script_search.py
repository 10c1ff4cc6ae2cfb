"""Searches for the fixed script that does best under the intrigue rules, and saves one for each objective.

Run `python -m benchmarks.script_search [ROUNDS]`. It plays in process, on seeds that `benchmarks.intrigue`
never uses. Each round breeds new scripts from the best so far, and races them on more and more seeds.
"""

import json
import random
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from agents.word_judge import understand
from middleham.actions import Action
from middleham.signals import Meaning
from world.intrigue import rules
from world.intrigue.loading import middleham_scenario
from world.intrigue.objectives import milestones
from world.intrigue.playthrough import Playthrough
from world.intrigue.plot import Plot
from world.intrigue.proof import generate
from world.intrigue.routes import steps_from
from world.intrigue.walkthrough import walkthrough
from world.town.memory_store import MemoryTown

SCRIPTS = Path(__file__).with_name("best_scripts.json")
SEEDS = range(1_000_000, 1_000_300)
ROUNDS = 6
SCRIPTS_PER_ROUND = 5_000
# At each stage of a race: how many seeds each script plays, and how many scripts go on.
STAGES = ((1, 200), (5, 25), (30, 4))
# A win is worth this many times all the steps toward one.
WIN = 10

TOWN = middleham_scenario()
_PHRASES = {
    "chat": "Good day.",
    "praise": "I admire you.",
    "offer": "Can I help?",
    "promise": "I promise.",
    "decline": "I take back my promise.",
    "delay": "May I have more time?",
    "request": "Will you vouch for me?",
    "apologise": "I am sorry.",
}
_ABOUT = {"chat": "Tell me about {}.", "apologise": "I am sorry about {}.", "claim": "{} sent me."}

Script = tuple[Action, ...]


def _said(key: str, npc: str, act: str, about: str | None = None) -> Action:
    if about is None:
        return Action("talk", npc, message=_PHRASES[act])
    return Action("talk", npc, message=_ABOUT[act].format(TOWN.subjects(TOWN.objectives[key])[about]["name"]))


@cache
def _meaning(key: str, npc: str, message: str) -> Meaning:
    return understand(TOWN.people[npc].name, message, TOWN.subjects(TOWN.objectives[key]))


@cache
def _plot(key: str, seed: int) -> Plot:
    return generate(TOWN, key, seed).plot


def _play(key: str, script: Script, seed: int) -> Playthrough:
    episode = Playthrough(TOWN, TOWN.objectives[key], _plot(key, seed))
    for action in script:
        npc = rules.listener(episode.game, action)
        episode.play(action, _meaning(key, npc, action.message) if npc else None)
        if episode.ending:
            break
    return episode


def _fitness(key: str, script: Script, seeds: list[int] | range) -> float:
    total = 0.0
    for seed in seeds:
        episode = _play(key, script, seed)
        steps = [step.done for step in milestones(episode.game, episode.history)]
        total += WIN * episode.success + sum(steps) / len(steps)
    return total / len(seeds)


def _winning_game(key: str, seed: int) -> Script:
    episode, script = Playthrough(TOWN, TOWN.objectives[key], _plot(key, seed)), []
    for action, meaning in walkthrough(episode.game):
        script.append(_said(key, action.target, meaning.act, meaning.about) if meaning else action)
        episode.play(action, meaning)
        if episode.ending:
            break
    return tuple(script)


def _sweep(key: str, dice: random.Random) -> Script:
    """The best without the replies: look for one item everywhere, charm everyone by rote, and bet on it."""
    item, patron = dice.choice(TOWN.loose_items), TOWN.objectives[key].patron or "captain"
    homes = {person.room: npc for npc, person in TOWN.people.items() if npc != patron}
    town, room, left = MemoryTown(TOWN), TOWN.start, set(TOWN.rooms) - {TOWN.people[patron].room}
    script: list[Action] = []
    while left:
        ways = steps_from(town, room)
        room = min(sorted(left), key=lambda other: len(ways[other]) + dice.random())
        left.remove(room)
        script += (Action("go", way) for way in ways[room])
        script += _by_rote(key, homes[room], dice) if room in homes else [Action("take", item)]
    script += (Action("go", way) for way in steps_from(town, room)[TOWN.people[patron].room])
    bet = Action("accuse", dice.choice(list(homes.values())), evidence=item)
    return (*script, bet, Action("give", item, recipient=patron), _said(key, patron, "request"))


def _by_rote(key: str, npc: str, dice: random.Random) -> Iterator[Action]:
    yield from (_said(key, npc, act) for act in ("chat", "praise", "offer"))
    yield _said(key, npc, "claim", dice.choice([other for other in TOWN.people if other != npc]))
    if TOWN.objectives[key].inquiry:
        for topic in dice.sample(list(TOWN.people[npc].topics), dice.randint(1, 3)):
            yield _said(key, npc, "chat", topic)
        yield _said(key, npc, "chat", "inquiry")


@cache
def _moves(key: str) -> list[list[Action]]:
    """Every move, by kind."""
    objective, people, items = TOWN.objectives[key], list(TOWN.people), TOWN.loose_items
    subjects = [(act, None) for act in _PHRASES] * 3 + [("claim", npc) for npc in people]
    subjects += [("chat", subject) for subject in TOWN.subjects(objective)]
    subjects += [("apologise", misdeed) for misdeed in objective.misdeeds]
    return [
        [Action("go", way) for way in ("north", "south", "east", "west", *people)],
        [Action("take", item) for item in items],
        [Action("give", item, recipient=npc) for item in items for npc in people],
        [Action("accuse", npc, evidence=item) for item in items for npc in people],
        [_said(key, npc, act, about) for npc in people for act, about in subjects],
    ]


def _bred(key: str, parents: list[Script], dice: random.Random) -> Script:
    script = list(dice.choice(parents))
    for _ in range(dice.randint(1, 4)):
        at, other = dice.randrange(len(script) + 1), dice.choice(parents)
        kind = next(
            (moves for moves in _moves(key) if script[at:] and moves[0].verb == script[at].verb), None
        )
        match dice.choice(("insert", "delete", "vary", "borrow")):
            case "insert":
                script.insert(at, dice.choice(dice.choice(_moves(key))))
            case "delete":
                del script[at : at + 1]
            case "vary" if kind:
                script[at] = dice.choice(kind)
            case "borrow":
                start = dice.randrange(len(other) + 1)
                script[at:at] = other[start : start + dice.randint(1, 6)]
    return tuple(script[: TOWN.objectives[key].turns])


def search(key: str, rounds: int) -> tuple[Script, int]:
    """The best script, and the number of different ones that were tried."""
    dice = random.Random(key)
    parents = [_winning_game(key, seed) for seed in SEEDS[:100]] + [_sweep(key, dice) for _ in range(100)]
    tried: set[Script] = set()
    finalists: set[Script] = set()
    for number in range(1, rounds + 1):
        field = list(parents)
        tried.update(field)
        while len(tried) < number * SCRIPTS_PER_ROUND:
            if (child := _bred(key, parents, dice)) not in tried:
                tried.add(child)
                field.append(child)
        for count, kept in STAGES:
            seeds = dice.sample(SEEDS, count)
            ranked = sorted(field, key=lambda script: -_fitness(key, script, seeds))
            field = ranked[:kept]
        # Winners of one small race are often lucky, so the whole last field breeds, with some fresh blood.
        parents = [*field, *ranked, *(_sweep(key, dice) for _ in range(5))]
        finalists.add(field[0])
    return max(sorted(finalists, key=str), key=lambda script: _fitness(key, script, SEEDS)), len(tried)


def main() -> None:
    found = {}
    for key in TOWN.objectives:
        script, tried = search(key, int(sys.argv[1]) if sys.argv[1:] else ROUNDS)
        wins = sum(_play(key, script, seed).success for seed in SEEDS)
        print(
            f"{key}: best of {tried:,} scripts wins {wins} of its {len(SEEDS)} search seeds", file=sys.stderr
        )
        found[key] = [action.line() for action in script]
    SCRIPTS.write_text(json.dumps(found, indent=1) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
