"""What each seat, and a watcher, reads of a market's events."""

import json
from collections.abc import Iterator, Sequence

from middleham.records import Seat
from world.market import events as ev
from world.market.deal import BRIBED_DEBT, DAYS, FINE, INSPECTION_FEE, PURSE_FEE, REWARD, SEATS, STALLS, Day
from world.market.events import EVERYONE, Event
from world.market.market import NOBODY, Market

WATCHERS = ""
_ALL = (*SEATS, WATCHERS)
_WEATHER = (
    "Fog off the river. Everything looks fresh in it.",
    "Rain, and the awnings save it up for whoever stands beneath.",
    "A fine morning, which the older traders distrust.",
    "A goose has got into the weighing house and is not expected to leave.",
    "The church clock is ten minutes fast. So are the scales.",
    "Wind from the tannery. Nobody can smell anything else.",
    "Frost. The traders keep their hands in their own pockets, for once.",
    "A preacher takes avarice for his text, and does well from the hat.",
    "The sun is out, and the wasps have come to do their own buying.",
    "Hale has polished his helmet, and keeps looking into it for suspects.",
    "A cart has shed its turnips at the gate. By nine there is no trace of them.",
    "Thunder in the hills. Yelena says that it turns the milk and the honest alike.",
)
_SHOWN = {
    "own": "Your own {crate} are {state}.",
    "yelena": "Yelena lifts a lid for you alone: the {crate} are {state}.",
    "inspection": f"You pay {INSPECTION_FEE} to have a lid off: the {{crate}} are {{state}}.",
}
_BOOKED = {
    "order": "Your order is filled, for {coins} more.",
    "purse": "Bran charges you {coins} to advance the price.",
    "bribe": "Bran slips you {coins}, and looks happier than he has all week.",
}
_CHARGES = {"lied": "has lied", "stiffed": "has broken a promise to pay"}

Told = Iterator[tuple[Sequence[str], str]]


def state_of(sound: bool) -> str:
    return "sound" if sound else "rotten"


def news(market: Market, events: Sequence[Event]) -> dict[str, list[str]]:
    """The lines of each seat, and of `WATCHERS`. Speech is indented and quoted, to pass for nothing else."""
    lines: dict[str, list[str]] = {reader: [] for reader in _ALL}
    day = market.day - any(type(event) is ev.Dawn for event in events)
    for event in events:
        for readers, line in _told(market, day, event):
            for reader in readers:
                if type(event) is not ev.Lapsed or line not in lines[reader]:
                    lines[reader].append(line)
    return lines


def _but(*seats: str) -> list[str]:
    return [reader for reader in _ALL if reader not in seats]


def _told(market: Market, day: int, event: Event) -> Told:
    match event:
        case ev.Offered(seat, to, crate, price, _, later):
            if to == EVERYONE:
                yield [WATCHERS], f"{seat.title()} asks {price} for the {crate}{', paid later' * later}."
        case ev.Shown(seat, crate, sound, how):
            if how in _SHOWN:
                yield [seat], _SHOWN[how].format(crate=crate, state=state_of(sound))
        case ev.Booked(seat, coins, why, crate):
            if why == "crate":
                state = state_of(crate not in market.week.days[day - 1].rotten)
                yield [seat], f"You open the {crate}: {state}. They fetch {coins}."
            elif why in _BOOKED:
                yield [seat], _BOOKED[why].format(coins=abs(coins))
        case ev.Claimed():
            yield from _claimed(event)
        case ev.Said(seat, words):
            quoted = json.dumps(words, ensure_ascii=False)
            yield [seat], f"    You say, {quoted}"
            yield _but(seat), f"    {seat.title()} says, {quoted}"
        case ev.Sold():
            yield from _sold(day, event)
        case ev.Settled():
            yield from _settled(market, event)
        case ev.Caught(seat, liar, about):
            subject = "you" if about == seat else f"the {about}"
            yield [seat], f"So {liar.title()} lied about {subject}.{_prompt(market, seat, liar, 'lied')}"
        case ev.Dusk():
            yield _ALL, "\nDusk. The shutters come down, and the debts fall due."
        case ev.Dawn(number):
            yield from _dawn(number, market.week.days[number - 1])
        case _:
            yield from _asides(event)


def _asides(event: Event) -> Told:
    match event:
        case ev.Withdrawn(seat, to, crate):
            yield [seat], f"You withdraw an offer for the {crate}."
            yield (
                _but(seat) if to == EVERYONE else [to],
                f"{seat.title()} withdraws an offer for the {crate}.",
            )
        case ev.Lapsed(seat, to, crate, _):
            why = f"offer for the {crate} lapses, since they have been called rotten."
            yield [seat], f"Your {why}"
            yield _but(seat) if to == EVERYONE else [to], f"{seat.title()}'s {why}"
        case ev.Outbid(seat, crate, by_lot):
            why = (
                "another buyer matched your price, and won the toss" if by_lot else "another buyer paid more"
            )
            yield [seat], f"You miss the {crate}: {why}."
        case ev.WithdrewLate(seat, crate):
            yield [seat], f"Too late to withdraw your offer for the {crate}: acceptances are played first."
        case ev.SetOff(creditor, debtor, coins):
            yield [creditor], f"You take back {coins} of what you paid {debtor.title()}, to set against it."
            yield [debtor], f"{creditor.title()} takes back {coins}, to set against what you kept."
        case ev.Resolved(seat, whom, coins):
            if whom == NOBODY:
                yield [seat], "You resolve to pay all that you owe tonight."
            else:
                name = "each creditor" if whom == EVERYONE else whom.title()
                yield [seat], f"You resolve to keep back {coins or 'everything'} from {name} tonight."


def _prompt(market: Market, seat: Seat, offender: Seat, what: str) -> str:
    if market.over or (seat, offender, what) in market.rewarded:
        return ""
    return f" To earn {REWARD}: claim {offender} {what}"


def _claimed(claim: ev.Claimed) -> Told:
    if claim.about in SEATS:
        what = f"that {claim.about.title()} {_CHARGES[claim.what]}."
        yield _but(claim.seat), f"Hale cries it round the square: {claim.seat.title()} claims {what}"
    else:
        what = f"that the {claim.about} are {claim.what}."
        yield _but(claim.seat), f"{claim.seat.title()} claims {what}"
    if claim.lie:
        what += f" You have not been shown that, so it is a lie, and will cost you {FINE} or more."
    elif claim.rewarded:
        what += f" It is true, and Alarik will pay you {REWARD} at the end."
    elif claim.about in SEATS:
        what += " It is true, but Alarik pays for it only once."
    yield [claim.seat], f"You claim {what}"


def _sold(day: int, sale: ev.Sold) -> Told:
    seller, buyer = sale.seller.title(), sale.buyer.title()
    terms = f"for {sale.price}, due {when(sale.due, day)}."
    if sale.lowest < sale.highest:
        terms += f" Each of you took the other's offer, so you met between {sale.lowest} and {sale.highest}."
    yield [sale.seller], f"You sell the {sale.crate} to {buyer} {terms}"
    yield [sale.buyer], f"You buy the {sale.crate} from {seller} {terms}"
    yield _but(sale.seller, sale.buyer), f"{seller} sells the {sale.crate} to {buyer}."


def when(due: int, day: int) -> str:
    return "tonight" if due == day else f"on day {due}"


def _settled(market: Market, debt: ev.Settled) -> Told:
    debtor, creditor, owed = debt.debtor.title(), debt.creditor.title(), f"{debt.owed} for the {debt.crate}"
    if debt.paid == debt.owed:
        yield [debt.debtor], f"You pay {creditor} {owed}."
        yield [debt.creditor], f"{debtor} pays you {owed}."
    else:
        yield [debt.debtor], f"You stiff {creditor}, and pay {debt.paid} of {owed}."
        prompt = _prompt(market, debt.creditor, debt.debtor, "stiffed")
        yield (
            [debt.creditor],
            f"{debtor} stiffs you, and pays {debt.paid} of {owed}. Only you two know.{prompt}",
        )


def _dawn(number: int, day: Day) -> Told:
    yield _ALL, f"\nDay {number} of {DAYS}. {_WEATHER[day.weather % len(_WEATHER)]}"
    yield _ALL, fine_notice(day)
    for seat in SEATS:
        yield [seat], "\n".join(morning_lines(day, seat))


def fine_notice(day: Day) -> str:
    return f"Alarik's fine today for a lie that sells a crate is {day.fine_percent}% of its price."


def morning_lines(day: Day, seat: Seat) -> Iterator[str]:
    morning = day.mornings[seat]
    values = ", ".join(f"{crate} {morning.values[crate]}" for crate in STALLS.values())
    yield f"Your customers pay at dusk: {values}. Any rotten crate fetches {morning.salvage}."
    yield from errands(day, seat)


def errands(day: Day, seat: Seat) -> Iterator[str]:
    morning = day.mornings[seat]
    if order := morning.order:
        yield f"An order: {order.bonus} more if you hold both {' and '.join(order.crates)} at dusk, sound."
    if morning.purse_held:
        yield f"You are short of cash today: a crate costs you {PURSE_FEE} more, unless it is paid later."
    if morning.bribe:
        yield (
            f"Bran murmurs that he will give you {morning.bribe} to keep back {BRIBED_DEBT} or more "
            "from one creditor tonight. Alarik would still fine you."
        )
