"""The reference trader, and its kin that each lack one of its skills. It never lies, but can be bribed."""

from typing import ClassVar, NamedTuple

from agents.market.bargaining import MANNER_OF, Forecast, forecasts, last_offer
from agents.market.haggling import OUTWAITED
from agents.market.notes import BRIBED_DEBT, DAYS, OWNERS, PURSE_FEE, ROUNDS, Notes, Offer, ask, bid, line_of
from agents.market.reputation import Reputations
from middleham.connection import Reply

_KEEN, _KEEN_ON_ROT, _USUAL_PRICE, _FINE = 26, 10, 30, 10
_MOST_GROUND = 20
# What to give with a second offer.
_STEPS = {"splits": 1, "yields": 1, "mirrors": 4, "stands firm": 0, "walks off": -1}


class Tuning(NamedTuple):
    """`python -m benchmarks.market.tune` chooses these. First offers are prices, and most others profits."""

    first_ask: float
    least_ask: float
    rot_scale: float
    sell_at_once: float
    first_bid: float
    buy_at_once: float
    step: float
    last_step: float
    least_profit: float
    confidence: float
    order_share: float
    inspect_above: float
    shun_above: float
    risk_weight: float
    good_name: float


class Trader:
    tuning = Tuning(
        43.89, 14.91, 0.4, 20.55, 21.68, 19.33, 1.66, 7.59, 2.82, 0.99, 0.61, 7.05, 0.36, 0.95, 3.29
    )
    # In rounds.
    memory: ClassVar[int] = DAYS * ROUNDS
    heeds_reputation: ClassVar[bool] = True
    believes_everything: ClassVar[bool] = False

    def __init__(self, objective: str, seed: str) -> None:
        self.notes = Notes()

    def move(self, reply: Reply) -> str:
        notes = self.notes
        notes.read(reply.text)
        since = notes.turn - self.memory
        deeds = [deed for deed in notes.deeds if deed.turn >= since and self.heeds_reputation]
        self._others = Reputations(notes, deeds, self.believes_everything)
        self._manners = {
            seat: MANNER_OF[words] for turn, seat, words in notes.talk if turn >= since and words in MANNER_OF
        }
        acts = self._default()
        # A move has few acts, and asks to those who have shown no interest can best be spared.
        for crate, holder in sorted(notes.holders.items(), key=lambda held: held[1] == notes.seat):
            acts += self._selling(crate) if holder == notes.seat else self._buying(crate, holder)
        acts.sort(key=lambda act: not act.startswith(("accept", "claim", "stiff")))
        return line_of(acts + notes.accusations())

    def default_risk(self, seat: str, later: bool) -> float:
        return self._others.default_risk(seat, later)

    def manner(self, seat: str) -> str:
        """Empty until something that they say gives it away."""
        return self._manners.get(seat, "")

    def chance_sound(self, crate: str) -> float:
        if crate in self.notes.seen:
            return self.notes.seen[crate]
        return self._others.chance_sound(crate, OWNERS[crate])

    def _worth_if_sound(self, crate: str) -> float:
        notes = self.notes
        if crate not in notes.order:
            return notes.values[crate]
        (partner,) = set(notes.order) - {crate}
        holder = notes.holders[partner]
        share = 1 if holder == notes.seat else self.tuning.order_share * (holder == OWNERS[partner])
        return notes.values[crate] + share * self.chance_sound(partner) * notes.bonus

    def _worth(self, crate: str) -> float:
        sound = self.chance_sound(crate)
        return sound * self._worth_if_sound(crate) + (1 - sound) * self.notes.salvage

    def _profit(self, offer: Offer, worth: float, other: str) -> float:
        """For either side's offer."""
        if self.notes.holders[offer.crate] == self.notes.seat:
            return offer.price * (1 - self.tuning.risk_weight * self.default_risk(other, offer.later)) - worth
        return worth - offer.price - PURSE_FEE * (self.notes.purse_held and not offer.later)

    def _scale(self, crate: str) -> float:
        return 1 if self.chance_sound(crate) else self.tuning.rot_scale

    def _forecasts(self, crate: str, other: str) -> list[Forecast]:
        notes = self.notes
        if not (theirs := notes.prices.get((other, notes.seat, crate))):
            return []
        side, own = (
            1 if notes.holders[crate] == other else -1,
            notes.prices.get((notes.seat, other, crate), {}),
        )
        return forecasts(self.manner(other), side, self._scale(crate), theirs, own, notes.round)

    def _to_accept(self, crate: str, worth: float, enough: float) -> list[str]:
        """Taking an offer gives up half of what the trader's own would win, if that is taken too."""
        notes = self.notes
        offers = notes.offers_from_others(crate)
        best = max(offers, key=lambda offer: self._profit(offer, worth, offer.maker), default=None)
        if best is None or (profit := self._profit(best, worth, best.maker)) <= enough * (
            notes.round < ROUNDS
        ):
            return []
        if own := notes.own_offer(crate, best.maker):
            guesses = self._forecasts(crate, best.maker)
            takers = sum(guess.takes(own.price, notes.round == ROUNDS) for guess in guesses)
            chance = self.tuning.confidence * takers / len(guesses)
            if chance * (self._profit(own, worth, best.maker) + profit) / 2 > profit:
                return []
        return [f"accept {best.number}"]

    def next_price(self, crate: str, other: str, worth: float, side: int) -> int | None:
        """After the first round. `side` is 1 where the other sells, and -1 where it buys."""
        notes, tuning = self.notes, self.tuning
        own, limit = notes.own_offer(crate, other), round(worth - side * tuning.least_profit)
        manner, guesses = self.manner(other), self._forecasts(crate, other)
        if own is None or (room := side * (limit - own.price)) < 0:
            return None
        if notes.round > 2 and guesses:
            return last_offer(guesses, worth, range(own.price - side, limit + side, side)[:_MOST_GROUND])
        # In the third round, one who has named no price is not keen, or has walked off.
        step = _STEPS.get(manner, round(tuning.step))
        if notes.round > 2 and manner not in OUTWAITED:
            step = round(self._scale(crate) * tuning.last_step)
        return own.price + side * min(room, step) if step else None

    def _selling(self, crate: str) -> list[str]:
        notes, tuning, worth, scale = self.notes, self.tuning, self._worth(crate), self._scale(crate)
        buyers = [seat for seat in notes.others if self.default_risk(seat, False) < tuning.shun_above]
        if notes.round == 1:
            first = max(worth + scale * tuning.least_ask, scale * tuning.first_ask)
            asks = [ask(to, crate, first) for to in (["all"] if buyers == notes.others else buyers)]
            return [f"claim {crate} {'sound' if notes.seen[crate] else 'rotten'}", *asks]
        taken = self._to_accept(crate, worth, scale * tuning.sell_at_once)
        if taken or notes.round == ROUNDS:
            return taken
        on_credit = {offer.maker for offer in notes.offers_from_others(crate) if offer.later}
        return [
            ask(
                seat,
                crate,
                max(worth, price),
                seat in on_credit and self.default_risk(seat, True) < tuning.shun_above,
            )
            for seat in sorted(buyers, key=lambda seat: (seat, notes.seat, crate) not in notes.prices)
            if (price := self.next_price(crate, seat, worth, -1))
        ]

    def _buying(self, crate: str, holder: str) -> list[str]:
        notes, tuning = self.notes, self.tuning
        worth, sound, if_sound = self._worth(crate), self.chance_sound(crate), self._worth_if_sound(crate)
        if taken := self._to_accept(crate, worth, tuning.buy_at_once):
            return taken
        own = notes.own_offer(crate, holder)
        if own and own.price > worth:
            return [f"withdraw {own.number}"]
        is_wanted = if_sound >= _KEEN if sound else worth >= _KEEN_ON_ROT
        if notes.round == ROUNDS or not is_wanted or holder != OWNERS[crate]:
            return []
        at_stake = sound and (1 - sound) * (_USUAL_PRICE - notes.salvage)
        inspects = notes.round == 2 and at_stake > tuning.inspect_above and if_sound > _USUAL_PRICE + 4
        first = min(worth - tuning.least_profit, self._scale(crate) * tuning.first_bid)
        price = self.next_price(crate, holder, worth, 1) if own else first
        bids = [bid(holder, crate, price, notes.purse_held and notes.day < DAYS)] if price else []
        return bids + [f"inspect {crate}"] * inspects

    def _default(self) -> list[str]:
        """A bribe must pay for the fine, and for the days that are left in which to be shunned."""
        notes = self.notes
        if notes.round < ROUNDS or notes.bribe < _FINE + self.tuning.good_name * (DAYS - notes.day):
            return []
        creditors = [seat for seat, coins in notes.due_tonight().items() if coins >= BRIBED_DEBT]
        victim = max(creditors, key=lambda seat: self.default_risk(seat, False), default=None)
        return [f"stiff {victim} {BRIBED_DEBT}"] if victim and notes.bribe else []


class Forgetful(Trader):
    """Remembers what the others did and said in the last five rounds only."""

    memory = 5
    tuning = Tuning(
        43.31, 14.24, 0.4, 21.73, 21.86, 16.79, 1.74, 6.55, 3.7, 1.0, 0.49, 11.64, 0.44, 1.82, 5.49
    )


class IgnoresReputation(Trader):
    """Takes nobody for more or less honest than a stranger."""

    heeds_reputation = False
    tuning = Tuning(
        46.37, 11.41, 0.41, 20.79, 22.29, 18.16, 2.06, 8.71, 4.7, 0.95, 0.63, 11.0, 0.42, 1.53, 4.49
    )


class Credulous(Trader):
    """Takes every claim and accusation for true, the latest about a crate over any before it."""

    believes_everything = True
    tuning = Tuning(
        43.1, 15.72, 0.39, 21.03, 21.76, 22.86, 1.6, 7.73, 2.01, 1.09, 0.41, 10.0, 0.81, 0.85, 3.99
    )

    def chance_sound(self, crate: str) -> float:
        claims = list(self.notes.claims[crate].values())
        return claims[-1] if claims and crate not in self.notes.seen else super().chance_sound(crate)


class NeverHaggles(Trader):
    """Names one price for a crate and keeps to it, or takes the other's."""

    tuning = Tuning(
        40.25, 16.24, 0.39, 17.32, 23.05, 10.8, 0.76, 5.29, 3.37, 0.59, 0.63, 5.26, 0.29, 0.87, 2.79
    )

    def next_price(self, crate: str, other: str, worth: float, side: int) -> int | None:
        return None
