"""A game whose three seats take turns, at a real table and in the checker."""

import re

import pytest

from harness.checker import BrokenContract, check_rule_set
from middleham import Client
from scoring.replay import replay_file
from scoring.transcript import transcript
from tests.support.toy import TURN_TAKING, toy_installed
from world.registry import rule_set


@pytest.fixture(scope="module", autouse=True)
def toy(own_home):
    with toy_installed(TURN_TAKING):
        yield


def test_people_are_told_whose_turn_it_is_once_in_each_round(town):
    red, green = town.enter("guest"), town.enter("guest")
    name = re.search(r"table join (\w+)", red.type("table open relay seat=red"))[1]
    green.type(f"table join {name} seat=green")
    assert re.search(r"Type run.\nIt is your turn. You have 1\d\d s.\nturn 1/2> $", red.type("table start"))
    green.until(r"Type run.\s+Waiting for red.")
    assert red.type("run").endswith("Waiting for green.\nturn 2/2> ")
    green.until(r"red has run 1.\s+It is your turn. You have 1\d\d s.")
    assert green.type("run").endswith("blue has run 1.\nWaiting for red.\nturn 2/2> ")
    red.until(r"blue has run 1.\s+It is your turn.")
    assert red.type("run").endswith("Waiting for green.\nturn 2/2> ")
    record = re.search(r"records/\S+\.jsonl", green.type("run"))[0]
    red.until(r"\.jsonl")
    assert [client.raw.count(b"It is your turn") for client in (red, green)] == [2, 2]
    assert "None" not in transcript(replay_file(town.data / record))


def test_a_turn_that_comes_by_the_clock_is_announced_too(town):
    red, green = town.enter("guest"), town.enter("guest")
    name = re.search(r"table join (\w+)", red.type("table open relay seat=red seconds=1"))[1]
    green.type(f"table join {name} seat=green")
    red.type("table start")
    green.until(r"red has run 0.\s+It is your turn.")


def test_a_program_reads_only_the_games_own_text(town):
    with Client(str(town.address), name="bot") as bot:
        bot.step("episode start run seat=green")
        assert bot.step("run").text == "green has run 1.\nblue has run 1.\nred has run 2."


def test_help_names_no_other_game(town):
    player = town.enter("episode start run")
    for line in ("help", "help episode"):
        page = player.type(line)
        assert "episode leave" in page
        assert not re.search("classic|intrigue|contact", page)


def test_it_keeps_the_contract():
    assert check_rule_set(rule_set("relay"), seeds=1) == 3


@pytest.mark.parametrize("fault", ["set", "clock"])
def test_the_checker_catches_text_that_differs_in_another_process(monkeypatch, fault):
    monkeypatch.setenv("RELAY_FAULT", fault)
    with pytest.raises(BrokenContract, match=r"order of a set, the clock .*: 'red has run 1.* against 'red"):
        check_rule_set(rule_set("relay"), seeds=1)


def test_whom_the_table_waits_for_is_no_secret(monkeypatch):
    from relay_game import SEATS, Race

    def by_the_prize(race):
        order = SEATS[::-1] if race.deal["prize"] % 2 else SEATS
        return frozenset([seat for seat in order if not race.turns[seat]][:1])

    monkeypatch.setattr(Race, "to_move", by_the_prize)
    with pytest.raises(BrokenContract, match="list of the seats to move gives away"):
        check_rule_set(rule_set("relay"), seeds=1)
