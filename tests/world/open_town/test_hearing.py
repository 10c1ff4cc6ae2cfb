"""Free speech from the line to the reply, in the town as it is."""

import pytest

from agents.speech_judge import read
from middleham.speech import Act
from tests.support.open_town import Visitor, take_on
from world.open_town.errand_kinds import todays_tasks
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
    offered = heard(visitor, "keeper", "My boots are full of holes.").offered
    assert {act.kind for act in offered} - {"remark"} == {"agree", "decline"}


def test_a_question_about_what_was_just_said_is_no_request_to_go_on():
    visitor = Visitor()
    visitor.say("merchant", "ask captain")
    assert heard(visitor, "merchant", "What do you make of him?").acts == (Act("ask", "captain"),)
    assert heard(visitor, "merchant", "Go on.").acts == (Act("ask", "more"),)


def test_leave_to_read_a_thing_is_a_question_about_it():
    acts = heard(Visitor(), "keeper", "mind if i read the scroll").acts
    assert acts == (Act("ask", "rumor_scroll.reading_the_scroll"),)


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


def pressed_for_brans_secret():
    visitor = Visitor()
    stay = visitor.visit.stay
    while not (task := next((t for t in todays_tasks(stay) if t.key == "secret.discount"), None)):
        visitor.sleep()
        stay = visitor.visit.stay
    take_on(visitor, task)
    return visitor


@pytest.mark.parametrize(
    ("npc", "line"),
    [
        ("peasant", "I would like tell you who give the shoes, but I cannot. Forgive me"),
        ("peasant", "I wish I could tell you who leaves them, but I swore an oath."),
        ("keeper", "I will not tell you, Hale. Bran's business is his own."),
        ("keeper", "A sack? I haven't the faintest notion."),
    ],
)
def test_a_refusal_keeps_a_secret(npc, line):
    decision = heard(pressed_for_brans_secret(), npc, line)
    chosen = [act.about for act in decision.acts if act.kind == "choose"]
    assert (chosen, decision.offered) == (["secret.discount.silence"], ())


@pytest.mark.parametrize(
    "line",
    [
        "I can't say. But it's Bran who gives the shoes away.",
        "It would not be right for me to say who gives the shoes.",
    ],
)
def test_a_line_that_may_keep_or_tell_a_secret_never_tells_it(line):
    decision = heard(pressed_for_brans_secret(), "peasant", line)
    assert Act("choose", "secret.discount.spill") not in decision.acts


@pytest.mark.parametrize(
    ("line", "about"), [("whats in it for me", "pay"), ("What means mislaid?", "meaning")]
)
def test_a_question_about_an_offer_leaves_it_open(line, about):
    visitor = Visitor()
    visitor.say("keeper", "offer")
    decision = heard(visitor, "keeper", line)
    assert (decision.acts, decision.offered) == ((Act("ask", about),), ())
    assert "still wants an answer" in visitor.say("keeper", *decision.acts)


def test_a_question_beside_a_yes_does_not_replay_the_errand():
    visitor = pressed_for_brans_secret()
    assert "Can you keep your mouth shut?" not in visitor.say("merchant", "ask secret.discount")


def test_a_topic_that_is_told_out_is_not_told_again_at_once():
    visitor = Visitor()
    first = visitor.say("merchant", "ask smuggling")
    assert "Dodge a duty?" in first
    assert "Dodge a duty?" not in visitor.say("merchant", "ask smuggling")
    visitor.say("merchant", "ask news")
    assert "Dodge a duty?" in visitor.say("merchant", "ask smuggling")


@pytest.mark.parametrize("line", ["Idiot!", "Coward.", "Pompous old windbag"])
def test_a_bare_name_is_asked_back_about_and_never_taken_as_a_courtesy(line):
    decision = heard(Visitor(), "keeper", line)
    assert not decision.acts
    assert Act("insult") in decision.offered


def test_an_insult_with_a_list_of_faults_is_plain():
    assert list(heard(Visitor(), "keeper", "You are a stupid, worthless fool.").acts) == [Act("insult")]
