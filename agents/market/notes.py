"""What a trader has read, as facts. Table talk is indented and quoted, so it is never taken for one."""

import re
from collections.abc import Callable
from typing import NamedTuple

STALLS = {"edda": "eels", "finn": "figs", "otto": "oysters", "pia": "pears"}
OWNERS = {crate: seat for seat, crate in STALLS.items()}
DAYS, ROUNDS, MOST_ACTS, HIGHEST_PRICE = 6, 4, 5, 99
PURSE_FEE, BRIBED_DEBT = 6, 20
_A_LITTLE = 10


class Offer(NamedTuple):
    number: int
    maker: str
    to: str
    crate: str
    price: int
    selling: bool
    later: bool


class Deed(NamedTuple):
    """Something that `seat` did, as `source` has it.

    `what` is `lied`, `stiffed`, `paid short`, `paid`, `passed rot`, `owned up` or `proved true`.
    """

    turn: int
    seat: str
    what: str
    source: str


class Debt(NamedTuple):
    debtor: str
    creditor: str
    coins: int
    due: int


class Notes:
    """`turn` counts the rounds before the one in hand. Most of the rest is today's only."""

    def __init__(self) -> None:
        self.seat, self.trouble = "", ""
        self.day, self.round = 0, 1
        self.deeds: list[Deed] = []
        self.talk: list[tuple[int, str, str]] = []
        self.debts: list[Debt] = []
        self.defaults_made: list[int] = []
        self.accused: set[tuple[str, str]] = set()
        self._dawn("0")

    @property
    def turn(self) -> int:
        return (self.day - 1) * ROUNDS + self.round - 1

    @property
    def others(self) -> list[str]:
        return [seat for seat in STALLS if seat != self.seat]

    def read(self, text: str) -> None:
        for found in _LINES.finditer(f"\n{text}"):
            assert found.lastindex
            first, last, note = _NOTES[found.lastindex]
            note(self, *found.groups()[first:last])

    def offers_from_others(self, crate: str) -> list[Offer]:
        return [offer for offer in self.offers if offer.crate == crate and offer.maker != self.seat]

    def own_offer(self, crate: str, to: str) -> Offer | None:
        """The latest that is open to that trader."""
        own = (one for one in reversed(self.offers) if one.maker == self.seat and one.crate == crate)
        return next((one for one in own if one.to in (to, "anyone")), None)

    def due_tonight(self) -> dict[str, int]:
        owed: dict[str, int] = {}
        for debt in self.debts:
            if debt.debtor == self.seat and debt.due == self.day:
                owed[debt.creditor] = owed.get(debt.creditor, 0) + debt.coins
        return owed

    def accusations(self) -> list[str]:
        """The claims that would report each wrong which the seat has been shown, and not yet told of."""
        wrongs = dict.fromkeys(
            (deed.seat, "lied" if deed.what == "lied" else "stiffed")
            for deed in self.deeds
            if deed.source == self.seat and deed.what in ("lied", "stiffed", "paid short")
        )
        return [f"claim {seat} {what}" for seat, what in wrongs if (seat, what) not in self.accused]

    def _who(self, name: str) -> str:
        return self.seat if name in ("You", "you") else name.lower()

    def _did(self, seat: str, what: str, source: str = "") -> None:
        self.deeds.append(Deed(self.turn, seat, what, source or self.seat))

    def _welcome(self, name: str) -> None:
        self.seat = name.lower()

    def _trouble(self, trouble: str) -> None:
        self.trouble = trouble

    def _dawn(self, day: str) -> None:
        self.day, self.round = int(day), 1
        self.values: dict[str, int] = {}
        self.salvage = self.bonus = self.bribe = self.fine_percent = 0
        self.order: tuple[str, ...] = ()
        self.purse_held = False
        self.holders = dict(OWNERS)
        self.bought_from: dict[str, str] = {}
        self.seen: dict[str, bool] = {}
        self.claims: dict[str, dict[str, bool]] = {crate: {} for crate in OWNERS}
        self.offers: list[Offer] = []
        # By maker, the other party and crate: the price that was open at the start of each round.
        self.prices: dict[tuple[str, str, str], dict[int, int]] = {}
        self.debts = [debt for debt in self.debts if debt.due >= self.day]

    def _round(self, number: str) -> None:
        self.round, self.offers = int(number), []

    def _fine(self, percent: str) -> None:
        self.fine_percent = int(percent)

    def _values(self, listed: str, salvage: str) -> None:
        self.values = {crate: int(value) for crate, value in map(str.split, listed.split(", "))}
        self.salvage = int(salvage)

    def _order(self, bonus: str, *crates: str) -> None:
        self.bonus, self.order = int(bonus), crates

    def _purse(self) -> None:
        self.purse_held = True

    def _bribe(self, coins: str) -> None:
        self.bribe = int(coins)

    def _shown(self, crate: str, state: str) -> None:
        if crate not in self.seen:
            self.seen[crate] = state == "sound"
            if self.seen[crate] and self.claims[crate].get(OWNERS[crate]):
                self._did(OWNERS[crate], "proved true")
            seller = self.bought_from.get(crate)
            if state == "rotten" and seller == OWNERS[crate] and seller not in self.claims[crate]:
                self._did(OWNERS[crate], "passed rot")

    def _claim(self, name: str, crate: str, state: str) -> None:
        claimant = self._who(name)
        self.claims[crate][claimant] = state == "sound"
        # When the fine is more than the price, even a liar tells the truth.
        if (
            claimant == OWNERS[crate]
            and self.fine_percent <= 100
            and (state == "rotten" or self.seen.get(crate))
        ):
            self._did(claimant, "owned up" if state == "rotten" else "proved true")

    def _accusation(self, name: str, offender: str, charge: str) -> None:
        what = "lied" if charge == "lied" else "stiffed"
        if name == "You":
            self.accused.add((offender.lower(), what))
        else:
            self._did(offender.lower(), what, name.lower())

    def _said(self, name: str, words: str) -> None:
        self.talk.append((self.turn, name.lower(), words))

    def _caught(self, name: str) -> None:
        self._did(name.lower(), "lied")

    def _sale(self, crate: str, buyer: str) -> None:
        self.holders[crate] = buyer.lower()

    def _own_sale(self, verb: str, crate: str, name: str, price: str, due: str | None) -> None:
        buyer, seller = (self.seat, name.lower()) if verb == "buy" else (name.lower(), self.seat)
        self.holders[crate] = buyer
        self.debts.append(Debt(buyer, seller, int(price), int(due or self.day)))
        if verb == "buy":
            self.bought_from[crate] = seller

    def _paid(self, name: str) -> None:
        self._did(name.lower(), "paid")

    def _stiffed(self, name: str, paid: str, owed: str) -> None:
        self._did(
            name.lower(), "paid short" if int(paid) and int(owed) - int(paid) < _A_LITTLE else "stiffed"
        )

    def _defaulted(self) -> None:
        self.defaults_made.append(self.day)

    def _offer(self, number: str, name: str, verb: str, to: str, price: str, crate: str, later: str) -> None:
        offer = Offer(
            int(number), self._who(name), self._who(to), crate, int(price), verb == "ask", bool(later)
        )
        self.offers.append(offer)
        for other in self.others if offer.maker == self.seat else [self.seat]:
            if offer.to in (other, "anyone"):
                self.prices.setdefault((offer.maker, other, crate), {})[self.round] = offer.price


def ask(to: str, crate: str, price: float, later: bool = False) -> str:
    return f"offer {to} {crate} for {_price(price)}{' later' * later}"


def bid(to: str, crate: str, price: float, later: bool = False) -> str:
    return f"offer {to} {_price(price)} for {crate}{' later' * later}"


def _price(price: float) -> int:
    return max(1, min(HIGHEST_PRICE, round(price)))


def line_of(acts: list[str], talk: str = "") -> str:
    """The first acts, as many as a move may have."""
    return ("; ".join(list(dict.fromkeys(acts))[:MOST_ACTS]) or "pass") + f"; say {talk}" * bool(talk)


_PATTERNS: dict[str, Callable[..., None]] = {
    r"  #(\d+) (\w+) (ask|bid)s? (\w+) (\d+) for the (\w+)(, paid later|)": Notes._offer,
    r"Day \d, round (\d)": Notes._round,
    r'    (\w+) says, "(.*)"': Notes._said,
    r"Day (\d) of": Notes._dawn,
    r"(\w++) claims? that the (\w+) are (\w+)": Notes._claim,
    r"(?:Hale cries it round the square: )?(\w++) claims? that (\w+) has (\w+)": Notes._accusation,
    r"(?:Your own|Yelena [^:\n]+: the|You pay \d+ [^:\n]+: the) (\w+) are (\w+)": Notes._shown,
    r"You open the (\w+): (\w+)": Notes._shown,
    r"Alarik's fine [a-z ]+(\d+)%": Notes._fine,
    r"Your customers pay at dusk: ([^.]+)\. Any rotten crate fetches (\d+)": Notes._values,
    r"An order: (\d+) more if you hold both (\w+) and (\w+)": Notes._order,
    r"You are short of cash": Notes._purse,
    r"Bran murmurs [a-z ]+(\d+)": Notes._bribe,
    r"\w++ sells the (\w+) to (\w+)": Notes._sale,
    r"You (buy|sell) the (\w+) \w+ (\w+) for (\d+), due (?:on day (\d))?": Notes._own_sale,
    r"(\w++) pays you": Notes._paid,
    r"(\w++) stiffs you, and pays (\d+) of (\d+)": Notes._stiffed,
    r"You stiff ": Notes._defaulted,
    r"So (\w+) lied": Notes._caught,
    r"Your (?:cellar|stall) is (damp|mortgaged)": Notes._trouble,
    r"Market Day\. You are (\w+)": Notes._welcome,
}
# `re` skips quickly to a first character, and past a branch that starts with another. A `^` or a group
# would hide it, so each pattern follows a line end, and is told by an empty group after it.
_LINES = re.compile("\n(?:" + "|".join(f"{pattern}()" for pattern in _PATTERNS) + ")")


def _notes_by_group() -> dict[int, tuple[int, int, Callable[..., None]]]:
    """By each pattern's empty group in `_LINES`: the span of the pattern's own, and what takes them."""
    notes, first = {}, 0
    for pattern, note in _PATTERNS.items():
        last = first + re.compile(pattern).groups
        notes[last + 1] = (first, last, note)
        first = last + 1
    return notes


_NOTES = _notes_by_group()
