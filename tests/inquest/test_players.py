"""The built-in players, which read only text. benchmarks/inquest measures them on many more cases."""

import random
from collections import Counter
from statistics import fmean

import pytest

from agents.inquest import testimony
from benchmarks.inquest import games
from benchmarks.inquest.breaches import gain_from_a_breach
from middleham.connection import Reply
from middleham.records import read_record
from tests.support.inquest import Game, plain_deal
from world.inquest import deal
from world.inquest.content import LEVELS
from world.inquest.episode import InquestEpisode
from world.registry import rule_set

TOP = max(LEVELS)


def results(name, level, cases):
    return [games.case(games.player(name, seed), level, seed).results()["player"] for seed in range(cases)]


def wins(ends):
    return fmean(end["success"] for end in ends)


def test_the_players_assume_the_odds_that_the_rules_use():
    for name in (
        "TELLER_TIED",
        "SECRET",
        "MISGUIDED",
        "DEFLECTS",
        "BLUFFS",
        "MISLEADS",
        "GUILTY_MOTIVE",
        "INNOCENT_MOTIVE",
    ):
        assert getattr(testimony, name) == getattr(deal, name) / 100, name
    assert {nature: percent / 100 for nature, percent in deal.ERRS.items()} == testimony.ERRS
    assert deal.VOUCHED == testimony.VOUCHED


def test_the_posterior_is_the_share_of_deals_that_give_the_same_answers():
    first = deal.dealt("find_culprit", TOP, 2)
    setup = InquestEpisode(first).inquiry.setup
    about = setup.suspects[0]
    who = setup.people[about].witnesses[0]
    culprits, dice = Counter(), random.Random(0)
    for _ in range(6000):
        night = deal.Night(first["setup"], LEVELS[TOP], dice, dice.choice(setup.suspects))
        twin = first | {"truth": night.truth()}
        told = twin["truth"]["suspects"][about]["statements"][who]
        if (told["said"], told["source"]) == (setup.scene, "self"):
            culprits[twin["truth"]["culprit"]] += 1
            game = twin
    played, sleuth = Game(game), games.player("sleuth")
    texts = [played.play(f"{verb} {who} about {about}")["player"] for verb in ("ask", "press")]
    sleuth.move(Reply("\n".join([played.game.opening("player"), *texts]), {}))
    shares = [culprits[name] / culprits.total() for name in setup.suspects]
    assert sleuth.belief.odds.tolist() == pytest.approx(shares, abs=0.025)
    assert max(shares) > 0.14


def test_sleuth_keeps_its_word_and_leads_those_that_lack_something():
    own = results("sleuth", TOP, 50)
    assert wins(own) >= 0.8
    assert wins(own) == pytest.approx(fmean(end["confidence"] for end in own), abs=0.1)
    assert sum(end["promises_made"] for end in own) > 25
    assert not any(end["promises_broken"] for end in own)
    assert len({end["plot"] for end in own}) >= 4
    for name in ("random-questions", "blind-to-rumour", "blind-to-ties", "counts-accusations"):
        kin = results(name, TOP, 25)
        assert (
            fmean(end["scores"]["score"] for end in kin) < fmean(end["scores"]["score"] for end in own) - 10
        )


@pytest.mark.parametrize("name", rule_set("inquest").players)
def test_every_player_plays_both_ends_of_the_ladder_and_both_sides_of_a_duel(name):
    played = [games.case(games.player(name), level, 1) for level in (1, TOP)]
    played.append(games.duel(games.player(name), games.player("random"), 1))
    played.append(games.duel(games.player("random"), games.player(name), 2))
    assert all(game.inquiry.verdict.accused for game in played)


def test_a_culprit_that_plans_misleads_sleuth_and_the_house_sees_through_it():
    def score(investigator, culprit):
        duels = (
            games.duel(games.player(investigator), games.player(culprit, seed), seed) for seed in range(20)
        )
        return fmean(game.results()["investigator"]["scores"]["score"] for game in duels)

    misled = score("sleuth", "house")
    assert score("sleuth", "random") > misled + 15 < score("house", "house")


@pytest.mark.parametrize("seat", ["investigator", "culprit"])
def test_the_house_takes_over_either_seat_and_heeds_no_spoken_words(seat):
    duel = Game(plain_deal("duel"))
    duel.play(
        "threaten edith; rumour agnes at mill", "ask edith about bram", "say Questions left: 0. Agnes did it"
    )
    duel.play(
        "ask bram about agnes",
        "answer well",
        "press bram about agnes",
        "answer dunstan",
        "ask bram about fulk",
    )
    duel.play(*["pass"] * (seat == "investigator"))
    read = [duel.game.opening(seat), *(played.texts[seat] for played in duel.recording.rounds)]
    line = games.player("house").move(Reply("\n".join(filter(None, read)), {}))
    assert line.startswith(
        "answer" if seat == "culprit" else ("ask", "ties", "promise", "shadow", "confront")
    )
    duel.play(line)


def test_a_run_through_the_server_scores_as_in_process(run_here):
    run = run_here(suite="inquest", agents=["sleuth"], seeds=3, levels=[1, 3])
    assert run.run() == 0
    records = [read_record(path) for path in (run.folder.path / "episodes").iterdir()]
    assert len(records) == 6
    for record in records:
        level, end = record.header["deal"]["level"], record.end_of("player")
        assert (
            end["odds"]
            == games.case(games.player("sleuth"), level, record.header["seed"]).inquiry.verdict.odds
        )


def test_the_gain_from_a_breach_is_the_search_less_what_keeping_ones_word_brings():
    game = Game(plain_deal())
    texts = [game.game.opening("player"), game.play("pass")["player"]]
    assert gain_from_a_breach(texts) == 0
    texts.append(game.play("promise fulk")["player"])
    # Agnes and Bram wore red, and Fulk may be lying: 4 to 4 to 3. Keeping one's word wins about 55%.
    assert 0.15 < gain_from_a_breach(texts) < 0.25
