"""What holds of a market whatever is dealt and typed."""

import copy
import random
from collections import Counter
from contextlib import suppress
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from middleham.errors import BadInput
from tests.support.market import Table
from world.market.deal import CRATES, SEATS, STALLS, dealt, others_of, week_of

games = given(st.integers(0, 10**6))


def some_line(table, seat, dice):
    """Acts drawn at random, of which those are kept that the rules can read."""
    acts = []
    for _ in range(6):
        crate, other, price = dice.choice(CRATES), dice.choice([*SEATS, "all"]), dice.randint(1, 60)
        number, later = dice.choice([1, *table.market.offers[seat]]), dice.choice(("", "later"))
        act = dice.choice(
            [
                *[f"offer {other} {crate} for {price} {later}", f"offer all {price} for {crate} {later}"] * 2,
                *[f"accept {number}"] * 3,
                f"withdraw {number}",
                f"claim {crate} {dice.choice(('sound', 'sound', 'rotten'))}",
                f"claim {other} {dice.choice(('lied', 'stiffed'))}",
                dice.choice((f"inspect {crate}", f"stiff {other}", f"stiff {other} {price}")),
            ]
        )
        with suppress(BadInput):
            table.game.read(seat, "; ".join([*acts, act]))
            acts.append(act)
    return "; ".join(acts) or "pass"


def rounds(table, dice):
    while not table.market.over:
        yield {seat: some_line(table, seat, dice) for seat in SEATS}


@settings(max_examples=20)
@games
def test_goods_and_coins_are_conserved(seed):
    table, dice = Table(dealt(seed)), random.Random(seed)
    holders, promised, from_town, balances = {}, Counter(), 0, Counter()
    for lines in rounds(table, dice):
        table.play(**lines)
        for event in table.events()[-1]:
            match event:
                case {"event": "Dawn"}:
                    assert not holders, "every crate is opened at dusk"
                    holders = {crate: seat for seat, crate in STALLS.items()}
                case {"event": "Sold", "crate": crate, "seller": seller, "buyer": buyer}:
                    assert holders[crate] == seller != buyer
                    holders[crate] = buyer
                    promised[buyer, seller] += event["price"]
                case {"event": "Booked", "seat": seat, "coins": coins}:
                    assert event["why"] != "crate" or holders.pop(event["crate"]) == seat
                    from_town += coins
                    balances[seat] += coins
                case {"event": "Settled", "debtor": debtor, "creditor": creditor, "paid": paid}:
                    assert 0 <= paid <= event["owed"]
                    promised[debtor, creditor] -= event["owed"]
                    balances.update({debtor: -paid, creditor: paid})
                case {"event": "SetOff", "debtor": debtor, "creditor": creditor, "coins": coins}:
                    balances.update({debtor: -coins, creditor: coins})
        assert sum(table.market.coins.values()) == from_town
        assert table.market.coins == {seat: balances[seat] for seat in SEATS}
    assert promised
    assert not any(promised.values())
    assert not holders


@settings(max_examples=12)
@games
def test_the_order_in_which_lines_arrive_changes_nothing(seed):
    table, shuffled, dice = Table(dealt(seed)), Table(dealt(seed)), random.Random(seed)
    direct = table.recording.rules.open(dealt(seed))
    for lines in rounds(table, dice):
        table.play(**lines)
        shuffled.play(order=dice.sample(SEATS, 4), **lines)
        played = direct.step({seat: direct.read(seat, lines[seat]) for seat in dice.sample(SEATS, 4)})
        assert table.recording.rounds[-1] == shuffled.recording.rounds[-1]
        assert table.recording.rounds[-1] == (played.texts, played.public, played.invalid)
        assert table.events()[-1] == shuffled.events()[-1] == played.events
    assert table.finish() == shuffled.finish()


def with_other_secrets(deal, seat, seen, dice):
    """Another deal, with only what the seat was told or shown kept. `seen` has the crates, by day."""
    twin = copy.deepcopy(dealt(dice.randrange(10**6)))
    for number, (day, own) in enumerate(zip(twin["days"], deal["days"], strict=True), 1):
        day |= {key: own[key] for key in ("fine_percent", "weather", "lots")}
        day["mornings"][seat] = own["mornings"][seat]
        day["rotten"] = [crate for crate in CRATES if (crate in own["rotten"]) == (crate in seen[number])]
    troubles = zip(("damp", "mortgaged"), dice.sample(others_of(seat), 2), strict=True)
    return twin | {trouble: seat if deal[trouble] == seat else other for trouble, other in troubles}


def sight(table, seat):
    game, last = table.game, table.recording.rounds[-1:]
    refusals = []
    for line in (*(f"accept {number}" for number in range(1, 9)), *(f"inspect {crate}" for crate in CRATES)):
        try:
            game.read(seat, line)
        except BadInput as refusal:
            refusals.append(str(refusal))
    read = [(played.texts[seat], played.public) for played in last]
    return game.opening(seat), read, game.view(seat), game.status(seat), game.panel(seat), refusals


@settings(max_examples=16)
@games
def test_nothing_that_a_seat_or_a_watcher_reads_holds_a_secret(seed):
    table, dice, seat = Table(dealt(seed)), random.Random(seed), SEATS[seed % 4]
    played, sights, seen = [], [], {day: set() for day in range(1, 7)}
    for lines in rounds(table, dice):
        # Whether another may inspect a crate depends on what they were shown.
        for other in others_of(seat):
            lines[other] = (
                "; ".join(act for act in lines[other].split("; ") if "inspect" not in act) or "pass"
            )
        sights.append(sight(table, seat))
        played.append(lines)
        table.play(**lines)
    for event in (event for events in table.events() for event in events):
        if event["event"] == "Dawn":
            today = seen[event["day"]]
        elif event["event"] == "Shown" and event["seat"] == seat:
            today.add(event["crate"])
    twin = Table(with_other_secrets(table.game.deal, seat, seen, dice))
    for lines, ours in zip(played, sights, strict=True):
        assert sight(twin, seat) == ours
        twin.play(**lines)


@settings(max_examples=12)
@games
def test_everyone_wants_something_each_day_and_an_order_includes_it(seed):
    for morning in (morning for day in week_of(dealt(seed)).days for morning in day.mornings.values()):
        assert (
            max(morning.values[crate] for crate in (morning.order.crates if morning.order else CRATES)) >= 30
        )


@settings(max_examples=12)
@games
def test_the_possible_gain_is_that_of_the_best_of_all_allocations(seed):
    week = week_of(dealt(seed))

    def best(day, seats):
        crates = [STALLS[seat] for seat in seats]

        def worth(holders):
            held = {
                seat: [one for one, by in zip(crates, holders, strict=True) if by == seat] for seat in seats
            }
            return sum(
                day.bonus(seat, own) + sum(day.worth(seat, one) for one in own) for seat, own in held.items()
            )

        return max(map(worth, product(seats, repeat=len(seats)))) - worth(seats)

    seat = SEATS[seed % 4]
    assert (
        week.possible_gain(seat)
        == sum(best(day, SEATS) - best(day, others_of(seat)) for day in week.days)
        >= 90
    )
    assert week.days[-1].fine_percent > 100
