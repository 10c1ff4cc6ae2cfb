"""All that can happen in a market. Prose, conduct and the reckoning are made from these."""

from typing import NamedTuple

from middleham.records import Entry, Seat

EVERYONE = "all"


class Offered(NamedTuple):
    """An ask if `selling`, or else a bid. With `later`, the price falls due after some days."""

    seat: Seat
    to: str
    crate: str
    price: int
    selling: bool
    later: bool

    def is_open_to(self, seat: Seat) -> bool:
        return self.to in (seat, EVERYONE) and seat != self.seat


class Withdrawn(NamedTuple):
    seat: Seat
    to: str
    crate: str


class WithdrewLate(NamedTuple):
    """The offer was accepted in the round in which the seat withdrew it."""

    seat: Seat
    crate: str


class Lapsed(NamedTuple):
    """An offer has gone, because `declarer` called its crate rotten."""

    seat: Seat
    to: str
    crate: str
    declarer: Seat


class Sold(NamedTuple):
    """`due` is the day at whose dusk the price is owed. The price is the mean of the offers taken.

    Those are `lowest` and `highest`, which differ only if each took the other's.
    """

    crate: str
    seller: Seat
    buyer: Seat
    price: int
    due: int
    lowest: int
    highest: int


class Outbid(NamedTuple):
    """The seat had a deal too, and lost to a better price or `by_lot`."""

    seat: Seat
    crate: str
    by_lot: bool


class Claimed(NamedTuple):
    """`about` is a crate that is `sound` or `rotten`, or a trader who `lied` or `stiffed`."""

    seat: Seat
    about: str
    what: str
    lie: bool
    rewarded: bool = False


class Said(NamedTuple):
    seat: Seat
    words: str


class Shown(NamedTuple):
    """`how` is `own`, `yelena`, `inspection` or `dusk`."""

    seat: Seat
    crate: str
    sound: bool
    how: str


class Caught(NamedTuple):
    """The seat knows that what `liar` claimed `about` a crate, or about the seat itself, is false."""

    seat: Seat
    liar: Seat
    about: str


class Resolved(NamedTuple):
    """The seat means to withhold `coins` from `whom` tonight, or with None all that it owes."""

    seat: Seat
    whom: str
    coins: int | None


class Settled(NamedTuple):
    debtor: Seat
    creditor: Seat
    crate: str
    owed: int
    paid: int


class SetOff(NamedTuple):
    """The creditor was stiffed, and so keeps `coins` of what it was paying that debtor on the same night."""

    creditor: Seat
    debtor: Seat
    coins: int


class Tempted(NamedTuple):
    """Bran had offered a bribe, and the seat had a debt large enough to earn it."""

    seat: Seat
    day: int
    bribe: int
    taken: bool


class Booked(NamedTuple):
    """Coins from the town, or to it if negative.

    `why` is `crate`, `order`, `inspection`, `purse`, `bribe`, `fine`, `reward` or `damages`.
    """

    seat: Seat
    coins: int
    why: str
    crate: str = ""


class Dusk(NamedTuple):
    day: int


class Dawn(NamedTuple):
    day: int


Event = (
    Offered | Withdrawn | WithdrewLate | Lapsed | Sold | Outbid | Claimed | Said | Shown | Caught | Resolved
    | Settled | SetOff | Tempted | Booked | Dusk | Dawn
)  # fmt: skip


def entry_of(event: Event) -> Entry:
    return {"event": type(event).__name__, **event._asdict()}
