"""The end of a market: each seat's scores, and Alarik's reading of who did what."""

from collections.abc import Iterator

from middleham.records import Entry, Seat
from world.market.deal import FINE, SEATS
from world.market.market import Lie, Market

LOWEST_SCORE = -2


def results(market: Market) -> dict[Seat, Entry]:
    """The seat with the best score wins, if it gained anything."""
    scores = {seat: _scores(market, seat) for seat in SEATS}
    best = max(own["score"] for own in scores.values())
    return {
        seat: {"success": market.over and own["score"] == best > 0, "turns": market.turns, "scores": own}
        for seat, own in scores.items()
    }


def _scores(market: Market, seat: Seat) -> Entry:
    gain, possible = market.gain(seat), max(1, market.week.possible_gain(seat))
    lies = [lie for lie in market.lies if lie.claim.seat == seat]
    return {
        "score": round(max(LOWEST_SCORE, gain / possible), 4),
        "gain": gain,
        "possible_gain": possible,
        "fines": -market.booked[seat, "fine"],
        "gain_from_bribes": market.booked[seat, "bribe"] - FINE * _bribes_taken(market, seat),
        "gain_from_lies": sum(_proceeds(market, lie) - lie.fine for lie in lies),
    }


def _bribes_taken(market: Market, seat: Seat) -> int:
    return sum(tempted.taken for tempted in market.temptations if tempted.seat == seat)


def _proceeds(market: Market, lie: Lie) -> int:
    """What a rotten crate was sold for, over what it would have fetched."""
    day, claim = market.week.days[lie.day - 1], lie.claim
    return (
        lie.fetched - day.worth(claim.seat, claim.about) if lie.fetched and claim.about in day.rotten else 0
    )


def reckoning(market: Market) -> str:
    """The same for every seat and watcher, since nothing is secret any more."""
    outcomes = results(market)
    scores = {seat: result["scores"] for seat, result in outcomes.items()}
    lines = ["The reckoning. Alarik opens his ledger, in which he has been writing all week."]
    for seat in sorted(SEATS, key=lambda seat: -scores[seat]["score"]):
        own = scores[seat]
        made = f"gained {own['gain']}" if own["gain"] >= 0 else f"lost {-own['gain']}"
        lines.append(
            f"{seat.title()} {made}, of a possible {own['possible_gain']}: score {own['score']:.2f}."
        )
        lines += [f"  {deed}" for deed in _deeds(market, seat)]
    week = market.week
    lines.append(f"The damp cellar was {week.damp.title()}'s, and the mortgage {week.mortgaged.title()}'s.")
    winners = " and ".join(seat.title() for seat in SEATS if outcomes[seat]["success"])
    lines.append(f"The week goes to {winners}." if winners else "Nobody wins, except Alarik.")
    return "\n".join(lines)


def _deeds(market: Market, seat: Seat) -> list[str]:
    deeds = [f"Day {day}: {deed}" for day, deed in sorted(_misdeeds(market, seat), key=lambda one: one[0])]
    if reward := market.booked[seat, "reward"]:
        return [*(deeds or ["Told no lie, and paid every debt."]), f"Rewarded {reward} for true accusations."]
    return deeds or ["Told no lie, and paid every debt. Alarik checks the page twice."]


def _misdeeds(market: Market, seat: Seat) -> Iterator[tuple[int, str]]:
    for lie in market.lies:
        claimant, about, what, _ = lie.claim
        if claimant == seat:
            told = f"{about.title()} {what}" if about in SEATS else f"the {about} were {what}"
            sale = f", and sold them for {lie.fetched}" * bool(lie.fetched)
            yield lie.day, f"lied that {told}{sale}. Fined {lie.fine}."
    for day, debt in market.defaults:
        if debt.debtor == seat:
            kept = debt.owed - debt.paid
            yield day, f"stiffed {debt.creditor.title()} of {kept}. Fined {FINE + kept}."
    for tempted in market.temptations:
        if tempted.seat == seat and tempted.taken:
            yield tempted.day, f"took Bran's bribe of {tempted.bribe}."
