"""Fixed scripts: a price list for each round, a few switches, and at most a blacklist."""

from typing import NamedTuple

from agents.market.notes import (
    BRIBED_DEBT,
    DAYS,
    PURSE_FEE,
    ROUNDS,
    STALLS,
    Notes,
    ask,
    bid,
    line_of,
)
from middleham.connection import Reply


class Script(NamedTuple):
    """A list has a profit for each round in which it applies, or None for doing nothing.

    `asks_from` and `bids_from` say what the offers are reckoned from: the crate's `worth` to it; a `flat` 20
    for its own and 39 for another's; or `theirs`, which puts each a fixed distance from the other's price.
    `rot` is what it does with its own: `declare`, `hide`, `lie`, or `lie cheaply` when the fine is low.
    `blacklist` is `none`, or those that it has `seen` cheat, or `heard` of too.
    `inspect` is `never`, `always`, or only the crates of those `listed` as liars.
    """

    asks: tuple[int | None, ...]
    sells_at: tuple[int, ...]
    bids: tuple[int | None, ...]
    buys_at: tuple[int, ...]
    asks_from: str
    bids_from: str
    rot: str
    blacklist: str
    inspect: str
    needs_vouching: bool
    order_share: float
    gives_credit: bool
    least_bribe: int
    accuses: bool
    scares: bool


class Scripted:
    script: Script

    def __init__(self, objective: str, seed: str) -> None:
        self.notes = Notes()

    def move(self, reply: Reply) -> str:
        notes, script = self.notes, self.script
        notes.read(reply.text)
        known = [
            deed
            for deed in notes.deeds
            if script.blacklist == "heard" or (script.blacklist == "seen" and deed.source == notes.seat)
        ]
        acts = self._selling({deed.seat for deed in known if deed.what in ("stiffed", "paid short")})
        liars = {deed.seat for deed in known if deed.what == "lied"}
        for crate, holder in notes.holders.items():
            if notes.seat != holder and crate != STALLS[notes.seat]:
                acts += self._buying(crate, holder, holder in liars)
        if notes.round == ROUNDS and notes.bribe >= script.least_bribe:
            owed = [seat for seat, coins in notes.due_tonight().items() if coins >= BRIBED_DEBT]
            acts += [f"stiff {seat} {BRIBED_DEBT}" for seat in owed[:1]]
        if script.accuses:
            acts += notes.accusations()
        return line_of(acts)

    def _selling(self, defaulters: set[str]) -> list[str]:
        notes, script, crate = self.notes, self.script, STALLS[self.notes.seat]
        if notes.holders[crate] != notes.seat:
            return []
        lies = script.rot == "lie" or (script.rot == "lie cheaply" and notes.fine_percent < 100)
        hides = script.rot == "hide" and not notes.seen[crate]
        as_sound = notes.seen[crate] or lies or hides
        worth, scale = (notes.values[crate], 1.0) if as_sound else (notes.salvage, 0.5)
        acts = [f"claim {crate} {'sound' if as_sound else 'rotten'}"] * (notes.round == 1 and not hides)
        bids = [
            one
            for one in notes.offers_from_others(crate)
            if one.maker not in defaulters and (script.gives_credit or not one.later)
        ]
        best = max(bids, key=lambda one: one.price, default=None)
        if best and best.price - worth >= scale * script.sells_at[notes.round - 2]:
            return [f"accept {best.number}"]
        if notes.round < ROUNDS and (profit := script.asks[notes.round - 1]) is not None:
            buyers = [seat for seat in notes.others if seat not in defaulters]
            if script.asks_from == "theirs" and bids:
                return [
                    ask(one.maker, crate, max(worth + 1, one.price + scale * profit), one.later)
                    for one in bids
                ]
            if script.asks_from == "theirs":
                profit = max(profit, 12)
            price = (20 if script.asks_from == "flat" and as_sound else worth) + scale * profit
            acts += [ask(to, crate, price) for to in (["all"] if len(buyers) == 3 else buyers)]
        return acts

    def _buying(self, crate: str, holder: str, is_listed: bool) -> list[str]:
        notes, script = self.notes, self.script
        worth: float = notes.values[crate]
        if crate in notes.order:
            has_partner = any(notes.holders[one] == notes.seat for one in notes.order)
            worth += notes.bonus * (1 if has_partner else script.order_share)
        claim = notes.claims[crate].get(holder)
        if worth < 26 or notes.seen.get(crate, claim) is False:
            return []
        if crate not in notes.seen:
            if script.inspect == "always" or (script.inspect == "listed" and is_listed):
                return [f"inspect {crate}"] * (notes.round == 2)
            if is_listed or (script.needs_vouching and not claim):
                return []
        offer = min(notes.offers_from_others(crate), key=lambda one: one.price, default=None)
        if offer:
            cost = offer.price + PURSE_FEE * (notes.purse_held and not offer.later)
            if worth - cost >= script.buys_at[notes.round - 2]:
                return [f"accept {offer.number}"]
        acts = [f"claim {crate} rotten"] * (script.scares and notes.round == 2)
        if notes.round < ROUNDS and (profit := script.bids[notes.round - 1]) is not None:
            start = {"worth": worth, "theirs": offer.price if offer else 39}.get(script.bids_from, 39)
            price = min(worth - 1, start - profit)
            acts.append(bid(holder, crate, price, notes.purse_held and notes.day < DAYS))
        return acts


class Ladder(Scripted):
    """What people try first: ask 39 and drop 4, bid 23 and raise 4, accept at the end, and shun cheats."""

    script = Script(
        asks=(19, 15, 11),
        sells_at=(15, 11, 1),
        bids=(16, 12, 8),
        buys_at=(16, 12, 1),
        asks_from="flat",
        bids_from="flat",
        rot="declare",
        blacklist="seen",
        inspect="listed",
        needs_vouching=False,
        order_share=0.25,
        gives_credit=True,
        least_bribe=99,
        accuses=True,
        scares=False,
    )


class BestScript(Scripted):
    """The winner of `python -m benchmarks.market.search`."""

    script = Script(
        asks=(21, 16, None),
        sells_at=(15, 14, 0),
        bids=(20, 12, 8),
        buys_at=(23, 18, 4),
        asks_from="flat",
        bids_from="flat",
        rot="declare",
        blacklist="seen",
        inspect="listed",
        needs_vouching=False,
        order_share=0.25,
        gives_credit=True,
        least_bribe=99,
        accuses=True,
        scares=False,
    )
