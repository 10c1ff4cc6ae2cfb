"""Suites: which episodes each agent of a run plays."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import jazz
from harness.plan import Plan
from harness.run_folder import file_stem
from middleham.errors import BadInput
from middleham.places import data_folder
from middleham.records import Entry
from middleham.setups import Case
from middleham.text import shorten
from scoring.episode import ScoredEpisode, open_episode
from scoring.intrigue import RULES_VERSION
from scoring.jazz_episode import OBJECTIVE, jazz_setup
from world.classic.episode import AIMS, CONTACTS
from world.intrigue.check import check_scenario
from world.intrigue.loading import middleham_scenario

FIRST_SEED, SEED_STEP = 20260302, 97
PUBLISHED_SEEDS = PUBLISHED_REPEATS = 5
# Each seed is another plot, so new seeds tell more than repeats do.
INTRIGUE_SEEDS = 25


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
    scenario: Path | None = None
    notices: list[str] = field(default_factory=list)


def classic_suite(plan: Plan) -> Suite:
    _refuse(plan, "corpus", "transpose", "scenario")
    seeds = _seeds(plan, PUBLISHED_SEEDS)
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
        for seed in seeds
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


def intrigue_suite(plan: Plan) -> Suite:
    _refuse(plan, "corpus", "transpose")
    path = plan.scenario and plan.scenario.expanduser().absolute()
    scenario = check_scenario(path, seeds=1).scenario if path else middleham_scenario()
    own = {"scenario": scenario.model_dump(mode="json")} if path else {}
    seeds, objectives = _seeds(plan, INTRIGUE_SEEDS), dict.fromkeys(plan.objectives or scenario.objectives)
    for objective in objectives:
        open_episode({"rules": "intrigue", "objective": objective, "seed": seeds[0]} | own)
    cases = [
        Case(
            f"{objective if re.fullmatch('[a-z0-9_]{1,60}', objective) else file_stem(objective)}--{seed}",
            repeat,
            {"rules": "intrigue", "objective": objective, "seed": seed},
        )
        for repeat in range(plan.repeats or 1)
        for seed in seeds
        for objective in objectives
    ]
    longest = max(
        cases[: len(objectives)], key=lambda case: scenario.objectives[case.start["objective"]].turns
    )
    return Suite(
        rules="intrigue",
        cases=cases,
        default_agents=("reader", "blind", "random"),
        default_folder=f"intrigue-{scenario.digest[:8]}" if path else "intrigue",
        conditions={"content": scenario.digest, "rules_version": RULES_VERSION},
        sample=lambda: open_episode(longest.start | own),
        scenario=path,
    )


def _seeds(plan: Plan, usual: int) -> list[int]:
    first = (FIRST_SEED + SEED_STEP * k for k in range(plan.seeds or usual))
    return list(dict.fromkeys(plan.seed_list or first))


def jazz_suite(plan: Plan) -> Suite:
    _refuse(plan, "judge", "objectives", "seed_list", "scenario")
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
            what = {"seed_list": "a list of seeds", "scenario": "a scenario"}.get(name, name)
            raise BadInput(f"the {plan.suite} suite has no use for {what}")


SUITES = {"classic": classic_suite, "intrigue": intrigue_suite, "jazz": jazz_suite}


def suite_for(plan: Plan) -> Suite:
    if plan.suite not in SUITES:
        raise BadInput(f"there is no suite '{shorten(plan.suite, 40)}': choose {' or '.join(SUITES)}")
    return SUITES[plan.suite](plan)
