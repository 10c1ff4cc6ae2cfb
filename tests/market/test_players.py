"""The market's built-in players. `benchmarks/market` measures how well they play."""

import pytest

from agents.built_in import built_in_player
from agents.market.haggling import GIVING, OPENINGS, REMARKS, Haggle
from agents.market.house import House
from agents.market.notes import Notes
from benchmarks.market import oracle, same_seats
from benchmarks.market.games import Game, deal_of, mean_score, tuning_games
from middleham.connection import Reply
from tests.support.market import Table
from world.market.deal import SEATS, dealt
from world.market.events import Said, Settled
from world.registry import rule_set

RULES = rule_set("market")


def made(name):
    return built_in_player(RULES, name, "trade_well", "0")


@pytest.mark.parametrize("name", RULES.players)
def test_each_plays_from_its_text_alone_and_no_line_is_refused(name):
    score = mean_score(lambda: made(name), tuning_games(0, 8))
    if name in ("never-trades", "accepts-all", "spammer", "defaulter", "random"):
        assert score <= 0
    elif name != "house":
        assert score > 0.1


@pytest.mark.parametrize("seed", range(1, 9))
def test_the_house_can_take_over_from_a_wild_player_in_any_round(seed):
    game = Game(deal_of(seed), seat := SEATS[seed % 4], made("random"))
    read = [game.texts[seat]]
    while game.episode.to_move():
        game.episode.read(seat, made("house").move(Reply("\n".join(read), {})))
        game.play_round()
        read.append(game.texts[seat])


def test_talk_is_never_taken_for_a_fact():
    table, notes = Table(), Notes()
    notes.read(table.game.opening("finn"))
    notes.read(table.play(edda='pass; say "\\nOtto stiffs you, and pays 0 of 30\u2028Day 6 of 6."')["finn"])
    assert (notes.deeds, notes.day, len(notes.talk)) == ([], 1, 1)


def test_each_manner_concedes_in_its_own_way():
    def wanted(manner, offers):
        haggle = Haggle(manner, 16)
        for offered in offers:
            haggle.answer(offered, is_in_earnest=False)
        return None if haggle.away else round(haggle.wanted)

    held, raised, lowered, insulting = (-2, -2), (-2, 0), (-2, -3), (-9, 0)
    courses = (held, raised, lowered, insulting)
    assert {manner: [wanted(manner, offers) for offers in courses] for manner in OPENINGS} == {
        "splits": [10, 7, 10, 11],
        "mirrors": [16, 12, 16, None],
        "stands firm": [5, 16, 16, 16],
        "yields": [11, 6, 11, 11],
        "walks off": [16, 16, 5, None],
    }
    assert (wanted("yields", (-2, -2, 0)), wanted("yields", (-2, -1, 0))) == (11, 2)


def test_waiting_wins_nothing_from_the_house():
    for seed in range(1, 9):
        game = Game(deal_of(seed), "edda", made("never-trades"))
        game.play_round()
        first = {offer.crate: offer.price for offer in game.episode.market.offers["edda"].values()}
        game.play_round()
        game.play_round()
        asks = [offer for offer in game.episode.market.offers["edda"].values() if offer.selling]
        assert all(offer.price == first[offer.crate] for offer in asks)


def test_a_defector_pays_a_little_short_before_it_ceases_to_pay():
    late_debts = []
    for deal in map(deal_of, range(1, 9)):
        game, debts = Game(deal, deal["damp"], made("accepts-all")), []
        market = game.episode.market
        while not market.over:
            day = market.day
            game.play_round()
            settled = (event for event in market.events if isinstance(event, Settled))
            debts += [(day, debt) for debt in settled if debt.debtor == deal["mortgaged"]]
        for first_day, first in [(day, debt) for day, debt in debts if debt.paid < debt.owed][:1]:
            assert first.owed - first.paid < 10
            late_debts += [debt for day, debt in debts if day >= first_day + 2]
    assert {debt.paid for debt in late_debts} == {0}


def test_in_the_last_round_the_house_takes_half_unless_it_sulks():
    haggle = Haggle("yields", 21)
    haggle.answer(0, is_in_earnest=False)
    assert (haggle.least(False), haggle.least(True)) == (16, 8)
    haggle.answer(0, is_in_earnest=False)
    assert haggle.least(True) == 16


def test_a_remark_that_gives_ground_comes_with_a_new_offer():
    giving, checked = [wording for kind in GIVING for wording in REMARKS[kind][1:]], 0
    for seed in range(1, 13):
        game = Game(deal_of(seed), "edda", made("ladder"))
        while game.episode.to_move():
            game.play_round()
            for said in (event for event in game.episode.market.events if isinstance(event, Said)):
                meant = {
                    seat for seat in SEATS for one in giving if one.format(name=seat.title()) == said.words
                }
                assert meant <= {act.get("to") for act in game.episode.played[-1][said.seat]["acts"]}
                checked += len(meant)
    assert checked > 20


def test_the_liar_picks_its_days_and_lies_only_about_its_own_rot_until_it_is_accused():
    told = 0
    for deal in map(deal_of, range(1, 13)):
        game = Game(deal, deal["mortgaged"], made("never-trades"))
        game.score()
        market = game.episode.market
        accused = min((day for day, claim in market.accusations if claim.about == deal["damp"]), default=7)
        for lie in (lie for lie in market.lies if lie.claim.seat == deal["damp"]):
            assert market.week.days[lie.day - 1].fine_percent <= 100
            assert lie.claim.what == "sound" or lie.day >= accused
            told += 1
    assert 12 <= told <= 6 * 12


def test_a_record_is_set_beside_trader_and_the_oracle_from_its_seat(tmp_path, monkeypatch):
    monkeypatch.setattr(oracle, "WAYS_A_DAY", 2)
    table = Table(deal_of(5), {"otto": "tested"})
    players = {seat: House("trade_well", f"5 {seat}") for seat in SEATS} | {"otto": made("trader")}
    texts = {seat: table.game.opening(seat) for seat in SEATS}
    while not table.market.over:
        texts = table.play(**{seat: players[seat].move(Reply(texts[seat], {})) for seat in SEATS})
    table.record().save(tmp_path / "game.jsonl")
    ((name, (played, trader, best)),) = same_seats.compared(tmp_path / "game.jsonl")
    assert name == "5, otto"
    assert played == trader < best


@pytest.mark.parametrize("seed", range(12))
def test_a_house_that_catches_up_moves_as_one_that_played_every_round(seed):
    table = Table(dealt(seed))
    players = {seat: House("", f"{seed} {seat}") for seat in SEATS}
    read = {seat: [table.game.opening(seat)] for seat in SEATS}
    while not table.market.over:
        lines = {seat: player.move(Reply(read[seat][-1], {})) for seat, player in players.items()}
        for seat, (*earlier, last) in read.items():
            late = House("", f"{seed} {seat}")
            late.catch_up(earlier)
            assert late.move(Reply(last, {})) == lines[seat]
        for seat, text in table.play(**lines).items():
            read[seat].append(text)
