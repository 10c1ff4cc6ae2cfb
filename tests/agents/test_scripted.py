import pytest

from agents.built_in import built_in_player
from middleham.connection import Reply
from tests.support.solo import Solo
from world.classic.playthrough import AIMS, CONTACTS
from world.registry import rule_set


def play(name, objective, seed, contact=None, blindfold=False):
    game = Solo(rules="classic", objective=objective, seed=seed, contact=contact)
    agent = built_in_player(rule_set("classic"), name, objective, str(seed))
    while not game.over:
        game.type(agent.move(None if blindfold else Reply("", {"episode": game.view()})))
    return game.record().end, game.turns


@pytest.mark.parametrize("objective", AIMS)
@pytest.mark.parametrize("contact", CONTACTS)
def test_blind_wins_without_seeing_a_reply(objective, contact):
    for seed in range(60):
        assert play("blind", objective, seed, contact, blindfold=True)[0]["success"]


def test_random_makes_valid_moves_that_follow_from_its_seed():
    first, again, other = (play("random", "gain_watch_trust", seed)[1] for seed in (1, 1, 13))
    assert first == again
    assert [turn["action"] for turn in first] != [turn["action"] for turn in other]
    assert all(turn["valid"] for turn in first)
