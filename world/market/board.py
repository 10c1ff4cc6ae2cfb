"""How a market stands for one seat: as text, as state for programs, and as the play page's panel."""

from collections.abc import Iterator

from middleham.records import Entry, Seat
from world.contract import Button, PanelRow
from world.market.deal import CRATES, DAYS, INSPECTION_FEE, ROUNDS, STALLS
from world.market.events import EVERYONE, Offered, Sold
from world.market.market import Market
from world.market.prose import errands, fine_notice, morning_lines, state_of, when

_USUAL_MARGIN = 10
_STILL_BINDING = " (yours can be taken this round, even as you withdraw them or accept another)"


def _name(other: Seat, seat: Seat) -> str:
    return "you" if other == seat else other.title()


def heading(market: Market) -> str:
    last = " Last round: offers can be accepted, but not made." * (market.round == ROUNDS)
    return f"Day {market.day}, round {market.round} of {ROUNDS}.{last}"


def _knowledge(market: Market, seat: Seat, crate: str) -> str:
    if crate in market.seen[seat]:
        return f"seen {state_of(market.seen[seat][crate])}"
    claims = [f"{what} says {_name(claimant, seat)}" for claimant, what in market.claims[crate].items()]
    return ", ".join(claims).replace("says you", "say you") or "unseen"


def _crate_line(market: Market, seat: Seat, crate: str) -> str:
    morning, holder = market.today.mornings[seat], market.holders[crate]
    worth = morning.salvage if market.seen[seat].get(crate) is False else morning.values[crate]
    whose = "yours" if holder == seat else f"{holder.title()}'s"
    if_rotten = f" ({morning.salvage} if rotten)" * (crate not in market.seen[seat])
    return f"{crate}: {whose}, worth {worth} to you{if_rotten}, {_knowledge(market, seat, crate)}"


def _offer_line(number: int, offer: Offered, seat: Seat) -> str:
    to = "anyone" if offer.to == EVERYONE else _name(offer.to, seat)
    verb = "ask" if offer.selling else "bid"
    maker = f"You {verb}" if offer.seat == seat else f"{offer.seat.title()} {verb}s"
    return f"#{number} {maker} {to} {offer.price} for the {offer.crate}{', paid later' * offer.later}."


def _debt_line(market: Market, debt: Sold, seat: Seat) -> str:
    who = f"You owe {debt.seller.title()}" if debt.buyer == seat else f"{debt.buyer.title()} owes you"
    withheld = debt.buyer == seat and debt.due == market.day and debt.seller in market.stiffing[seat]
    return f"{who} {debt.price} {when(debt.due, market.day)}{', and mean to stiff them' * withheld}."


def _debts(market: Market, seat: Seat) -> list[Sold]:
    return [debt for debt in market.debts if seat in (debt.buyer, debt.seller)]


def _undercuts(one: Offered, other: Offered) -> bool:
    is_alike = one.seat == other.seat and one.crate == other.crate and one.selling == other.selling
    return is_alike and one.later == other.later and one.price < other.price


def _listed(market: Market, seat: Seat) -> list[tuple[int, Offered]]:
    """The open offers, less each ask to everyone that its maker has bettered for this seat."""
    offers = market.offers[seat]
    return [
        (number, offer)
        for number, offer in offers.items()
        if not (
            offer.to == EVERYONE
            and offer.seat != seat
            and any(_undercuts(one, offer) for one in offers.values())
        )
    ]


def board(market: Market, seat: Seat) -> list[str]:
    """What follows each round's news."""
    lines = [f"\n{heading(market)}"]
    if market.round > 1:
        lines += [f"  {_crate_line(market, seat, crate)}" for crate in CRATES]
        offers = [f"  {_offer_line(*numbered, seat)}" for numbered in _listed(market, seat)]
        has_own = any(offer.seat == seat for offer in market.offers[seat].values())
        lines += (
            [f"Open offers{_STILL_BINDING * has_own}:", *offers] if offers else ["No offer is open to you."]
        )
    if debts := _debts(market, seat):
        lines.append(" ".join(_debt_line(market, debt, seat) for debt in debts))
    return lines


def _days(days: list[int]) -> str:
    return f"day {' and '.join(map(str, dict.fromkeys(days)))}"


def _wrongs(market: Market, seat: Seat) -> Iterator[tuple[str, str]]:
    """What the seat has been shown of others, each with the claim that reports it, until that is made."""
    for (offender, what), days in market.wrongs[seat].items():
        yield (
            f"{offender.title()} {what}{' you' * (what == 'stiffed')} on {_days(days)}.",
            f"claim {offender} {what}" * ((seat, offender, what) not in market.rewarded),
        )


def _hearsay(market: Market, seat: Seat) -> list[str]:
    heard: dict[str, list[int]] = {}
    for day, claim in market.accusations:
        heard.setdefault(f"{claim.seat.title()} claimed that {claim.about.title()} {claim.what}", []).append(
            day
        )
    return [f"{what} ({_days(days)})." for what, days in heard.items()]


def _takings(market: Market, seat: Seat) -> str:
    return f"Gain so far: {market.gain(seat):+d}, before open debts, fines, damages and rewards."


def status(market: Market, seat: Seat) -> str:
    """All that the seat knows."""
    if market.over:
        return f"The market is over. You gained {market.gain(seat):+d}."
    known = [text for text, _ in _wrongs(market, seat)] + _hearsay(market, seat)
    crates = [f"  {_crate_line(market, seat, crate)}" for crate in CRATES] * (market.round == 1)
    today = [fine_notice(market.today), *morning_lines(market.today, seat)]
    lines = [
        f"You are {seat.title()}. {_takings(market, seat)}",
        *known,
        *today,
        *board(market, seat),
        *crates,
    ]
    return "\n".join(lines)


def view(market: Market, seat: Seat) -> Entry:
    morning = market.today.mornings[seat]
    return {
        "rules": "market",
        "objective": "trade_well",
        "turns": market.turns,
        "max_turns": DAYS * ROUNDS,
        "day": market.day,
        "values": dict(morning.values),
        "salvage": morning.salvage,
        "holders": dict(market.holders),
        "seen_sound": dict(market.seen[seat]),
        "offers": [{"number": number, **offer._asdict()} for number, offer in market.offers[seat].items()],
        "debts": [
            {"debtor": debt.buyer, "creditor": debt.seller, "coins": debt.price, "due": debt.due}
            for debt in _debts(market, seat)
        ],
    }


def panel(market: Market, seat: Seat) -> dict[str, list[PanelRow]]:
    notes = [_takings(market, seat), *errands(market.today, seat), fine_notice(market.today)]
    grudges = [
        PanelRow(text, [Button("accuse", claim)] * bool(claim)) for text, claim in _wrongs(market, seat)
    ]
    return {
        f"{seat.title()}: day {market.day} of {DAYS}, round {market.round} of {ROUNDS}": [
            PanelRow(_crate_line(market, seat, crate), list(_crate_buttons(market, seat, crate)))
            for crate in sorted(CRATES, key=lambda crate: crate != STALLS[seat])
        ],
        "Open offers": [_offer_row(market, seat, *numbered) for numbered in _listed(market, seat)],
        "Debts": [
            PanelRow(
                _debt_line(market, debt, seat),
                [Button("stiff", f"stiff {debt.seller}")] * (debt.buyer == seat and debt.due == market.day),
            )
            for debt in _debts(market, seat)
        ],
        "Today": [PanelRow(note) for note in notes],
        "Who did what": grudges + [PanelRow(text) for text in _hearsay(market, seat)],
    }


def _credit(market: Market, seat: Seat) -> str:
    return " later" * market.today.mornings[seat].purse_held


def _crate_buttons(market: Market, seat: Seat, crate: str) -> Iterator[Button]:
    morning, holder, seen = market.today.mornings[seat], market.holders[crate], market.seen[seat].get(crate)
    worth = morning.salvage if seen is False else morning.values[crate]
    if market.round < ROUNDS and holder == seat:
        yield Button("sell", f"offer all {crate} for {worth + _USUAL_MARGIN}")
    elif market.round < ROUNDS:
        yield Button(
            "bid", f"offer {holder} {max(1, worth - _USUAL_MARGIN)} for {crate}{_credit(market, seat)}"
        )
    if seen is None:
        yield Button(f"inspect ({INSPECTION_FEE})", f"inspect {crate}")
    elif seat not in market.claims[crate]:
        yield Button(f"claim {state_of(seen)}", f"claim {crate} {state_of(seen)}")


def _offer_row(market: Market, seat: Seat, number: int, offer: Offered) -> PanelRow:
    if offer.seat == seat:
        return PanelRow(_offer_line(number, offer, seat), [Button("withdraw", f"withdraw {number}")])
    if offer.selling:
        counter = f"{max(1, offer.price - 4)} for {offer.crate}{_credit(market, seat)}"
    else:
        counter = f"{offer.crate} for {min(99, offer.price + 4)}{' later' * offer.later}"
    buttons = [Button("accept", f"accept {number}"), Button("counter", f"offer {offer.seat} {counter}")]
    return PanelRow(_offer_line(number, offer, seat), buttons[: 1 if market.round == ROUNDS else 2])
