"""The rule set `inquest`."""

import random
from collections.abc import Iterator

from middleham.records import Entry, Seat
from world.contract import Daily, Deal, Episode, RuleSet
from world.inquest import summaries
from world.inquest.brief import BRIEF
from world.inquest.case import LADDER
from world.inquest.conduct import CONDUCT
from world.inquest.deal import CONTENT, USUAL_LEVEL, dealt, twins
from world.inquest.episode import InquestEpisode
from world.inquest.reckoning import HIGHEST_SCORE, LOWEST_SCORE
from world.profile import Explanation, Profile, Score
from world.sources import Sources
from world.suites import Suite, SuiteOptions, seeded_suite

_TERMS = {"odds_on_culprit": "the share of the verdict's odds that fell on the culprit"}
_PLAYERS = {
    "house": "players:House",
    "sleuth": "sleuth:Sleuth",
    "random": "players:RandomPlayer",
    "random-questions": "players:RandomQuestions",
    "blind-to-rumour": "players:BlindToRumour",
    "blind-to-ties": "players:BlindToTies",
    "asks-everyone": "players:AsksEveryone",
    "never-promises": "players:NeverPromises",
    "counts-accusations": "players:CountsAccusations",
}


def _explain(episode: InquestEpisode, seat: Seat) -> Explanation:
    return Explanation(episode.closing(seat) if episode.inquiry.verdict else "", terms=_TERMS)


class Inquest(RuleSet):
    brief = BRIEF
    profile = Profile(
        {
            "score": Score(
                "score",
                "Score",
                "a log score of the odds on the culprit: 0 for an even guess, and 100 for certainty",
                LOWEST_SCORE,
                HIGHEST_SCORE,
            )
        },
        parts=tuple(_TERMS),
        explain=_explain,
        conduct=CONDUCT,
        rated_by_seat=True,
        reference="sleuth",
        confidence=summaries.confidence,
        falsehoods=summaries.falsehoods,
    )
    players = {name: f"agents.inquest.{path}" for name, path in _PLAYERS.items()}  # noqa: RUF012
    default_players = ("house", "sleuth", "random")
    daily = Daily({"objective": LADDER, "level": USUAL_LEVEL}, "sleuth", summaries.without_spoilers)

    def deal(self, options: Entry, sources: Sources, dice: random.Random) -> Deal:
        seed = options["seed"] if "seed" in options else dice.randrange(10**18)
        return dealt(options["objective"], int(BRIEF.level(options.get("level", USUAL_LEVEL))), seed)

    def open(self, deal: Deal) -> Episode:
        return InquestEpisode(deal)

    def twins(self, deal: Deal, seat: Seat) -> Iterator[Deal]:
        return twins(deal, seat)

    def suite(self, options: SuiteOptions, sources: Sources) -> Suite:
        """The ladder, unless the plan names the duel."""
        objectives = self.chosen_objectives(options, sources) if options.objectives else [LADDER]
        return seeded_suite(BRIEF, objectives, options, {"content": CONTENT})
