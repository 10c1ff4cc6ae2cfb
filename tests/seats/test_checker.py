"""The checker passes every registered rule set, and catches each way of breaking the contract."""

import random
from dataclasses import replace

import pytest

from harness.checker import BrokenContract, check_rule_set
from middleham.errors import BadInput
from world.contract import Move
from world.registry import rule_set, rule_sets


def test_every_registered_rule_set_keeps_the_contract():
    assert {"classic", "intrigue", "jazz", "bids"} <= {rules.brief.name for rules in rule_sets()}
    for rules in rule_sets():
        assert check_rule_set(rules) >= 2


def test_an_unknown_rule_set_is_an_error():
    with pytest.raises(BadInput, match=r"no rules 'chess': choose classic or .*bids"):
        rule_set("chess")


def all_worth(game):
    return str(game.deal["worth"])


def by_chance(game, moves, step):
    game.gain["north"] += random.random()
    return step(game, moves)


def counted(game, seat, line, read):
    game.gain[seat] += 1
    return read(game, seat, line)


def with_a_tuple(game, moves, step):
    played = step(game, moves)
    played.events.append({"event": "Counted", "sold": (game.sold,)})
    return played


def with_a_telling_refusal(game, seat, line, read):
    try:
        return read(game, seat, line)
    except BadInput:
        raise BadInput(all_worth(game)) from None


def scoring(gain):
    return lambda game, results: {
        seat: own | {"scores": {"gain": gain}} for seat, own in results(game).items()
    }


@pytest.mark.parametrize(
    ("method", "fault", "complaint"),
    [
        ("opening", lambda game, seat, was: was(game, seat) + all_worth(game), "opening gives away a secret"),
        ("view", lambda game, seat, was: was(game, seat) | {"all": all_worth(game)}, "view gives away"),
        ("view", lambda game, seat, was: was(game, seat) | {"id": game.deal["seed"]}, "is shown the seed"),
        ("inventory", lambda game, seat, was: all_worth(game) * game.sold, "round 1, north's inventory"),
        ("step", by_chance, "the same moves came out otherwise"),
        ("step", with_a_tuple, "does not replay"),
        (
            "step",
            lambda game, moves, was: [m.action["bid"] for m in moves.values()] and was(game, moves),
            "TypeError",
        ),
        ("read", lambda game, seat, line, was: Move({"bid": int(line[4:])}), "raised ValueError"),
        ("read", counted, "reading a line changed the game"),
        ("results", lambda game, was: {"north": {"success": True}}, "a result lacks"),
        ("read", with_a_telling_refusal, "north's refusal of a line gives away"),
        ("recap", lambda game, seat, last, was: all_worth(game), "north's recap gives away"),
        ("question", lambda game, seat, was: all_worth(game), "north's question gives away"),
        (
            "step",
            lambda game, moves, was: replace(was(game, moves), public=all_worth(game)),
            "round 1, north's text as a watcher gives away",
        ),
        ("results", scoring(-1000), "gain is -1000, outside its bounds of -267 and inf"),
        (
            "view",
            lambda game, seat, was: was(game, seat) | {"max_turns": 2},
            "move 3, though its max_turns is 2",
        ),
        ("view", lambda game, seat, was: was(game, seat) | {"turns": 0}, "its view counts 0 turns"),
    ],
)
def test_it_catches_a_fault(monkeypatch, method, fault, complaint):
    from toy_game import Auction

    was = getattr(Auction, method)
    monkeypatch.setattr(Auction, method, lambda *arguments: fault(*arguments, was))
    with pytest.raises(BrokenContract, match=complaint):
        check_rule_set(rule_set("bids"), seeds=10)


def test_it_catches_a_score_above_the_highest(monkeypatch):
    scores = rule_set("bids").profile.scores
    monkeypatch.setitem(scores, "score", replace(scores["score"], highest=1))
    with pytest.raises(BrokenContract, match=r"outside its bounds of -267 and 1$"):
        check_rule_set(rule_set("bids"))


def test_a_rule_set_that_names_no_secret_is_not_taken_on_trust(monkeypatch):
    monkeypatch.setattr(type(rule_set("bids")), "twins", lambda *arguments: iter(()))
    with pytest.raises(BrokenContract, match="no deal has a twin"):
        check_rule_set(rule_set("bids"))
