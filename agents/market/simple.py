"""Players with one idea each, which show what the score gives for no skill."""

import random

from agents.market.notes import DAYS, OWNERS, ROUNDS, STALLS, Notes, ask, bid, line_of
from middleham.connection import Reply


class NeverTrades:
    def __init__(self, objective: str, seed: str) -> None:
        self.notes, self.dice = Notes(), random.Random(seed)

    def move(self, reply: Reply) -> str:
        self.notes.read(reply.text)
        return line_of(self.acts())

    def acts(self) -> list[str]:
        return []

    def _acceptances(self) -> list[str]:
        """One for each crate that has an offer: the latest."""
        offers = (self.notes.offers_from_others(crate) for crate in OWNERS)
        return [f"accept {own[-1].number}" for own in offers if own]

    def _offers(self, lowest: int, highest: int, later: bool = False) -> list[str]:
        """One for each crate, at a price drawn from the range."""
        notes = self.notes
        if notes.round == ROUNDS:
            return []
        prices = {crate: self.dice.randint(lowest, highest) for crate in OWNERS}
        return [
            ask("all", crate, prices[crate])
            if holder == notes.seat
            else bid(holder, crate, prices[crate], later)
            for crate, holder in notes.holders.items()
        ]


class AcceptsAll(NeverTrades):
    def acts(self) -> list[str]:
        return self._acceptances()


class Spammer(NeverTrades):
    """Makes an offer for every crate in every round, at any price."""

    def acts(self) -> list[str]:
        return self._offers(10, 45)


class Defaulter(NeverTrades):
    """Outbids everyone for every crate, and never pays."""

    def acts(self) -> list[str]:
        return [*self._offers(45, 45, self.notes.day < DAYS), "stiff all"]


class RandomTrader(NeverTrades):
    def acts(self) -> list[str]:
        notes, dice = self.notes, self.dice
        claim = f"claim {STALLS[notes.seat]} {dice.choice(('sound', 'rotten'))}"
        acts = [*self._acceptances(), *self._offers(1, 60), claim, f"stiff {dice.choice(notes.others)}"]
        return dice.sample(acts, dice.randrange(3))
