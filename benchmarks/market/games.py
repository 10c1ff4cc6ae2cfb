"""Plays markets in this process, with the house players that a server would seat."""

from collections.abc import Callable, Iterable
from functools import cache
from statistics import fmean

from agents.built_in import BuiltInPlayer
from agents.market.house import House
from middleham.connection import Reply
from middleham.records import Entry, Seat
from world.market.deal import SEATS, dealt
from world.market.episode import MarketEpisode

Make = Callable[[], BuiltInPlayer]
# A run's seeds start at 20260302, so nothing is tuned on the deals that it is measured on.
TUNING_SEEDS = range(1, 100_000)
deal_of = cache(dealt)


class Game:
    def __init__(self, deal: Entry, seat: Seat, player: BuiltInPlayer) -> None:
        self.episode, self.seat = MarketEpisode(deal), seat
        self.players = {other: House("trade_well", f"{deal['seed']} {other}") for other in SEATS} | {
            seat: player
        }
        self.texts = {seat: self.episode.opening(seat) for seat in SEATS}

    def play_round(self) -> None:
        lines = {seat: player.move(Reply(self.texts[seat], {})) for seat, player in self.players.items()}
        self.texts = self.episode.step({seat: self.episode.read(seat, lines[seat]) for seat in SEATS}).texts

    def score(self) -> float:
        while self.episode.to_move():
            self.play_round()
        return self.episode.results()[self.seat]["scores"]["score"]


def tuning_games(first: int, last: int) -> list[tuple[int, Seat]]:
    """Each on a deal of its own, which tells more than four seats of one deal do."""
    return [(TUNING_SEEDS[number], SEATS[number % len(SEATS)]) for number in range(first, last)]


def mean_score(make: Make, games: Iterable[tuple[int, Seat]]) -> float:
    return fmean(Game(deal_of(seed), seat, make()).score() for seed, seat in games)


def variant(player: type, **fields: object) -> Make:
    """A maker of that player, with another tuning or script."""

    def make() -> BuiltInPlayer:
        made = player("trade_well", "")
        vars(made).update(fields)
        return made

    return make
