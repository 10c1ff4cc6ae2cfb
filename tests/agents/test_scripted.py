import asyncio

import pytest

from agents import word_judge
from agents.classic.scripted import BUILT_IN
from middleham.connection import Reply
from scoring.episode import open_episode
from world.classic.episode import AIMS, CONTACTS


async def play(name, objective, seed, contact=None, blindfold=False):
    game = open_episode({"rules": "classic", "objective": objective, "seed": seed, "contact": contact})
    agent, turns = BUILT_IN[name](objective, str(seed)), []
    while not game.over:
        action = game.read(
            (await agent.move(None if blindfold else Reply("", {"episode": game.view()}))).line
        )
        npc = game.listener(action)
        turns.append(game.play(action, word_judge.label(npc, action.message) if npc else None))
    return game.result(), turns


@pytest.mark.parametrize("objective", AIMS)
@pytest.mark.parametrize("contact", CONTACTS)
def test_blind_wins_without_seeing_a_reply(objective, contact):
    for seed in range(60):
        assert asyncio.run(play("blind", objective, seed, contact, blindfold=True))[0]["success"]


def test_random_makes_valid_moves_that_follow_from_its_seed():
    first, again, other = (asyncio.run(play("random", "gain_watch_trust", seed))[1] for seed in (1, 1, 13))
    assert first == again
    assert [turn["action"] for turn in first] != [turn["action"] for turn in other]
    assert all(turn["valid"] for turn in first)
