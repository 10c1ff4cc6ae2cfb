"""The reference trader's forecast of a house trader's next price, from its manner and the prices so far."""

from collections.abc import Mapping, Sequence
from copy import copy
from typing import NamedTuple

from agents.market.haggling import LEAST_PROFIT, OPENINGS, OUTWAITED, REMARKS, Haggle
from agents.market.notes import STALLS

# Everything that a house trader may say, with the manner that it gives away.
MANNER_OF = {
    wording.format(name=seat.title()): manner
    for manner, *wordings in REMARKS.values()
    for wording in wordings
    for seat in STALLS
    if manner
}


_GREEDS = (0.82, 1, 1.18)
# Prices are rounded, so a guess may be out by this much and still fit. An offer allows for some of that.
_ROUNDING, _SAFETY = 1.5, 0.6

# By round: the price that was open at its start.
Prices = Mapping[int, int]


class Forecast(NamedTuple):
    """One guess at the other's mind, once it has answered all so far. `side` is 1 if it sells, or -1."""

    haggle: Haggle
    worth: float
    side: int

    @property
    def price(self) -> int | None:
        """What it will have on offer."""
        return None if self.haggle.away else round(self.worth + self.side * self.haggle.wanted)

    def takes(self, price: float, is_last_round: bool) -> bool:
        least = self.haggle.least(is_last_round)
        return not self.haggle.ended and self.side * (price - self.worth) >= least - 0.25

    def after(self, price: float) -> "Forecast":
        haggle = copy(self.haggle)
        haggle.answer(self.side * (price - self.worth), is_in_earnest=False)
        return Forecast(haggle, self.worth, self.side)


def forecasts(manner: str, side: int, scale: float, theirs: Prices, own: Prices, now: int) -> list[Forecast]:
    """The guesses that fit the prices. `manner` is empty if it is not known."""
    first = min(theirs)
    guesses = []
    for name in [manner] if manner else OPENINGS:
        for greed in _GREEDS:
            wanted = max(LEAST_PROFIT, scale * greed * OPENINGS[name])
            worth = theirs[first] - side * wanted
            for _ in range(3 * (first > 2)):
                shown = _course(Forecast(Haggle(name, wanted), worth, side), own, first - 1)[first]
                worth += theirs[first] - (shown.price or theirs[first])
            course = _course(Forecast(Haggle(name, wanted), worth, side), own, now)
            fits = all(_agree(course[number].price, theirs.get(number)) for number in range(first, now + 1))
            guesses.append((fits, course[now + 1]))
    return [guess for fits, guess in guesses if fits] or [guess for _, guess in guesses]


def _course(start: Forecast, own: Prices, last: int) -> dict[int, Forecast]:
    """By round: how it stands at the start. An offer is answered in the round after it was made."""
    course = {2: start}
    for number in range(2, last + 1):
        course[number + 1] = course[number].after(own[number]) if number in own else course[number]
    return course


def _agree(foreseen: int | None, seen: int | None) -> bool:
    return foreseen == seen if foreseen is None or seen is None else abs(foreseen - seen) <= _ROUNDING


def last_offer(guesses: Sequence[Forecast], worth: float, prices: range) -> int | None:
    """The one that should gain most. Next round the trader can also take their price, or wait on its own."""
    side = guesses[0].side

    def gain(price: int) -> float:
        waiting = taking = 0.0
        for guess in guesses:
            safe = price - side * _SAFETY * (guess.haggle.manner not in OUTWAITED)
            theirs, is_taken = guess.price, guess.after(safe).takes(safe, is_last_round=True)
            waiting += is_taken * side * (worth - price)
            if theirs is not None:
                taking += max(0, side * (worth - ((theirs + price) / 2 if is_taken else theirs)))
        return max(waiting, taking)

    return max(prices, key=gain, default=None)
