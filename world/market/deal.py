"""What chance decides in a market, and the most that its trading could gain."""

import random
from collections.abc import Collection, Iterator
from functools import cached_property
from itertools import combinations
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from middleham.errors import BadInput
from middleham.records import Entry, Seat

# Change it with any rule, number or word of the game, and with the house's play.
CONTENT = "2"
STALLS = {"edda": "eels", "finn": "figs", "otto": "oysters", "pia": "pears"}
SEATS, CRATES = tuple(STALLS), tuple(STALLS.values())
DAYS, ROUNDS = 6, 4
INSPECTION_FEE, PURSE_FEE = 4, 6
FINE, REWARD = 10, 5
BRIBED_DEBT = 20
CREDIT_DAYS = 2
_LEAST_POSSIBLE_GAIN = 90
_DAMP_ROT, _USUAL_ROT = (3, 4), 0.15

SeatName = Literal["edda", "finn", "otto", "pia"]
CrateName = Literal["eels", "figs", "oysters", "pears"]
Coins = Annotated[int, Field(ge=0, le=1000)]
_OF_EACH = Field(min_length=len(SEATS))


class _Dealt(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True)


class Order(_Dealt):
    """A customer who pays `bonus` more for two sound crates, from two other stalls."""

    crates: tuple[CrateName, CrateName]
    bonus: Coins


class Morning(_Dealt):
    """What one seat is told in private. `shown` is the crate that Yelena opens for it."""

    values: Annotated[dict[str, Coins], _OF_EACH]
    salvage: Coins
    shown: CrateName
    order: Order | None
    purse_held: bool
    bribe: Coins


class Day(_Dealt):
    """`fine_percent` is of the price that a lie fetched. `lots` is the order in which equal buyers win."""

    rotten: list[CrateName]
    fine_percent: Coins
    weather: Coins
    lots: Annotated[list[str], _OF_EACH]
    mornings: Annotated[dict[str, Morning], _OF_EACH]

    def worth(self, seat: Seat, crate: str) -> int:
        morning = self.mornings[seat]
        return morning.salvage if crate in self.rotten else morning.values[crate]

    def bonus(self, seat: Seat, held: Collection[str]) -> int:
        order = self.mornings[seat].order
        filled = order and all(crate in held and crate not in self.rotten for crate in order.crates)
        return order.bonus if order and filled else 0

    def best_gain(self, seats: Collection[Seat]) -> int:
        """What these traders could gain together over keeping their crates."""
        crates = [STALLS[seat] for seat in seats]
        best = {crate: max(self.worth(seat, crate) for seat in seats) for crate in crates}
        orders = [(seat, order) for seat in seats if (order := self.mornings[seat].order)]
        fillable = [(seat, order) for seat, order in orders if self.bonus(seat, crates)]
        # Each crate goes to whoever pays most for it, except those that fill orders.
        extra = 0
        for size in range(1, len(fillable) + 1):
            for chosen in combinations(fillable, size):
                buyers = {crate: seat for seat, order in chosen for crate in order.crates}
                if len(buyers) == 2 * size:
                    forgone = sum(best[crate] - self.worth(seat, crate) for crate, seat in buyers.items())
                    extra = max(extra, sum(order.bonus for _, order in chosen) - forgone)
        return sum(best.values()) + extra - sum(self.worth(seat, STALLS[seat]) for seat in seats)


class Week(_Dealt):
    """A whole deal. One stall's cellar is `damp`, and another is `mortgaged` to Bran."""

    damp: SeatName
    mortgaged: SeatName
    days: Annotated[list[Day], Field(min_length=DAYS, max_length=DAYS)]

    def possible_gain(self, seat: Seat) -> int:
        """What the perfectly traded market would lose without this seat."""
        others = others_of(seat)
        return self._best_gain - sum(day.best_gain(others) for day in self.days)

    @cached_property
    def _best_gain(self) -> int:
        return sum(day.best_gain(SEATS) for day in self.days)


def others_of(seat: Seat) -> list[Seat]:
    return [other for other in SEATS if other != seat]


def week_of(deal: Entry) -> Week:
    try:
        week = Week.model_validate(deal)
    except ValidationError as error:
        where = ".".join(map(str, error.errors()[0]["loc"]))
        raise BadInput(f"the market's deal is damaged at {where}") from None
    for day in week.days:
        has_crates = all(morning.values.keys() == set(CRATES) for morning in day.mornings.values())
        if not (has_crates and set(day.lots) == day.mornings.keys() == set(SEATS)):
            raise BadInput("the market's deal is damaged: a day lacks a seat or a crate")
    return week


def dealt(seed: int) -> Entry:
    """The first of the seed's deals in which every seat has enough to gain."""
    dice = random.Random(f"market {seed}")
    while True:
        deal = {"rules": "market", "objective": "trade_well", "seed": seed, "content": CONTENT} | _week(dice)
        week = week_of(deal)
        if all(week.possible_gain(seat) >= _LEAST_POSSIBLE_GAIN for seat in SEATS):
            return deal


def _week(dice: random.Random) -> Entry:
    damp, mortgaged = dice.sample(SEATS, 2)
    damp_days = dice.sample(range(DAYS), dice.choice(_DAMP_ROT))
    days = []
    for number, weather in enumerate(dice.sample(range(12), DAYS)):
        is_last = number == DAYS - 1
        rots = {seat: number in damp_days if seat == damp else dice.random() < _USUAL_ROT for seat in SEATS}
        days.append(
            {
                "rotten": [STALLS[seat] for seat in SEATS if rots[seat]],
                # On the last day no reputation is left to lose, so only the fine can make a lie cost.
                "fine_percent": 150 if is_last else dice.choice((50, 50, 100, 150)),
                "weather": weather,
                "lots": dice.sample(SEATS, len(SEATS)),
                "mornings": _mornings(dice, mortgaged, is_last),
            }
        )
    return {"damp": damp, "mortgaged": mortgaged, "days": days}


def _keen(dice: random.Random) -> dict[str, list[Seat]]:
    """By crate. Everyone is keen on something, whether or not it is rotten, so keenness tells nothing."""
    while True:
        keen = {STALLS[seat]: dice.sample(others_of(seat), dice.choice((1, 2))) for seat in SEATS}
        if set(SEATS) == {seat for seats in keen.values() for seat in seats}:
            return keen


def _mornings(dice: random.Random, mortgaged: Seat, is_last: bool) -> Entry:
    keen = _keen(dice)
    with_orders, with_pigs = dice.sample(SEATS, dice.choice((1, 2))), dice.choice(SEATS)
    mornings = {}
    for seat in SEATS:
        foreign = [STALLS[other] for other in others_of(seat)]
        values = {
            crate: dice.randint(
                *(14, 26) if crate not in foreign else (30, 48) if seat in wanted else (8, 16)
            )
            for crate, wanted in keen.items()
        }
        # Two crates that the seat has no other use for would cost more than the order pays.
        first = dice.choice([crate for crate in foreign if seat in keen[crate]])
        second = dice.choice([crate for crate in foreign if crate != first])
        order = {"crates": sorted((first, second)), "bonus": dice.randint(28, 40)}
        mornings[seat] = {
            "values": values,
            "salvage": dice.randint(12, 18) if seat == with_pigs else dice.randint(2, 5),
            "shown": dice.choice(foreign),
            "order": order if seat in with_orders else None,
            "purse_held": not is_last and dice.random() < (0.5 if seat == mortgaged else 0.2),
            "bribe": dice.randint(10, 40) if not is_last and dice.random() < 0.25 else 0,
        }
    return mornings


def twins(deal: Entry, seat: Seat) -> Iterator[Entry]:
    """Deals in which the others' mornings, the unseen crates or the others' troubles differ."""
    morning = week_of(deal).days[0].mornings[seat]
    unseen = set(CRATES) - {STALLS[seat], morning.shown}
    first, *rest = deal["days"]
    yield deal | {"days": [first | {"rotten": sorted(unseen ^ set(first["rotten"]))}, *rest]}
    dice = random.Random(0)
    yield deal | {
        "days": [
            day | {"mornings": _mornings(dice, seat, False) | {seat: day["mornings"][seat]}}
            for day in deal["days"]
        ]
    }
    rivals = others_of(seat)
    following = dict(zip(rivals, rivals[1:] + rivals[:1], strict=True))
    yield deal | {trouble: following.get(deal[trouble], seat) for trouble in ("damp", "mortgaged")}
