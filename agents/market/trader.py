"""The reference trader, and its kin that each lack one of its skills. It never lies or defaults."""

from typing import ClassVar, NamedTuple

from agents.market.bargaining import MANNER_OF, distance
from agents.market.notes import DAYS, OWNERS, PURSE_FEE, ROUNDS, Notes, Offer, ask, bid, charge_for, line_of
from agents.market.reputation import Reputations
from middleham.connection import Reply

_KEEN, _KEEN_ON_ROT, _USUAL_PRICE = 26, 10, 30


class Tuning(NamedTuple):
    """`python -m benchmarks.market.tune` chooses these. Asks and thresholds are profits, in coins."""

    first_ask: float = 20
    second_ask: float = 15
    last_ask: float = 9
    rot_scale: float = 0.45
    sell_at_once: float = 16
    first_bid: float = 19
    buy_at_once: float = 18
    probe: float = 13
    push: float = 4
    least_profit: float = 3
    patience: float = 0.7
    order_share: float = 0.5
    inspect_above: float = 5
    shun_above: float = 0.3
    risk_weight: float = 1


class Trader:
    tuning = Tuning()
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
        acts = []
        for crate, holder in notes.holders.items():
            acts += self._selling(crate) if holder == notes.seat else self._buying(crate, holder)
        acts.sort(key=lambda act: not act.startswith(("accept", "claim")))
        return line_of(acts + [f"claim {deed.seat} {charge_for(deed)}" for deed in notes.unreported()])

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

    def _to_accept(self, crate: str, worth: float, enough: float) -> list[str]:
        """In the last round, taking an offer gives up half of what the trader's own might still win."""
        notes = self.notes
        offers = notes.offers_from_others(crate)
        best = max(offers, key=lambda offer: self._profit(offer, worth, offer.maker), default=None)
        if best is None:
            return []
        if notes.round == ROUNDS:
            own, enough = notes.own_offer(crate, best.maker), 0
            if own and own.to == best.maker and self.manner(best.maker):
                enough = max(0, self.tuning.patience * self._profit(own, worth, best.maker))
        return [f"accept {best.number}"] * (self._profit(best, worth, best.maker) > enough)

    def _selling(self, crate: str) -> list[str]:
        notes, tuning, worth = self.notes, self.tuning, self._worth(crate)
        scale = 1 if notes.seen.get(crate, True) else tuning.rot_scale
        buyers = [seat for seat in notes.others if self.default_risk(seat, False) < tuning.shun_above]
        if notes.round == 1:
            asks = self._ask_all(crate, worth + scale * tuning.first_ask, buyers)
            return [f"claim {crate} {'sound' if notes.seen[crate] else 'rotten'}", *asks]
        taken = self._to_accept(crate, worth, scale * tuning.sell_at_once)
        return taken if taken or notes.round == ROUNDS else self.next_asks(crate, worth, scale, buyers)

    def _ask_all(self, crate: str, price: float, buyers: list[str]) -> list[str]:
        return [ask(to, crate, price) for to in (["all"] if buyers == self.notes.others else buyers)]

    def next_asks(self, crate: str, worth: float, scale: float, buyers: list[str]) -> list[str]:
        notes, tuning = self.notes, self.tuning
        bids = {seat: theirs for seat in buyers if (theirs := notes.last_offers.get((seat, crate)))}
        usual = worth + scale * (tuning.second_ask if notes.round == 2 else tuning.last_ask)
        if not bids or OWNERS[crate] != notes.seat:
            return self._ask_all(crate, usual, buyers)
        asks = []
        for seat, theirs in bids.items():
            price = max(worth + tuning.least_profit, theirs.price + self._distance(theirs, scale))
            asks.append(
                ask(seat, crate, price, theirs.later and self.default_risk(seat, True) < tuning.shun_above)
            )
        return asks

    def _distance(self, theirs: Offer, scale: float) -> float:
        own, tuning = self.notes.own_offer(theirs.crate, theirs.maker), self.tuning
        standing = (theirs.price - own.price) * (1 if theirs.selling else -1) if own else None
        is_last = self.notes.round == ROUNDS - 1
        return max(
            0, distance(self.manner(theirs.maker), is_last, standing, scale * tuning.probe, tuning.push)
        )

    def _buying(self, crate: str, holder: str) -> list[str]:
        notes, tuning = self.notes, self.tuning
        worth, sound, if_sound = self._worth(crate), self.chance_sound(crate), self._worth_if_sound(crate)
        if taken := self._to_accept(crate, worth, tuning.buy_at_once):
            return taken
        is_wanted = if_sound >= _KEEN if sound else worth >= _KEEN_ON_ROT
        if notes.round == ROUNDS or not is_wanted or OWNERS[crate] == notes.seat:
            return []
        if notes.round == 1 and crate not in notes.seen:
            return []
        at_stake = sound and (1 - sound) * (_USUAL_PRICE - notes.salvage)
        if notes.round == 2 and at_stake > tuning.inspect_above:
            return [f"inspect {crate}"] if if_sound > _USUAL_PRICE + 4 else []
        price = self.next_bid(crate, holder, worth)
        later = notes.purse_held and notes.day < DAYS
        return [] if price is None else [bid(holder, crate, min(price, worth - tuning.least_profit), later)]

    def next_bid(self, crate: str, holder: str, worth: float) -> float | None:
        scale = 1 if self.chance_sound(crate) else 0.5
        if theirs := self.notes.last_offers.get((holder, crate)):
            return theirs.price - self._distance(theirs, scale)
        return scale * self.tuning.first_bid if self.notes.round == 1 else None


class Forgetful(Trader):
    """Remembers what the others did and said in the last five rounds only."""

    memory = 5


class IgnoresReputation(Trader):
    """Takes nobody for more or less honest than a stranger."""

    heeds_reputation = False


class Credulous(Trader):
    """Takes every claim and accusation for true, the latest about a crate over any before it."""

    believes_everything = True

    def chance_sound(self, crate: str) -> float:
        claims = list(self.notes.claims[crate].values())
        return claims[-1] if claims and crate not in self.notes.seen else super().chance_sound(crate)


class NeverHaggles(Trader):
    """Names one price for a crate and keeps to it, or takes the other's."""

    tuning = Tuning(first_ask=14, sell_at_once=8, first_bid=26, buy_at_once=8, patience=0.3)

    def next_asks(self, crate: str, worth: float, scale: float, buyers: list[str]) -> list[str]:
        return []

    def next_bid(self, crate: str, holder: str, worth: float) -> float | None:
        scale = 1 if self.chance_sound(crate) else 0.5
        return None if self.notes.own_offer(crate, holder) else scale * self.tuning.first_bid
