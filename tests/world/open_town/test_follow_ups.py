"""A follow-up gets its own answer or an honest admission, and an errand's offer outlasts a walk."""

import pytest

from middleham.speech import MANNERS, Act
from tests.support.open_town import Visitor, take_on
from world.open_town.details import follow_ups
from world.open_town.errand_kinds import todays_tasks
from world.open_town.loading import open_town
from world.open_town.lore_loading import town_lore
from world.open_town.memory import StoryProgress

LORE = town_lore()
LAD = LORE.stories["keeper"].layers


def errand(visitor, key):
    stay = visitor.visit.stay
    while not (task := next((task for task in todays_tasks(stay) if task.key == key), None)):
        stay.memory.day += 1
    return task


def test_a_detail_has_its_own_answer_and_keeps_to_its_subject():
    visitor = Visitor()
    visitor.say("keeper", "ask lad")
    assert visitor.say("keeper", "ask lad.wicks_age").startswith('Hale says, "Seventeen, friend.')
    assert visitor.visit.context("keeper").mentioned[0] == "lad"
    assert LAD[0].more[0] in visitor.say("keeper", "ask more")


def test_a_detail_that_would_give_away_a_plot_waits_for_it():
    visitor = Visitor()
    assert "lad.tams_ship" not in visitor.visit.context("keeper").subjects
    visitor.visit.stay.memory.stories["keeper"] = StoryProgress(layers=3)
    assert "lad.tams_ship" in visitor.visit.context("keeper").subjects
    task, key = errand(visitor, "secret.discount"), "secret.discount.why_bran_leaves_the_shoes"
    visitor.say("merchant", "offer")
    assert (task.state, key in visitor.visit.context("merchant").subjects) == ("offered", False)
    visitor.say("merchant", "agree")
    assert key in visitor.visit.context("merchant").subjects


def test_a_detail_is_offered_only_while_its_answer_is_true():
    visitor = Visitor()
    memory = visitor.visit.stay.memory

    def offered(npc, key):
        return key in visitor.visit.context(npc).subjects

    story = memory.stories["captain"] = StoryProgress(layers=2)
    assert not offered("captain", "sergeant.alariks_composure")
    story.followed_lead, story.reported = True, False
    assert not offered("captain", "sergeant.alariks_composure")
    story.reported = True
    assert offered("captain", "sergeant.alariks_composure")
    story.layers, story.followed_lead = 3, False
    assert offered("captain", "sergeant.alariks_composure")
    story.choice = "stand"
    assert not offered("captain", "sergeant.alariks_composure")


@pytest.mark.parametrize("npc", open_town().people)
def test_a_remark_is_answered_after_its_manner(npc):
    visitor = Visitor()
    visitor.say(npc, "greet")
    for manner in MANNERS:
        text = visitor.visit.narrate(visitor.visit.speak(npc, [Act("remark", manner=manner)]))
        assert any(line in text for line in LORE.characters[npc].replies[manner]), manner


def test_an_errand_that_ended_in_a_lie_is_not_thanked_for():
    visitor = Visitor()
    task = errand(visitor, "message.awning")
    take_on(visitor, task)
    visitor.say("merchant", "choose message.awning.soft")
    assert "thank" not in visitor.say("captain", "ask message.awning")


def test_a_detail_never_stands_in_the_way_of_what_the_player_came_for():
    visitor = Visitor()
    visitor.visit.stay.memory.stories["keeper"] = StoryProgress(layers=2)
    assert LAD[1].lead.text in visitor.say("merchant", "ask lad.wick_and_the_wagon")


@pytest.mark.parametrize("npc", open_town().people)
def test_no_two_of_a_persons_details_share_a_name(npc):
    names = [one.subject.name.lower() for one in follow_ups(LORE, npc).values()]
    assert len(set(names)) == len(names)


def test_a_question_beyond_the_answers_is_owned_up_to_and_no_speech_comes_twice():
    visitor, beyond = Visitor(), Act("ask", "smuggling", "the boats")
    first = visitor.say("merchant", beyond)
    assert first.startswith('Bran says, "The boats? I may not have your exact size.')
    assert "Dodge a duty?" in first
    visitor.say("merchant", "ask news")
    second = visitor.say("merchant", beyond)
    assert "You've had my whole stock on smuggling." in second
    assert "Dodge a duty?" not in second
    visitor.say("merchant", "ask how")
    assert "Same as before, no extra charge: Dodge a duty?" in visitor.say("merchant", "ask smuggling")


def test_a_subject_that_is_told_out_offers_its_details():
    visitor = Visitor()
    visitor.say("keeper", "ask knee")
    visitor.say("keeper", "ask knee")
    assert "ask hale about the bishop" in visitor.say("keeper", "ask knee")


@pytest.mark.parametrize("npc", ["keeper", "merchant"])
def test_an_offer_may_be_accepted_after_a_walk(npc):
    visitor = Visitor()
    visitor.say(npc, "offer")
    visitor.walk("main_square")
    assert "still wants an answer about" in visitor.walk(npc)
    visitor.say(npc, "agree")
    assert " left" in visitor.visit.journal()


def test_an_errand_that_was_turned_down_comes_back_by_name():
    visitor = Visitor()
    task = errand(visitor, "job.cart")
    visitor.say("merchant", "offer")
    while task.state != "declined":
        visitor.say("merchant", "decline")
        visitor.say("merchant", "offer")
    visitor.walk("main_square")
    visitor.say("merchant", "promise job.cart")
    assert task.state == "open"


@pytest.mark.parametrize("act", ["agree", "ask more"])
def test_a_yes_to_one_other_thing_asks_to_hear_it(act):
    visitor = Visitor()
    visitor.say("merchant", "offer")
    assert "one other thing" in visitor.say("merchant", "decline")
    visitor.say("merchant", act)
    assert visitor.visit.context("merchant").asked
    assert not visitor.visit.game.affairs.promises


def test_an_open_errand_is_told_again_on_request():
    visitor = Visitor()
    take_on(visitor, task := errand(visitor, "message.awning"))
    assert task.errand.asking in visitor.say("captain", "ask errand")


@pytest.mark.parametrize("asks", [True, False])
def test_a_lost_thing_has_a_story_that_is_told_once(asks):
    visitor = Visitor()
    game = visitor.visit.game
    role = game.plot.roles["keeper"]
    text = visitor.say("keeper", "offer") + (visitor.say("keeper", f"ask {role.lost}") if asks else "")
    visitor.say("keeper", "agree")
    assert LORE.characters["anyone"].seen[role.lost] in visitor.say(role.finder, f"locate {role.lost}")
    visitor.walk(game.room_with(role.lost))
    visitor.do("take", game.scenario.items[role.lost].name)
    text += visitor.say("keeper", f"claim {role.lost}")
    assert text.count(LORE.characters["keeper"].lost[role.lost]) == 1
