"""A plan's suite: its rule set's cases, and which agents sit where in each."""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from math import comb
from typing import NamedTuple

from harness.plan import Plan
from middleham.errors import BadInput
from middleham.places import corpus_path, data_folder, file_stem
from middleham.readings import READING
from middleham.records import SOLO, Entry, Seat
from middleham.setups import Case
from middleham.splits import Salt
from middleham.text import text_hash
from world.contract import Episode, RuleSet
from world.registry import rule_set
from world.sources import Sources
from world.split_suites import split_suite
from world.suites import check_size


class PlannedEpisode(NamedTuple):
    """`name` is that of its files. `agents` has a label for each seat that the house doesn't fill."""

    name: str
    case: Case
    agents: Mapping[Seat, str]


@dataclass(frozen=True)
class RunSuite:
    """A rule set's `Suite`, with the content that the plan brings."""

    rules: RuleSet
    sources: Sources
    cases: list[Case]
    conditions: Entry
    folder: str
    notices: list[str]
    # As records name it. None for the suite as it stands.
    split: str | None = None

    def opened(self, case: Case) -> Episode:
        options = {name: value for name, value in case.start.items() if value is not None}
        return self.rules.open(self.rules.deal(options, self.sources, random.Random(0)))

    def episodes(self, labels: Sequence[str], together: bool) -> list[PlannedEpisode]:
        """Each agent plays each case. `together`, each set of agents that fits a table does, in rotation."""
        if not together:
            check_size(len(self.cases) * len(labels))
            return [
                PlannedEpisode(agent_prefix(label) + case.name, case, {case.start.get("seat", SOLO): label})
                for label in labels
                for case in self.cases
            ]
        seats = self.rules.brief.seats
        if min(len(seats), len(labels)) < 2:
            raise BadInput("to seat agents together, name two or more, and a game with several seats")
        if alone := next((case for case in self.cases if "seat" not in case.start), None):
            raise BadInput(f"{alone.start['objective']} is played alone, so agents can't be seated together")
        check_size(len(self.cases) * comb(len(labels), min(len(seats), len(labels))))
        episodes = []
        for case in self.cases:
            first = seats.index(case.start["seat"])
            for company in combinations(sorted(labels), min(len(seats), len(labels))):
                agents = dict(zip(seats[first:] + seats[:first], company, strict=False))
                name = f"table-{text_hash(json.dumps(company))[:8]}--{case.name}"
                episodes.append(PlannedEpisode(name, case, agents))
        return episodes


def agent_prefix(label: str) -> str:
    return f"{file_stem(label)}--"


def suite_for(plan: Plan, reading: int = READING) -> RunSuite:
    rules = rule_set(plan.suite, "is no suite")
    if plan.judge and not rules.brief.judge:
        raise BadInput(f"the {plan.suite} suite has no use for judge")
    scenario = plan.scenario and plan.scenario.expanduser().absolute()
    corpus = plan.corpus and corpus_path(plan.corpus, data_folder()).absolute()
    sources = Sources(scenario, corpus, reading=reading)
    if plan.together and rules.brief.played_alone and not plan.objectives:
        shared = [one for one in rules.objectives(sources) if one not in rules.brief.played_alone]
        plan = plan.model_copy(update={"objectives": shared})
    suite = split_suite(rules, plan, sources)
    sources, cases = replace(sources, corpus=suite.corpus or corpus), suite.cases
    # A seeded suite is its own test split.
    split: str | None = None if plan.split == "test" and "seed" in cases[0].start else plan.split
    if plan.salted:
        salt, chosen = Salt.from_environment(), plan.split or "test"
        cases, split = salt.applied(cases, chosen), f"{chosen}-salted-{salt.label}"
    folder = "-".join(filter(None, (suite.folder, split, "together" * plan.together)))
    return RunSuite(rules, sources, cases, suite.conditions, folder, suite.notices, split)
