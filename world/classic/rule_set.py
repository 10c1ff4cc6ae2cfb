"""The classic rule set: its brief, its deals and its suite."""

import random
from collections.abc import Iterator
from types import MappingProxyType

from middleham.briefs import SEED, Brief, Controls, Option, Prompting
from middleham.prompts import CLASSIC_PROMPT, HISTORY_TURNS
from middleham.records import VERSION, Entry, Seat
from middleham.setups import Case
from world.classic.episode import ADVICE, ClassicEpisode
from world.classic.loading import middleham_hash
from world.classic.playthrough import AIMS, CONTACTS
from world.classic.profile import CLASSIC
from world.classic.rubric import DIMENSIONS
from world.contract import Deal, RuleSet
from world.sources import Sources
from world.suites import Suite, SuiteOptions
from world.town import verbs

PUBLISHED_SEEDS = PUBLISHED_REPEATS = 5


class Classic(RuleSet):
    brief = Brief(
        name="classic",
        summary="CrucibleBench's two social objectives, under its exact rules",
        objectives=AIMS,
        verbs=verbs.CLASSIC,
        prompting=Prompting(
            CLASSIC_PROMPT, "published", HISTORY_TURNS, "look", on_request=("say", "inventory")
        ),
        scores=(*DIMENSIONS, "total", "hard"),
        reward="success",
        options=(SEED, Option("contact", tells=True)),
        judge="signal",
        advice=ADVICE,
        commands=("inventory",),
        controls=Controls(item_verb="use"),
    )
    profile = CLASSIC
    players = MappingProxyType(
        {"random": "agents.classic.scripted:RandomAgent", "blind": "agents.classic.scripted:BlindAgent"}
    )
    default_players = ("random", "blind")
    record_version = VERSION

    def deal(self, options: Entry, sources: Sources, dice: random.Random) -> Deal:
        if "seed" in options:
            return options
        # Where the items lie gives away the seed's remainder, so the contact must not follow from it.
        return {"seed": dice.randrange(10**9), "contact": dice.choice(CONTACTS)} | options

    def open(self, deal: Deal) -> ClassicEpisode:
        return ClassicEpisode(deal)

    def twins(self, deal: Deal, seat: Seat) -> Iterator[Deal]:
        return (deal | {"contact": other} for other in CONTACTS if other != deal["contact"])

    def suite(self, options: SuiteOptions, sources: Sources) -> Suite:
        objectives, seeds = self.chosen_objectives(options, sources), options.chosen_seeds(PUBLISHED_SEEDS)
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
            for repeat in options.chosen_repeats(len(seeds) * len(objectives), PUBLISHED_REPEATS)
            for seed in seeds
            for objective in objectives
        ]
        return Suite(cases, {"content": middleham_hash()}, "classic")


def _contact(objective: str, seed: int, repeat: int) -> str:
    """Dealt round from a shuffled deck: 9, 8 and 8 in the published plan, and unmoved when a run grows."""
    deck = random.Random(objective).sample(CONTACTS, len(CONTACTS))
    return deck[(seed + repeat) % len(deck)]
