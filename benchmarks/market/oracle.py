"""An oracle, to show how much room there is above `trader`.

It is `trader`, told every crate's state and each house trader's manner and intentions. It also has hindsight:
it plays each day in several ways, to the end of the week, and keeps the best.
"""

import random

from agents.market.house import House
from agents.market.trader import Trader, Tuning
from benchmarks.market.games import Game
from middleham.connection import Reply
from middleham.records import Entry, Seat
from world.market.deal import DAYS, ROUNDS

WAYS_A_DAY = 12


class _Informed(Trader):
    game: Game

    def __init__(self, tunings: list[Tuning]) -> None:
        super().__init__("trade_well", "")
        self._tunings = tunings

    def move(self, reply: Reply) -> str:
        self.tuning = self._tunings[self.game.episode.market.turns // ROUNDS]
        return super().move(reply)

    def _house(self, seat: Seat) -> House:
        return self.game.players[seat]

    def chance_sound(self, crate: str) -> float:
        return crate not in self.game.episode.market.today.rotten

    def manner(self, seat: str) -> str:
        return self._house(seat).manner

    def default_risk(self, seat: str, later: bool) -> float:
        house = self._house(seat)
        return house.is_ruined() or (house.temper == "defector" if later else house.takes_bribe())


def oracle_score(deal: Entry, seat: Seat) -> float:
    def score(tunings: list[Tuning]) -> float:
        player = _Informed(tunings)
        player.game = Game(deal, seat, player)
        return player.game.score()

    dice, tunings = random.Random(0), [Trader.tuning] * DAYS
    best = score(tunings)
    for day in range(DAYS):
        for _ in range(WAYS_A_DAY):
            tried = list(tunings)
            tried[day] = Tuning(*(value * dice.uniform(0.5, 1.6) for value in tunings[day]))
            if (result := score(tried)) > best:
                best, tunings = result, tried
    return best
