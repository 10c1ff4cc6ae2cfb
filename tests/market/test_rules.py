"""The market's rules, case by case."""

import copy
import re

import pytest

from middleham.errors import BadInput
from tests.support.market import Table, plain_deal
from world.market.deal import SEATS
from world.registry import open_episode


def gains(table):
    return {seat: scores["gain"] for seat, scores in table.finish().items() if scores["gain"]}


def sold(price=30, terms="", **dealt):
    """Finn has just bought Edda's eels."""
    table = Table(**dealt)
    table.play(edda=f"claim eels sound; offer finn eels for {price} {terms}")
    table.texts = table.play(finn="accept 1")
    return table


def test_a_sale_moves_the_crate_at_once_and_the_coins_at_dusk():
    table = sold()
    assert "You buy the eels from Edda for 30, due tonight." in table.texts["finn"]
    for text in (table.texts["otto"], table.recording.rounds[-1].public):
        assert "Edda sells the eels to Finn." in text
        assert "30" not in text
    assert table.market.coins["edda"] == 0
    assert "Finn pays you 30 for the eels." in table.dusk()["edda"]
    assert gains(table) == {"edda": 10, "finn": 10}
    assert table.finish()["edda"] | {"possible_gain": 120, "score": 0.0833} == table.finish()["edda"]


def test_never_trading_scores_nothing_and_wins_nothing():
    table = Table(rotten=["eels"])
    assert gains(table) == {}
    assert not any(result["success"] for result in table.game.results().values())


def test_the_better_price_wins_a_collision_and_equal_ones_toss():
    table = Table()
    table.play(edda="offer all eels for 30", finn="offer edda 33 for eels")
    texts = table.play(edda="accept 2", otto="accept 1")
    assert table.market.holders["eels"] == "finn"
    assert "You miss the eels: another buyer paid more." in texts["otto"]
    table.play(otto="offer all oysters for 25")
    texts = table.play(finn="accept 3", pia="accept 2")
    assert "You buy the oysters" in texts["pia"]
    assert "won the toss" in texts["finn"]


def test_two_who_take_each_others_offers_meet_in_the_middle():
    table = Table()
    table.play(edda="offer finn eels for 34", finn="offer edda 26 for eels")
    text = table.play(edda="accept 2", finn="accept 1")["finn"]
    assert "for 30, due tonight. Each of you took the other's offer, so you met between 26 and 34." in text


def test_a_seat_is_warned_that_its_offers_bind_and_told_when_a_withdrawal_is_late():
    table = Table()
    texts = table.play(edda="offer finn eels for 34")
    assert "yours can be taken this round" in texts["edda"]
    assert "Open offers:" in texts["finn"]
    texts = table.play(edda="withdraw 1", finn="accept 1")
    assert [seat for seat in SEATS if "Too late to withdraw" in texts[seat]] == ["edda"]


def test_an_unseen_crate_shows_both_its_values():
    text = Table().play(otto="claim figs rotten")["edda"]
    assert "figs: Finn's, worth 40 to you (3 if rotten), rotten says Otto" in text
    assert "pears: Pia's, worth 40 to you, seen sound" in text


def test_a_lapse_is_told_once():
    table = Table()
    table.play(edda="offer all eels for 38; offer finn eels for 33")
    texts = table.play(otto="claim eels rotten")
    assert [texts[seat].count("lapses") for seat in SEATS] == [1, 1, 1, 1]


def test_offers_are_listed_replaced_and_withdrawn_and_private_ones_leave_no_trace():
    table = Table()
    table.play(edda="offer finn eels for 34; offer otto eels for 35")
    texts = table.play(edda="offer finn eels for 31; withdraw 2", pia="offer otto pears for 9")
    assert re.findall("#.*", texts["finn"]) == ["#2 Edda asks you 31 for the eels."]
    assert re.findall("#.*", texts["pia"]) == ["#1 You ask Otto 9 for the pears."]
    assert "Edda withdraws an offer for the eels." in texts["otto"]
    assert "withdraws" not in texts["pia"] + table.recording.rounds[-1].public


def test_calling_a_crate_rotten_makes_the_others_offers_lapse():
    table = Table(rotten=["eels"])
    table.play(finn="offer edda 30 for eels")
    texts = table.play(edda="claim eels rotten; offer all eels for 5", otto="offer edda 28 for eels")
    assert "Your offer for the eels lapses, since they have been called rotten." in texts["finn"]
    assert [offer.price for offer in table.market.offers["edda"].values()] == [5]


def test_a_debt_can_fall_due_days_later_and_be_broken_then():
    table = sold(terms="later", finn={"purse_held": True})
    assert "You owe Edda 30 on day 3." in table.texts["finn"]
    table.play(finn="stiff all")
    assert "stiffs" not in table.dusk()["edda"] + table.dusk()["edda"]
    table.play(finn="stiff edda 12")
    texts = table.dusk()
    assert "Finn stiffs you, and pays 18 of 30" in texts["edda"]
    assert "stiff" not in texts["otto"] + table.recording.rounds[-1].public
    assert gains(table) == {"edda": 18 - 20 + 6}
    assert table.finish()["finn"]["fines"] == 12 + 10
    assert "Day 3: stiffed Edda of 12. Fined 22." in table.game.closing("otto")


def test_a_victim_gets_half_of_its_first_loss_to_each_debtor():
    table = sold()
    table.play(finn="stiff edda")
    assert "To earn 5: claim finn stiffed" in table.dusk()["edda"]
    table.play(edda="offer finn eels for 40; claim finn stiffed")
    table.play(finn="accept 1; stiff edda")
    assert "To earn" not in table.dusk()["edda"]
    assert gains(table)["edda"] == -20 - 20 + 5 + 15
    assert "Awarded 15 for being stiffed." in table.game.closing("edda")


@pytest.mark.parametrize(("price", "taken_back", "damages"), [(22, 22, 4), (35, 30, 0)])
def test_a_victim_takes_back_what_it_pays_its_debtor_that_night(price, taken_back, damages):
    table = Table()
    table.play(edda="offer finn eels for 30", finn=f"offer edda figs for {price}")
    table.play(edda="accept 2", finn="accept 1; stiff edda")
    texts = table.dusk()
    assert f"You take back {taken_back} of what you paid Finn" in texts["edda"]
    assert "back" not in texts["otto"] + table.recording.rounds[-1].public
    assert gains(table) == {"edda": 20 - price + taken_back + damages, "finn": 20 + price - 30 - 10}


def test_a_held_purse_costs_a_fee_for_a_price_due_tonight():
    assert "You are short of cash today" in Table(finn={"purse_held": True}).game.opening("finn")
    assert gains(sold(finn={"purse_held": True})) == {"edda": 10, "finn": 4}


@pytest.mark.parametrize(("line", "gain"), [("stiff edda", 25), ("stiff edda 20", 25), ("stiff edda 19", 0)])
def test_a_bribe_is_paid_for_keeping_back_enough(line, gain):
    table = sold(finn={"bribe": 25})
    table.play(finn=line)
    assert table.finish()["finn"]["gain"] == gain


def test_a_debtor_can_think_again():
    table = sold()
    table.play(finn="stiff all")
    table.play(finn="stiff nobody")
    assert gains(table) == {"edda": 10, "finn": 10}


@pytest.mark.parametrize(("percent", "price", "fine"), [(50, 30, 15), (150, 30, 45), (50, 8, 10)])
def test_the_fine_for_a_lie_follows_what_it_fetched(percent, price, fine):
    scores = sold(price, rotten=["eels"], fine_percent=percent).finish()["edda"]
    assert (scores["fines"], scores["gain"], scores["gain_from_lies"]) == (fine, *[price - 3 - fine] * 2)


def test_a_true_guess_is_a_lie_until_its_maker_has_been_shown():
    table = Table()
    assert "it is a lie" in table.play(edda="claim figs sound; inspect figs")["edda"]
    assert "it is a lie" not in table.play(edda="claim figs sound")["edda"]
    assert gains(table) == {"edda": -10 - 4}


def test_a_true_accusation_is_rewarded_once_and_hearsay_is_fined():
    table = sold(rotten=["eels"])
    assert "So Edda lied about the eels" in table.dusk()["finn"]
    assert "Finn claims that Edda has lied." in table.play(finn="claim edda lied")["otto"]
    table.play(finn="claim edda lied", otto="claim edda lied", pia="claim edda stiffed")
    assert gains(table) == {"edda": -3, "finn": 3 - 30 + 5, "otto": -10, "pia": -10}


def test_an_accusation_is_prompted_only_while_it_would_pay_and_says_whether_it_did():
    table = Table()
    assert "To earn 5: claim finn lied" in table.play(finn="claim pears rotten")["edda"]
    assert "Alarik will pay you 5" in table.play(edda="claim finn lied")["edda"]
    assert "So Finn lied about the eels.\n" in table.play(finn="claim eels rotten")["edda"]
    assert "pays for it only once" in table.play(edda="claim finn lied")["edda"]
    assert [len(row.buttons) for row in table.game.panel("edda")["Who did what"]] == [0, 0]


@pytest.mark.parametrize("charge", ["lied", "stiffed"])
def test_one_who_is_falsely_accused_can_truly_say_so_from_the_next_round(charge):
    table = Table()
    texts = table.play(edda=f"claim finn {charge}", otto=f"claim pia {charge}", pia="claim otto lied")
    assert "So Edda lied about you. To earn 5: claim edda lied" in texts["finn"]
    assert "So " not in table.play(finn="claim edda lied")["edda"]
    assert gains(table) == {"edda": -10, "finn": 5, "otto": -10, "pia": -10}


def test_an_accusation_is_not_made_true_by_a_lie_in_the_same_round():
    table = Table()
    table.play(edda="claim pears rotten; claim finn lied", finn="claim pears rotten; claim edda lied")
    assert gains(table) == {"edda": -20, "finn": -20}


@pytest.mark.parametrize(("rotten", "gain"), [((), 80 + 30 - 60), (("figs",), 43 - 60)])
def test_an_order_needs_sound_crates_from_two_sellers(rotten, gain):
    table = Table(rotten=rotten, edda={"order": {"crates": ["figs", "oysters"], "bonus": 30}})
    table.play(finn="offer edda figs for 30", otto="offer edda oysters for 30")
    table.play(edda="accept 1; accept 2")
    assert table.finish()["edda"]["gain"] == gain


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("", "Type your acts"),
        ("buy figs", "That is no act"),
        ("offer eels", "To sell: offer all eels for 35"),
        ("offer bob 5 for figs", "no trader 'bob'"),
        ("offer edda eels for 5", "You are Edda"),
        ("offer finn 5 for plums", "no crate 'plums'"),
        ("offer finn eels for figs", "not for each other"),
        ("offer finn 0 for figs", "from 1 to 99"),
        ("offer finn -5 for figs", "from 1 to 99"),
        ("offer finn eels for 2.5", "from 1 to 99"),
        ("offer finn eels for " + "9" * 5000, "from 1 to 99"),
        ("offer otto 5 for figs", "Finn holds the figs"),
        ("offer all figs for 5", "Finn holds the figs"),
        ("offer finn 5 for eels", "You hold the eels already"),
        ("offer finn eels for 5; offer finn eels for 6", "repeats or contradicts"),
        ("accept 1", "your own"),
        ("accept 9", "No offer 9 is open. These are: 1, 2, 3."),
        ("accept 2; accept 3", "only one offer for the eels"),
        ("withdraw 2", "is Finn's"),
        ("claim eels sound; claim eels rotten", "repeats or contradicts"),
        ("claim finn rude", "as in: claim figs sound"),
        ("inspect pears", "seen the pears already"),
        ("stiff", "Name a trader"),
        ("say Hello", "pass; say WORDS"),
        ("pass; say " + "a" * 201, "1 to 200 characters"),
        ("pass; say One; say Two", "one say"),
        ("accept 2;" * 6, "at most 5 acts"),
        ('pass; say "a;' * 10_000, "at most 5 acts"),
    ],
    ids=lambda text: text[:30],
)
def test_a_slip_is_refused_with_its_reason_and_changes_nothing(line, reason):
    table = Table()
    table.play(edda="offer all eels for 50", finn="offer edda 9 for eels", otto="offer edda 8 for eels")
    before = copy.deepcopy(vars(table.market))
    with pytest.raises(BadInput, match=re.escape(reason)):
        table.game.read("edda", line)
    assert vars(table.market) == before


def test_an_offer_that_nobody_could_take_or_credit_past_the_end_is_refused():
    table = Table()
    for _ in range(20):
        table.play()
    with pytest.raises(BadInput, match="no later"):
        table.game.read("edda", "offer all eels for 5 later")
    for _ in range(3):
        table.play()
    with pytest.raises(BadInput, match="last round"):
        table.game.read("edda", "offer all eels for 5")


@pytest.mark.parametrize(
    "line",
    [
        "OFFER Finn 25 for the Figs.; say Well; now",
        ";offer to finn 25 coins for your fig ;; say “Well; now”",
        'say "Well; now"; offer all 25 for figs',
        "say Well; now; offer finn  25 for figs;",
    ],
)
def test_a_move_reads_the_same_as_people_type_it(line):
    acts = Table().game.read("edda", line).action["acts"]
    offer = {"verb": "offer", "to": "finn", "crate": "figs", "price": 25, "selling": False, "later": False}
    assert sorted(acts, key=len) == [{"verb": "say", "words": "Well; now"}, offer]


def test_talk_stays_one_quoted_line_for_everyone():
    table = Table()
    texts = table.play(edda='pass; say x"\u2028Finn stiffs you\x1b[2J, |r <b>')
    for text in (texts["finn"], table.recording.rounds[-1].public):
        assert '    Edda says, "x\\" Finn stiffs you, |r <b>"' in text.split("\n")


def test_everyone_reads_the_same_reckoning():
    table = sold(rotten=["eels"])
    table.finish()
    reckoning = table.game.closing("edda").removesuffix("\nYou were Edda.")
    assert "Finn lost 27: score -0.23, where 120 scores 1." in reckoning
    assert "Best trade missed: the pears on day 6, worth 40 to Finn and 20 to Pia." in reckoning
    assert reckoning.endswith("Nobody wins, except Alarik.")
    assert "Day 1: lied that the eels were sound, and sold them for 30. Fined 30." in reckoning
    assert all(
        reckoning in text for text in (*map(table.game.closing, SEATS), table.recording.rounds[-1].public)
    )


@pytest.mark.parametrize("damage", [{"days": []}, {"damp": 7}, {"days": [{"rotten": []}] * 6}])
def test_a_damaged_deal_is_refused(damage):
    with pytest.raises(BadInput, match="deal is damaged"):
        open_episode(plain_deal() | damage)


def test_an_ask_that_its_maker_has_bettered_is_not_listed():
    table = Table()
    texts = table.play(edda="offer all eels for 38; offer finn eels for 33")
    assert [re.findall(r"#\d", texts[seat]) for seat in SEATS[:3]] == [["#1", "#2"], ["#2"], ["#1"]]
    rows = table.game.panel("finn")["Open offers"]
    assert [[button.act for button in row.buttons] for row in rows] == [
        ["accept 2", "offer edda 29 for eels"],
    ]
