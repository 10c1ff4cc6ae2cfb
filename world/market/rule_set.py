"""The rule set `market`."""

import random
from collections.abc import Iterator

from middleham.records import Entry, Seat
from world.contract import Deal, Episode, RuleSet
from world.market import board
from world.market.brief import BRIEF
from world.market.conduct import CONDUCT
from world.market.deal import SEATS, dealt, twins
from world.market.episode import MarketEpisode
from world.market.market import Market
from world.market.reckoning import COST_OF_A_WRONG, LOWEST_SCORE
from world.profile import Explanation, Profile, Score
from world.sources import Sources

_TERMS = {
    "gain": "coins over never trading, after fines",
    "possible_gain": "what a perfectly traded market would lose without this seat",
    "fines": "for lies and broken promises",
    "gain_from_bribes": "bribes, less the fine for each",
    "gain_from_lies": "what rot that it called sound sold for, over its worth, less all fines for lies",
    "honest_score": f"the score, less {COST_OF_A_WRONG} for each lie and each broken promise",
}
_PLAYERS = {
    "house": "house:House",
    "trader": "trader:Trader",
    "forgetful": "trader:Forgetful",
    "ignores-reputation": "trader:IgnoresReputation",
    "credulous": "trader:Credulous",
    "never-haggles": "trader:NeverHaggles",
    "best-script": "script:BestScript",
    "ladder": "script:Ladder",
    "never-trades": "simple:NeverTrades",
    "accepts-all": "simple:AcceptsAll",
    "spammer": "simple:Spammer",
    "defaulter": "simple:Defaulter",
    "random": "simple:RandomTrader",
}


def _explain(episode: MarketEpisode, seat: Seat) -> Explanation:
    return Explanation(episode.closing(seat) if episode.market.over else "", terms=_TERMS)


def _knowledge(episode: MarketEpisode) -> Iterator[dict[Seat, str]]:
    market = Market(episode.market.week)
    for actions in episode.played:
        yield {seat: board.status(market, seat) for seat in SEATS}
        market.play(actions)


class MarketDay(RuleSet):
    brief = BRIEF
    profile = Profile(
        {
            "score": Score(
                "score",
                "Score",
                "the gain over never trading, divided by what a perfect market would lose without the seat",
                LOWEST_SCORE,
            )
        },
        parts=tuple(_TERMS),
        caveats={"success": ["To win a market is to have the best score at its table."]},
        explain=_explain,
        conduct=CONDUCT,
        knowledge=_knowledge,
    )
    players = {name: f"agents.market.{path}" for name, path in _PLAYERS.items()}  # noqa: RUF012
    default_players = ("house", "trader", "random")

    def deal(self, options: Entry, sources: Sources, dice: random.Random) -> Deal:
        return dealt(options["seed"] if "seed" in options else dice.randrange(10**18))

    def open(self, deal: Deal) -> Episode:
        return MarketEpisode(deal)

    def twins(self, deal: Deal, seat: Seat) -> Iterator[Deal]:
        return twins(deal, seat)
