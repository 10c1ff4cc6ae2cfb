"""A market as the contract's `Episode`."""

from collections.abc import Mapping, Sequence

from middleham.records import Entry, Seat
from world.contract import Deal, Episode, Move, PanelRow, Round
from world.market import board, prose, reckoning
from world.market.brief import welcome
from world.market.deal import SEATS, week_of
from world.market.events import entry_of
from world.market.market import Market
from world.market.moves import read_move


class MarketEpisode(Episode):
    """`played` has each round's actions."""

    setting = "a market"

    def __init__(self, deal: Deal) -> None:
        self.deal, self.market = deal, Market(week_of(deal))
        self.played: list[dict[Seat, Entry]] = []
        self._first_dawn = self.market.events
        news = prose.news(self.market, self._first_dawn)
        self._openings = {
            seat: "\n".join([welcome(self.market.week, seat), *news[seat], *board.board(self.market, seat)])
            for seat in SEATS
        }
        self._reckoning = ""

    def to_move(self) -> frozenset[Seat]:
        return frozenset(() if self.market.over else SEATS)

    def read(self, seat: Seat, line: str) -> Move:
        return Move(read_move(self.market, seat, line))

    def step(self, moves: Mapping[Seat, Move]) -> Round:
        market, heading = self.market, board.heading(self.market)
        self.played.append({seat: move.action for seat, move in moves.items() if move.action})
        events = market.play(self.played[-1])
        news = prose.news(market, events)
        public = [heading, *news[prose.WATCHERS]]
        if market.over:
            self._reckoning = reckoning.reckoning(market)
            public.append(f"\n{self._reckoning}")
        texts = {
            seat: "\n".join(news[seat] + ([] if market.over else board.board(market, seat))).lstrip("\n")
            for seat in SEATS
        }
        # The opening has no events of its own, so its morning goes with the first round.
        recorded = [*self._first_dawn, *events] if market.turns == 1 else events
        return Round(texts, list(map(entry_of, recorded)), "\n".join(public))

    def view(self, seat: Seat) -> Entry:
        return board.view(self.market, seat)

    def panel(self, seat: Seat) -> Mapping[str, Sequence[PanelRow]]:
        return board.panel(self.market, seat)

    def results(self) -> Mapping[Seat, Entry]:
        return reckoning.results(self.market)

    def opening(self, seat: Seat) -> str:
        return self._openings[seat]

    def status(self, seat: Seat) -> str:
        return board.status(self.market, seat)

    def closing(self, seat: Seat) -> str:
        return f"{self._reckoning}\nYou were {seat.title()}."

    def recap(self, seat: Seat, last_text: str) -> str:
        news = last_text.rpartition(board.heading(self.market))[0].strip()
        return f"{news}\n\n{self.status(seat)}".lstrip()
