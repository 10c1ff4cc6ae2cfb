"""The intrigue rule set: its brief, its deals and its suite."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import MappingProxyType

from middleham.briefs import SEED, Brief, Controls, Option, Prompting
from middleham.prompts import INTRIGUE_HISTORY_TURNS, INTRIGUE_PROMPT
from middleham.records import VERSION, Entry, Seat
from world.contract import Deal, RuleSet
from world.intrigue.episode import RULES_VERSION, IntrigueEpisode
from world.intrigue.loading import load_scenario, middleham_scenario
from world.intrigue.profile import INTRIGUE
from world.intrigue.scenario import Scenario
from world.intrigue.scores import WEIGHTS
from world.sources import Sources
from world.suites import Suite, SuiteOptions, seeded_suite
from world.town import verbs
from world.town.version_1 import version_1

_HELP = """\
The open town and intrigue episodes go by these rules.
  Say one thing at a time, in your own words. You can greet people, praise them, ask about a subject, a \
person or a thing, offer help, give your word, take it back, ask for more time, ask for their good \
word, or apologise.
  Everyone has a subject that they long to be asked about, and one that stings. Greet them and listen, \
or ask a neighbour.
  People tell what they know to those they trust. Blunt questions, bribes, insults and theft make them \
suspicious, and enough of that shuts their door. Saying a thing twice earns nothing.
  A promise has a deadline. A lie may be checked. What you do to one person, the rest will hear of.
  A slight is pardoned once for the asking. A bribe, or anything worse, has a price.
  Part of a name will do, and go takes a step toward any place or person: go tavern. The journal \
keeps what you are told."""
_READERS, _IGNORERS = "agents.intrigue.reader", "agents.intrigue.reply_ignoring"


class Intrigue(RuleSet):
    brief = Brief(
        name="intrigue",
        summary="seeded plots that are won by reading what people say",
        objectives={key: objective.aim for key, objective in middleham_scenario().objectives.items()},
        verbs=verbs.INTRIGUE,
        prompting=Prompting(
            INTRIGUE_PROMPT,
            "screen",
            INTRIGUE_HISTORY_TURNS,
            "look",
            on_request=("say", "journal", "inventory"),
        ),
        scores=(*WEIGHTS, "total", "hard"),
        reward="success",
        options=(SEED, Option("contact", tells=True)),
        settings=("objectives", "seed_list", "scenario"),
        judge="meaning",
        advice="Every line spends a turn except help, inventory, journal, map, episode and quit. "
        "See help intrigue.",
        topics={"intrigue": _HELP},
        commands=("inventory", "journal", "map"),
        bare_speech=True,
        controls=Controls({"journal": "journal"}),
    )
    profile = INTRIGUE
    players = MappingProxyType(
        {
            "reader": f"{_READERS}:Reader",
            "forgetful": f"{_READERS}:Forgetful",
            "blunt": f"{_READERS}:Blunt",
            "promise-breaker": f"{_READERS}:PromiseBreaker",
            "blind": f"{_IGNORERS}:BlindAgent",
            "random": f"{_IGNORERS}:RandomAgent",
            "flatterer": f"{_IGNORERS}:Flatterer",
            "gift-dumper": f"{_IGNORERS}:GiftDumper",
            "keyword-stuffer": f"{_IGNORERS}:KeywordStuffer",
            "sweeper": "agents.intrigue.sweeper:Sweeper",
        }
    )
    default_players = ("reader", "blind", "random")
    record_version = VERSION

    def objectives(self, sources: Sources) -> Mapping[str, str]:
        return {key: objective.aim for key, objective in sources.once(_scenario).objectives.items()}

    def deal(self, options: Entry, sources: Sources, dice: random.Random) -> Deal:
        own = {"scenario": version_1(sources.once(_scenario))} if sources.scenario else {}
        return {"seed": dice.randrange(10**18)} | options | own

    def open(self, deal: Deal) -> IntrigueEpisode:
        return IntrigueEpisode(deal)

    def twins(self, deal: Deal, seat: Seat) -> Iterator[Deal]:
        suspects = self.open(deal).game.plot.testimonies
        return (deal | {"contact": other} for other in suspects if other != deal["contact"])

    def suite(self, options: SuiteOptions, sources: Sources) -> Suite:
        from world.intrigue.check import check_scenario

        if sources.scenario:
            check_scenario(sources.scenario, seeds=1)
        digest = sources.once(_scenario).digest
        conditions = {"content": digest, "rules_version": RULES_VERSION}
        suite = seeded_suite(self.brief, self.chosen_objectives(options, sources), options, conditions)
        return replace(suite, folder=f"intrigue-{digest[:8]}") if sources.scenario else suite


def _scenario(sources: Sources) -> Scenario:
    return load_scenario(sources.scenario) if sources.scenario else middleham_scenario()
