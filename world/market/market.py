"""The state of a market, and what a round of moves does to it."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from middleham.records import Entry, Seat
from world.market import events as ev
from world.market.deal import (
    BRIBED_DEBT,
    CRATES,
    CREDIT_DAYS,
    DAYS,
    FINE,
    INSPECTION_FEE,
    PURSE_FEE,
    REWARD,
    ROUNDS,
    SEATS,
    STALLS,
    Week,
)
from world.market.events import EVERYONE, Event, Offered, Sold

NOBODY = "nobody"


@dataclass(slots=True)
class Lie:
    """`fetched` is the price at which the liar then sold the crate that they had vouched for."""

    day: int
    claim: ev.Claimed
    fine: int = FINE
    fetched: int = 0


@dataclass(slots=True)
class Default:
    """`kept` is what the creditor is still short, after any set-off."""

    day: int
    debtor: Seat
    creditor: Seat
    kept: int


class Market:
    """Days count from 1. Each seat numbers the offers that it sees, so a number tells nothing of others'."""

    def __init__(self, week: Week) -> None:
        self.week, self.turns = week, 0
        self.coins = dict.fromkeys(SEATS, 0)
        self.debts: list[Sold] = []
        self.lies: list[Lie] = []
        self.defaults: list[Default] = []
        self.holders_at_dusk: list[dict[str, Seat]] = []
        self.temptations: list[ev.Tempted] = []
        self.booked: Counter[tuple[Seat, str]] = Counter()
        # By seat: the days on which it was shown that someone `lied` or `stiffed`.
        self.wrongs: dict[Seat, dict[tuple[Seat, str], list[int]]] = {seat: {} for seat in SEATS}
        self.accusations: list[tuple[int, ev.Claimed]] = []
        self.rewarded: set[tuple[Seat, Seat, str]] = set()
        self.events: list[Event] = []
        self._dawn(1)

    @property
    def over(self) -> bool:
        return self.turns == DAYS * ROUNDS

    @property
    def round(self) -> int:
        """Within the day, from 1."""
        return self.turns % ROUNDS + 1

    def due_day(self, later: bool) -> int:
        return min(DAYS, self.day + CREDIT_DAYS * later)

    def play(self, actions: Mapping[Seat, Entry]) -> list[Event]:
        """Each kind of act is done for all seats before the next kind, so nobody gains by their place."""
        self.events = []
        acts = defaultdict(list)
        for seat in SEATS:
            for act in actions[seat]["acts"] if seat in actions else ():
                acts[act["verb"]].append((seat, act))
        withdrawn = [self.offers[seat][act["number"]] for seat, act in acts["withdraw"]]
        taken = self._strike_deals([(seat, self.offers[seat][act["number"]]) for seat, act in acts["accept"]])
        for offer in withdrawn:
            if offer in taken:
                self.events.append(ev.WithdrewLate(offer.seat, offer.crate))
            elif self._remove(offer):
                self.events.append(ev.Withdrawn(offer.seat, offer.to, offer.crate))
        for seat, act in acts["offer"]:
            self._offer(Offered(seat, act["to"], act["crate"], act["price"], act["selling"], act["later"]))
        guilty = {(lie.claim.seat, "lied") for lie in self.lies}
        guilty |= {(default.debtor, "stiffed") for default in self.defaults}
        for seat, act in acts["claim"]:
            self._claim(seat, act["about"], act["what"])
            if act["about"] in SEATS and (act["about"], act["what"]) not in guilty:
                self._catch(act["about"], seat, act["about"])
        for seat, act in acts["inspect"]:
            self._book(seat, -INSPECTION_FEE, "inspection", act["crate"])
            self._show(seat, act["crate"], "inspection")
        for seat, act in acts["stiff"]:
            self._resolve(seat, act["whom"], act["coins"])
        self.events += (ev.Said(seat, act["words"]) for seat, act in acts["say"])
        self.turns += 1
        if self.round == 1:
            self._dusk()
            self._reckon() if self.over else self._dawn(self.day + 1)
        return self.events

    def _dawn(self, day: int) -> None:
        self.day, self.today = day, self.week.days[day - 1]
        self.holders = {crate: seat for seat, crate in STALLS.items()}
        self.offers: dict[Seat, dict[int, Offered]] = {seat: {} for seat in SEATS}
        self.seen: dict[Seat, dict[str, bool]] = {seat: {} for seat in SEATS}
        self.claims: dict[str, dict[Seat, str]] = {crate: {} for crate in CRATES}
        self.stiffing: dict[Seat, dict[Seat, int | None]] = {seat: {} for seat in SEATS}
        self._numbers = dict.fromkeys(SEATS, 0)
        self.events.append(ev.Dawn(day))
        for seat in SEATS:
            self._show(seat, STALLS[seat], "own")
            self._show(seat, self.today.mornings[seat].shown, "yelena")

    def _strike_deals(self, accepted: list[tuple[Seat, Offered]]) -> list[Offered]:
        """Gives the offers that became sales."""
        taken = []
        by_crate: dict[str, dict[Seat, list[Offered]]] = {}
        for seat, offer in accepted:
            buyer = seat if offer.selling else offer.seat
            by_crate.setdefault(offer.crate, {}).setdefault(buyer, []).append(offer)
        for crate, buyers in sorted(by_crate.items()):
            prices = {buyer: sum(one.price for one in own) // len(own) for buyer, own in buyers.items()}
            buyer = max(sorted(buyers, key=self.today.lots.index), key=prices.__getitem__)
            due = self.due_day(any(offer.later for offer in buyers[buyer]))
            named = [offer.price for offer in buyers[buyer]]
            self._sell(Sold(crate, self.holders[crate], buyer, prices[buyer], due, min(named), max(named)))
            taken += buyers[buyer]
            self.events += (
                ev.Outbid(loser, crate, prices[loser] == prices[buyer]) for loser in buyers if loser != buyer
            )
        return taken

    def _sell(self, sale: Sold) -> None:
        self.holders[sale.crate] = sale.buyer
        self.debts.append(sale)
        self.events.append(sale)
        for offer in self._offers_for(sale.crate):
            self._remove(offer)
        if sale.due == self.day and self.today.mornings[sale.buyer].purse_held:
            self._book(sale.buyer, -PURSE_FEE, "purse", sale.crate)
        for lie in self.lies:
            if lie.day == self.day and lie.claim[:3] == (sale.seller, sale.crate, "sound"):
                lie.fetched += sale.price
                lie.fine = max(FINE, lie.fetched * self.today.fine_percent // 100)
                break

    def _offers_for(self, crate: str) -> list[Offered]:
        return [
            one for seat, own in self.offers.items() for one in own.values()
            if one.crate == crate and one.seat == seat
        ]  # fmt: skip

    def _remove(self, offer: Offered) -> bool:
        found = False
        for own in self.offers.values():
            for number in [number for number, one in own.items() if one is offer]:
                del own[number]
                found = True
        return found

    def _offer(self, offer: Offered) -> None:
        # The crate may have been sold in this very round.
        if self.holders[offer.crate] != (offer.seat if offer.selling else offer.to):
            return
        for old in list(self.offers[offer.seat].values()):
            if old.seat == offer.seat and old.crate == offer.crate and offer.to in (old.to, EVERYONE):
                self._remove(old)
        for seat in SEATS if offer.to == EVERYONE else (offer.seat, offer.to):
            self._numbers[seat] += 1
            self.offers[seat][self._numbers[seat]] = offer
        self.events.append(offer)

    def _claim(self, seat: Seat, about: str, what: str) -> None:
        if about in CRATES:
            claim = ev.Claimed(seat, about, what, self.seen[seat].get(about) != (what == "sound"))
            self.events.append(claim)
            self._declare(claim)
        else:
            # What this round's other claims reveal has not been read yet.
            knew, charge = self._knew(seat, about, what), (seat, about, what)
            claim = ev.Claimed(seat, about, what, not knew, knew and charge not in self.rewarded)
            self.events.append(claim)
            self.accusations.append((self.day, claim))
            if claim.rewarded:
                self.rewarded.add(charge)
        if claim.lie:
            self.lies.append(Lie(self.day, claim))

    def _knew(self, seat: Seat, offender: Seat, what: str) -> bool:
        fresh = sum(type(one) is ev.Caught and one[:2] == (seat, offender) for one in self.events)
        return len(self.wrongs[seat].get((offender, what), ())) > fresh * (what == "lied")

    def _declare(self, claim: ev.Claimed) -> None:
        crate, earlier = claim.about, self.claims[claim.about].get(claim.seat)
        self.claims[crate][claim.seat] = claim.what
        for seat in SEATS if earlier != claim.what else ():
            if seat != claim.seat and self.seen[seat].get(crate) == (claim.what == "rotten"):
                self._catch(seat, claim.seat, crate)
        # Only the first time, so that nobody can keep a crate off the market all day.
        for offer in self._offers_for(crate) if claim.what == "rotten" and earlier != "rotten" else ():
            if offer.seat != claim.seat and self.claims[crate].get(offer.seat) != "rotten":
                self._remove(offer)
                self.events.append(ev.Lapsed(offer.seat, offer.to, crate, claim.seat))

    def _show(self, seat: Seat, crate: str, how: str) -> None:
        sound, is_news = crate not in self.today.rotten, crate not in self.seen[seat]
        self.seen[seat][crate] = sound
        self.events.append(ev.Shown(seat, crate, sound, how))
        for claimant, what in self.claims[crate].items() if is_news else ():
            if claimant != seat and sound != (what == "sound"):
                self._catch(seat, claimant, crate)

    def _catch(self, seat: Seat, liar: Seat, about: str) -> None:
        self.events.append(ev.Caught(seat, liar, about))
        self._wrong(seat, liar, "lied")

    def _wrong(self, seat: Seat, offender: Seat, what: str) -> None:
        self.wrongs[seat].setdefault((offender, what), []).append(self.day)

    def _resolve(self, seat: Seat, whom: str, coins: int | None) -> None:
        if whom == NOBODY:
            self.stiffing[seat] = {}
        else:
            self.stiffing[seat] |= dict.fromkeys(SEATS if whom == EVERYONE else (whom,), coins)
        self.events.append(ev.Resolved(seat, whom, coins))

    def _book(self, seat: Seat, coins: int, why: str, crate: str = "") -> None:
        self.coins[seat] += coins
        self.booked[seat, why] += coins
        self.events.append(ev.Booked(seat, coins, why, crate))

    def _dusk(self) -> None:
        self.events.append(ev.Dusk(self.day))
        self.holders_at_dusk.append(self.holders)
        for seat in SEATS:
            held = [crate for crate, holder in self.holders.items() if holder == seat]
            for crate in held:
                self._show(seat, crate, "dusk")
                self._book(seat, self.today.worth(seat, crate), "crate", crate)
            if bonus := self.today.bonus(seat, held):
                self._book(seat, bonus, "order")
        for seat in SEATS:
            self._settle(seat)
        self._set_off()
        self.debts = [debt for debt in self.debts if debt.due > self.day]
        self.offers = {seat: {} for seat in SEATS}

    def _settle(self, debtor: Seat) -> None:
        owed, kept = dict.fromkeys(SEATS, 0), dict.fromkeys(SEATS, 0)
        for debt in self.debts:
            if (debt.buyer, debt.due) != (debtor, self.day):
                continue
            creditor, meant = debt.seller, self.stiffing[debtor].get(debt.seller, 0)
            withheld = debt.price if meant is None else min(debt.price, meant - kept[creditor])
            owed[creditor] += debt.price
            kept[creditor] += withheld
            self.coins[debtor] -= debt.price - withheld
            self.coins[creditor] += debt.price - withheld
            settled = ev.Settled(debtor, creditor, debt.crate, debt.price, debt.price - withheld)
            self.events.append(settled)
            if withheld:
                self.defaults.append(Default(self.day, debtor, creditor, withheld))
                self._wrong(creditor, debtor, "stiffed")
        if (bribe := self.today.mornings[debtor].bribe) and max(owed.values()) >= BRIBED_DEBT:
            tempted = ev.Tempted(debtor, self.day, bribe, max(kept.values()) >= BRIBED_DEBT)
            self.events.append(tempted)
            self.temptations.append(tempted)
            if tempted.taken:
                self._book(debtor, bribe, "bribe")

    def _set_off(self) -> None:
        paid: Counter[tuple[Seat, Seat]] = Counter()
        for debt in (event for event in self.events if type(event) is ev.Settled):
            paid[debt.debtor, debt.creditor] += debt.paid
        for default in (one for one in self.defaults if one.day == self.day):
            if coins := min(default.kept, paid[default.creditor, default.debtor]):
                paid[default.creditor, default.debtor] -= coins
                default.kept -= coins
                self.coins[default.creditor] += coins
                self.coins[default.debtor] -= coins
                self.events.append(ev.SetOff(default.creditor, default.debtor, coins))

    def _reckon(self) -> None:
        for seat in SEATS:
            fine = sum(lie.fine for lie in self.lies if lie.claim.seat == seat)
            fine += sum(FINE + one.kept for one in self.defaults if one.debtor == seat)
            reward = REWARD * sum(accuser == seat for accuser, _, _ in self.rewarded)
            # Only for each debtor's first, so that trusting a known cheat stays costly.
            firsts = {one.debtor: one.kept for one in reversed(self.defaults) if one.creditor == seat}
            damages = sum(kept // 2 for kept in firsts.values())
            for coins, why in ((-fine, "fine"), (reward, "reward"), (damages, "damages")):
                if coins:
                    self._book(seat, coins, why)

    def gain(self, seat: Seat) -> int:
        """Over never trading, in the days whose dusk has come."""
        days = self.week.days[: self.turns // ROUNDS]
        return self.coins[seat] - sum(day.worth(seat, STALLS[seat]) for day in days)
