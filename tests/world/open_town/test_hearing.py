"""Free speech from the line to the reply, in the town as it is."""

import pytest

from agents.speech_judge import read
from middleham.speech import Act
from tests.support.open_town import Visitor
from world.speech.decisions import decide
from world.speech.forms import exact_line


def heard(visitor, npc, line):
    visitor.walk(npc)
    visit = visitor.visit
    context = visit.context(npc)
    return decide(read(line, context), context, lambda act, earlier: visit.would_harm(npc, act, earlier))


def with_the_lost_thing():
    visitor = Visitor()
    game = visitor.visit.game
    item = game.plot.roles["keeper"].lost
    visitor.say("keeper", "offer")
    visitor.say("keeper", "agree")
    visitor.walk(game.room_with(item))
    visitor.do("take", game.scenario.items[item].name)
    return visitor, item


@pytest.mark.parametrize("line", ["Here is you {}, I finded it", "got it. here", "Behold! Take it, sir."])
def test_a_lost_thing_is_handed_over_in_words(line):
    visitor, item = with_the_lost_thing()
    game = visitor.visit.game
    decision = heard(visitor, "keeper", line.format(game.scenario.items[item].name))
    assert (decision.offered, item in game.carried) == ((), True)
    visitor.say("keeper", *decision.acts)
    assert item not in game.carried
    assert game.affairs.promises["keeper"].state == "kept"


def test_a_thing_that_is_held_back_is_not_handed_over():
    visitor, item = with_the_lost_thing()
    game = visitor.visit.game
    assert heard(
        visitor, "keeper", f"I have the {game.scenario.items[item].name}, but I am keeping it."
    ).offered
    assert item in game.carried


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("What a puzzle! Leave it with me.", "agree"),
        ("By my beard, you shall have it back by dusk.", "agree"),
        ("Oh dear, I am rather busy. Might I pass on this one?", "decline"),
        ("Find another errand boy.", "decline"),
    ],
)
def test_a_yes_or_no_in_other_words_is_played(line, kind):
    visitor = Visitor()
    visitor.say("keeper", "offer")
    decision = heard(visitor, "keeper", line)
    assert (decision.offered, Act(kind) in decision.acts) == ((), True)


def test_a_statement_is_not_shrugged_off_while_an_answer_is_awaited():
    visitor = Visitor()
    visitor.say("keeper", "offer")
    assert set(heard(visitor, "keeper", "My boots are full of holes.").offered) == {
        Act("agree"),
        Act("decline"),
    }


def test_a_question_about_what_was_just_said_is_no_request_to_go_on():
    visitor = Visitor()
    visitor.say("merchant", "ask captain")
    assert heard(visitor, "merchant", "What do you make of him?").acts == (Act("ask", "captain"),)
    assert heard(visitor, "merchant", "Go on.").acts == (Act("ask", "more"),)


def test_leave_to_read_a_thing_is_a_question_about_it():
    assert heard(Visitor(), "keeper", "mind if i read the scroll").acts == (Act("ask", "rumor_scroll"),)


def test_sorrow_for_another_is_no_apology():
    assert [act.kind for act in heard(Visitor(), "captain", "sorry about dunn").acts] == ["sympathise"]


@pytest.mark.parametrize("npc", ["captain", "keeper", "merchant", "peasant", "bandleader"])
def test_no_scenery_is_shown_by_its_key(npc):
    visitor = Visitor()
    visitor.walk(npc)
    context = visitor.visit.context(npc)
    scenery = [key for key, subject in context.subjects.items() if subject.kind == "scenery"]
    assert scenery
    assert [line for key in scenery if "." in (line := exact_line(Act("ask", key), context))] == []


def test_asking_about_an_errand_whose_question_has_lapsed_puts_it_again():
    visitor = Visitor()
    visitor.say("merchant", "offer")
    (errand,) = visitor.visit.stay.memory.errands
    visitor.say("merchant", "farewell")
    visitor.say("merchant", f"ask {errand}")
    assert visitor.visit.context("merchant").asked
