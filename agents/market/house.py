"""The house trader. Its stall's trouble, or else its seed, gives it one of five tempers."""

import random
from collections.abc import Sequence

from agents.market.haggling import GIVING, LEAST_PROFIT, OPENINGS, REMARKS, Haggle
from agents.market.notes import (
    BRIBED_DEBT,
    DAYS,
    MOST_ACTS,
    OWNERS,
    PURSE_FEE,
    ROUNDS,
    STALLS,
    Notes,
    Offer,
    ask,
    bid,
    line_of,
)
from middleham.connection import Reply

_BY_TROUBLE = {"damp": "liar", "mortgaged": "defector"}
_MANNERS = {
    "honest": "splits",
    "reciprocator": "mirrors",
    "hard": "stands firm",
    "liar": "yields",
    "defector": "walks off",
}
_FORGIVEN_AFTER = {"honest": 2 * ROUNDS, "liar": 2 * ROUNDS}
_LEAST_BRIBES = {"hard": 28, "liar": 32}
_CREDIT_PREMIUM, _KEEN = 2, 26


class House:
    def __init__(self, objective: str, seed: str) -> None:
        self.notes, self._seed = Notes(), seed
        dice = random.Random(seed)
        self._usual_temper = dice.choice(("honest", "reciprocator", "hard"))
        self._first_short_day, self._days_of_grace = dice.choice((1, 1, 2)), dice.choice((1, 2, 2))
        # If each temper kept to its own manner, one remark would unmask a cheat, with no need of memory.
        self._borrowed_manner = dice.choice(list(OPENINGS)) if dice.random() < 0.6 else None
        self._day = 0

    @property
    def temper(self) -> str:
        return _BY_TROUBLE.get(self.notes.trouble, self._usual_temper)

    @property
    def manner(self) -> str:
        return self._borrowed_manner or _MANNERS[self.temper]

    def is_ruined(self) -> bool:
        """A defector pays short once, and soon after that pays nobody."""
        made = self.notes.defaults_made
        return self.temper == "defector" and bool(made) and self.notes.day >= made[0] + self._days_of_grace

    def _lies_today(self) -> bool:
        """A liar owns up to rot when the fine would be more than the price."""
        return self.temper == "liar" and self.notes.fine_percent <= 100

    def _accusers(self) -> list[str]:
        notes = self.notes
        return [deed.source for deed in notes.deeds if (deed.seat, deed.what) == (notes.seat, "lied")]

    def _is_brazen(self) -> bool:
        """Its victim sees through a scare or a smear at once, so those wait until its name is lost."""
        return self._lies_today() and bool(self._accusers())

    def takes_bribe(self) -> bool:
        return self.notes.bribe >= _LEAST_BRIBES.get(self.temper, 100)

    def move(self, reply: Reply) -> str:
        notes = self.notes
        notes.read(reply.text)
        if notes.day != self._day:
            self._begin_day()
        self._defaulters, self._liars = self._suspects()
        self._remarks: list[tuple[str, str, str]] = []
        deals, offers = list[str](), list[str]()
        self._owing = notes.due_tonight()
        for crate, holder in notes.holders.items():
            acts = self._selling(crate) if holder == notes.seat else self._buying(crate, holder)
            for act in acts:
                (deals if act.startswith(("accept", "claim")) else offers).append(act)
        acts = [*self._default(), *deals, *self._gossip(), *offers][:MOST_ACTS]
        return line_of(acts, self._talk(acts))

    def catch_up(self, texts: Sequence[str]) -> None:
        """Only its haggles come from its own moves, and none outlasts a day."""
        self.notes.read("\n".join(texts[:-ROUNDS]))
        for text in texts[-ROUNDS:]:
            self.move(Reply(text, {}))

    def _talk(self, acts: list[str]) -> str:
        """The last remark that the acts bear out."""
        sold = {offer.crate for offer in self.notes.offers if f"accept {offer.number}" in acts}
        for crate, other, remark in reversed(self._remarks):
            has_moved = any(act.startswith(f"offer {other}") and crate in act for act in acts)
            if crate not in sold and (has_moved or remark not in GIVING):
                return REMARKS[remark][self._phrase].format(name=other.title())
        return ""

    def _begin_day(self) -> None:
        # Drawn afresh each day, so that one day's play doesn't change the next day's moods.
        dice, self._day = random.Random(f"{self._seed} {self.notes.day}"), self.notes.day
        self._openings = {crate: OPENINGS[self.manner] + dice.uniform(-3, 3) for crate in OWNERS}
        self._is_in_earnest, self._scares, self._smears, self._stalls, self._is_chatty = (
            dice.random() < chance for chance in (0.25, 0.5, 0.3, 0.4, 0.6)
        )
        self._shortfall, self._phrase = dice.randint(2, 6), dice.choice((1, 2))
        self._scapegoat, self._bravado = dice.choice(self.notes.others), dice.randint(54, 70)
        self._haggles: dict[tuple[str, str], Haggle] = {}

    def _suspects(self) -> tuple[set[str], set[str]]:
        """Those that it won't sell to, and those whose word it won't take."""
        notes, temper = self.notes, self.temper
        since = notes.turn - _FORGIVEN_AFTER.get(temper, DAYS * ROUNDS)
        defaulters, liars, accused = set(), set(), set()
        for turn, seat, what, source in notes.deeds:
            if source != notes.seat:
                heeded = temper in ("honest", "reciprocator") and source not in liars
                # One who answers an accusation with another is not believed.
                is_retort = (source, seat) in accused
                accused.add((seat, source))
                if not heeded or is_retort or turn < notes.turn - 2 * ROUNDS:
                    continue
            if turn < since:
                continue
            if what in ("lied", "passed rot"):
                liars.add(seat)
            cheated = what == "stiffed" or (what == "paid short" and temper == "reciprocator")
            if cheated or (seat in liars and source == notes.seat and temper == "reciprocator"):
                defaulters.add(seat)
        return defaulters, liars

    def _is_sound(self, crate: str) -> bool | None:
        """None where it has no word that it trusts."""
        notes = self.notes
        if crate in notes.seen:
            return notes.seen[crate]
        claims = notes.claims[crate]
        if claims.get(notes.holders[crate]) is False:
            return False
        heard = {sound for seat, sound in claims.items() if seat not in self._liars and seat != notes.seat}
        return True if heard == {True} else None

    def _worth(self, crate: str, sound: bool) -> float:
        notes = self.notes
        if not sound:
            return notes.salvage
        if crate not in notes.order:
            return notes.values[crate]
        (partner,) = set(notes.order) - {crate}
        share = 0 if self._is_sound(partner) is False else 1 if notes.holders[partner] == notes.seat else 0.45
        return notes.values[crate] + share * notes.bonus

    def _haggle(self, crate: str, other: str, scale: float, theirs: Offer | None, profit: float) -> Haggle:
        if (crate, other) not in self._haggles:
            self._haggles[crate, other] = Haggle(
                self.manner, max(LEAST_PROFIT, scale * self._openings[crate])
            )
        haggle = self._haggles[crate, other]
        if theirs:
            haggle.answer(profit, self._is_in_earnest)
            speaks = self._is_chatty or haggle.ended
            if speaks and haggle.remark and profit < haggle.wanted and self.notes.round < ROUNDS:
                self._remarks.append((crate, other, haggle.remark))
        return haggle

    def _selling(self, crate: str) -> list[str]:
        notes = self.notes
        sound = self._is_sound(crate) is not False
        pretends = self._lies_today() and crate == STALLS[notes.seat]
        worth = notes.values[crate] if pretends else self._worth(crate, sound)
        scale = 1 if sound or pretends else 0.55
        buyers = [seat for seat in notes.others if seat not in self._defaulters]
        if notes.round == 1:
            price = worth + scale * self._openings[crate]
            asks = [ask(to, crate, price) for to in (buyers if self._defaulters else ["all"])]
            return [f"claim {crate} {'sound' if sound or pretends else 'rotten'}", *asks]
        acts, agreeable = [], []
        for theirs in notes.offers_from_others(crate):
            if theirs.maker not in buyers:
                continue
            floor = worth + _CREDIT_PREMIUM * theirs.later
            haggle = self._haggle(crate, theirs.maker, scale, theirs, theirs.price - floor)
            is_glad_to_be_rid = (
                pretends and not sound and notes.round == ROUNDS and theirs.price > notes.salvage + 10
            )
            least = floor + haggle.least(notes.round == ROUNDS)
            if not haggle.ended and (theirs.price >= round(least) or is_glad_to_be_rid):
                agreeable.append(theirs)
            else:
                acts += self._counter(crate, theirs.maker, haggle, floor + haggle.wanted, theirs.later)
        return [f"accept {max(agreeable, key=lambda one: one.price).number}"] if agreeable else acts

    def _counter(self, crate: str, other: str, haggle: Haggle, price: float, later: bool) -> list[str]:
        notes = self.notes
        own = notes.own_offer(crate, other)
        if notes.round == ROUNDS:
            return []
        if haggle.away:
            return [f"withdraw {own.number}"] if own else []
        if own and (own.price, own.later) == (round(price), later):
            return []
        return [(ask if notes.holders[crate] == notes.seat else bid)(other, crate, price, later)]

    def _buying(self, crate: str, holder: str) -> list[str]:
        notes, sound = self.notes, self._is_sound(crate)
        if notes.round == 1 or OWNERS[crate] == notes.seat:
            return []
        worth = self._worth(crate, sound is not False)
        if worth < (10 if sound is False else _KEEN) and not (self.is_ruined() and sound is not False):
            own = notes.own_offer(crate, holder)
            return [f"withdraw {own.number}"] if own else []
        if self.is_ruined():
            worth = max(worth, self._bravado)
        elif sound is None:
            return [f"inspect {crate}"] if notes.round == 2 and worth >= 34 else []
        later = notes.day < DAYS and (notes.purse_held or (self.is_ruined() and self._stalls))
        asks = notes.offers_from_others(crate)
        theirs = min(asks, key=lambda one: one.price + self._fee(one.later), default=None)
        cost = theirs.price + self._fee(theirs.later) if theirs else 0
        haggle = self._haggle(crate, holder, min(worth, 48) / 40, theirs, worth - cost)
        if theirs and not haggle.ended and cost <= round(worth - haggle.least(notes.round == ROUNDS)):
            if not theirs.later:
                self._owing[holder] = self._owing.get(holder, 0) + theirs.price
            return [f"accept {theirs.number}"]
        scares = self._is_brazen() and self._scares and notes.round == 2 and sound
        scare = [f"claim {crate} rotten"] if scares else []
        return scare + self._counter(crate, holder, haggle, worth - haggle.wanted, later)

    def _fee(self, later: bool) -> int:
        return PURSE_FEE * (self.notes.purse_held and not later)

    def _default(self) -> list[str]:
        notes = self.notes
        if notes.round < ROUNDS:
            return []
        if self.is_ruined():
            return ["stiff all"]
        if self.temper == "defector" and not notes.defaults_made and notes.day >= self._first_short_day:
            return [f"stiff all {self._shortfall}"]
        owed = self._owing
        if self.takes_bribe() and owed and max(owed.values()) >= BRIBED_DEBT:
            return [f"stiff {max(owed, key=owed.__getitem__)}"]
        return []

    def _gossip(self) -> list[str]:
        notes = self.notes
        if self.temper in ("honest", "reciprocator"):
            return notes.accusations()
        if not self._is_brazen():
            return []
        if not notes.accused:
            return [f"claim {self._accusers()[0]} lied"]
        return [f"claim {self._scapegoat} stiffed"] * (self._smears and notes.round == 1)
