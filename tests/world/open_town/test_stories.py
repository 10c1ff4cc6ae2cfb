"""Each story opens with trust and days, and the town remembers its choice."""

import pytest

from tests.support.open_town import Visitor, consult, finish, take_on
from world.open_town.errand_kinds import todays_tasks
from world.open_town.lore import scenery_name
from world.open_town.lore_loading import town_lore
from world.town.store import Standing

STORIES = town_lore().stories


@pytest.mark.parametrize("npc", STORIES)
@pytest.mark.parametrize("day", range(4))
def test_the_second_layer_is_shut_to_a_stranger_and_opens_for_one_errand(npc, day):
    visitor, story = Visitor(), STORIES[npc]
    visitor.visit.stay.memory.day = day
    assert story.layers[0].text in visitor.say(npc, f"ask {story.subject}")
    assert story.layers[1].text not in visitor.say(npc, "ask more")
    task = next(task for task in todays_tasks(visitor.visit.stay) if task.errand.giver == npc)
    take_on(visitor, task)
    finish(visitor, task)
    assert story.layers[1].text in visitor.say(npc, f"ask {story.subject}")
    assert f"story, part 2 of 4: {story.layers[1].note} Next, " in visitor.visit.journal()


@pytest.mark.parametrize(("npc", "key"), [(npc, key) for npc in STORIES for key in STORIES[npc].choices])
def test_a_story_needs_its_lead_and_several_days_and_its_choice_is_remembered(npc, key):
    visitor, story = Visitor(), STORIES[npc]
    choice, ask = story.choices[key], f"ask {story.subject}"
    visitor.town.set_standing(npc, "Ann", Standing(90, 0))
    assert story.layers[2].text not in "".join(visitor.say(npc, ask) for _ in range(3))
    assert story.layers[1].lead.text in consult(visitor, story.layers[1].lead.source, story.subject)
    for _ in range(story.layers[2].days):
        assert story.layers[2].text not in visitor.say(npc, ask)
        visitor.sleep()
    assert f"tell {visitor.visit.stay.called(npc).lower()} {choice.name}" in visitor.say(npc, ask)
    # The news has raised their trust, which must leave room to rise again.
    visitor.town.set_standing(npc, "Ann", Standing(90, 0))
    before = {other: visitor.standing(other).trust for other in choice.trust}
    assert choice.reply in visitor.say(npc, f"choose {story.subject}.{key}")
    assert all(
        (visitor.standing(other).trust > before[other]) == (by > 0) for other, by in choice.trust.items()
    )

    visitor = Visitor(town=visitor.town)
    for other, remark in choice.remarks.items():
        assert remark in visitor.walk(other) + visitor.say(other, "greet")
        assert remark in visitor.say(other, ask)
    for thing, text in choice.scenery.items():
        visitor.walk(thing)
        assert text in visitor.do("examine", scenery_name(thing))
    for _ in range(3):
        assert choice.ending not in visitor.say(npc, ask)
        visitor.sleep()
    assert choice.ending in visitor.say(npc, ask)
    assert f"story, ended: {choice.note}" in visitor.visit.journal()


def test_a_story_says_when_talk_has_earned_its_next_part():
    visitor = Visitor()
    visitor.say("keeper", "ask lad", "order")
    assert "more to tell" not in visitor.say("keeper", "joke")
    assert visitor.say("keeper", "ask mind", "praise").endswith("ask hale about the lad")
