"""Suites: which episodes each agent of a run plays."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import jazz
from harness.plan import Plan
from middleham.errors import BadInput
from middleham.places import data_folder
from middleham.records import Entry
from middleham.text import shorten
from scoring.episode import ScoredEpisode, open_episode
from scoring.jazz_episode import OBJECTIVE, jazz_setup
from world.classic.episode import AIMS, CONTACTS

FIRST_SEED, SEED_STEP = 20260302, 97
PUBLISHED_SEEDS = PUBLISHED_REPEATS = 5


@dataclass(frozen=True, slots=True)
class Case:
    """One episode of every agent. `start` is the options of `episode start`."""

    cell: str
    repeat: int
    start: Entry

    @property
    def name(self) -> str:
        return f"{self.cell}--{self.repeat}"


@dataclass(frozen=True)
class Suite:
    """`conditions` must stay the same for as long as a run is extended. `sample` is a typical episode."""

    rules: str
    cases: list[Case]
    default_agents: tuple[str, ...]
    default_folder: str
    conditions: Entry
    sample: Callable[[], ScoredEpisode]
    has_judge: bool = True
    corpus: Path | None = None
    notices: list[str] = field(default_factory=list)


def classic_suite(plan: Plan) -> Suite:
    _refuse(plan, "corpus", "transpose")
    seeds = plan.seed_list or [FIRST_SEED + SEED_STEP * k for k in range(plan.seeds or PUBLISHED_SEEDS)]
    objectives = list(dict.fromkeys(plan.objectives or AIMS))
    samples = [open_episode({"rules": "classic", "objective": name, "seed": seeds[0]}) for name in objectives]
    # Repeats go outermost, so that a run that stops early has covered its cells evenly.
    cases = [
        Case(
            f"{objective}--{seed}",
            repeat,
            {
                "rules": "classic",
                "objective": objective,
                "seed": seed,
                "contact": _contact(objective, seed, repeat),
            },
        )
        for repeat in range(plan.repeats or PUBLISHED_REPEATS)
        for seed in dict.fromkeys(seeds)
        for objective in objectives
    ]
    conditions = {"content": samples[0].setup()["content"]}
    return Suite(
        "classic", cases, ("random", "blind"), "classic", conditions, lambda: open_episode(cases[0].start)
    )


def _contact(objective: str, seed: int, repeat: int) -> str:
    """Dealt round from a shuffled deck: 9, 8 and 8 in the published plan, and unmoved when a run grows."""
    deck = random.Random(objective).sample(CONTACTS, len(CONTACTS))
    return deck[(seed + repeat) % len(deck)]


def jazz_suite(plan: Plan) -> Suite:
    _refuse(plan, "judge", "objectives", "seed_list")
    path = plan.corpus and plan.corpus.expanduser().absolute()
    corpus = jazz.corpus_in_use(data_folder(), path)
    # Shuffled, so that the first few tasks are not all of one tune.
    tasks = sorted(corpus.tasks, key=lambda task: task.id)[: plan.seeds]
    cases = [
        Case(
            task.id,
            repeat,
            {
                "rules": "jazz",
                "objective": OBJECTIVE,
                "task": task.id,
                "key": _other_key(task) if plan.transpose else None,
            },
        )
        for repeat in range(plan.repeats or 1)
        for task in tasks
    ]
    book = corpus.hash[:8] if corpus.kind == "own" else corpus.kind
    return Suite(
        rules="jazz",
        cases=cases,
        default_agents=("chord-scale",),
        default_folder=f"jazz-{book}{'-transposed' * plan.transpose}",
        conditions={"corpus": corpus.hash[:16], "transpose": plan.transpose},
        sample=lambda: open_episode(jazz_setup(corpus, tasks[0])),
        has_judge=False,
        corpus=path,
        notices=[f"The corpus: {corpus.label}, {len(corpus.tasks)} tasks.", *corpus.notices],
    )


def _other_key(task: jazz.Task) -> int:
    """Seeded by the task, so that every agent gets the same key, and never the recorded one."""
    return (task.key.tonic + random.Random(task.id).randint(1, 11)) % 12


def _refuse(plan: Plan, *settings: str) -> None:
    for name in settings:
        if getattr(plan, name):
            raise BadInput(
                f"the {plan.suite} suite has no use for {name.replace('seed_list', 'a list of seeds')}"
            )


SUITES = {"classic": classic_suite, "jazz": jazz_suite}


def suite_for(plan: Plan) -> Suite:
    if plan.suite not in SUITES:
        raise BadInput(f"there is no suite '{shorten(plan.suite, 40)}': choose {' or '.join(SUITES)}")
    return SUITES[plan.suite](plan)
