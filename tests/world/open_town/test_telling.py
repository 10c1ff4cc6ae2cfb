"""How the open town reads: news is greeted, speeches keep to their point, and days turn between talks."""

import pytest

from middleham.speech import Act
from tests.support.open_town import Visitor, consult, take_on
from world.intrigue.affairs import Deed
from world.intrigue.events import DayBroke
from world.open_town.errand_kinds import todays_tasks
from world.open_town.loading import open_town
from world.open_town.lore_loading import town_lore
from world.open_town.memory import ErrandProgress, StoryProgress
from world.open_town.stories import HOW_DAYS_PASS
from world.open_town.visit import DAY_TURNS
from world.speech.subjects import name_of
from world.town.room_map import RoomMap
from world.town.store import Place

STORIES = town_lore().stories


def with_errand(key):
    visitor = Visitor()
    stay = visitor.visit.stay
    while not (task := next((task for task in todays_tasks(stay) if task.key == key), None)):
        stay.memory.day += 1
    take_on(visitor, task)
    return visitor, task


@pytest.mark.parametrize("npc", STORIES)
@pytest.mark.parametrize("act", ["remark", "remark {}", "sympathise {}", "ask {}", "claim"])
def test_the_news_of_a_lead_gets_its_reaction_once_whatever_the_trust_or_the_day(npc, act):
    visitor, story = Visitor(), STORIES[npc]
    layer = story.layers[1]
    visitor.visit.stay.memory.stories[npc] = StoryProgress(layers=2)
    assert "Take what you have learned to" in consult(visitor, layer.lead.source, story.subject)
    assert f'says, "{layer.reaction}"' in visitor.say(npc, act.format(story.subject))
    assert layer.more[0] in visitor.say(npc, "ask more")


@pytest.mark.parametrize(
    "question", [Act("ask", "trial"), Act("ask", "sergeant.dunns_body"), Act("ask", "sergeant", "")]
)
def test_a_question_does_not_let_the_news_out(question):
    visitor, layer = Visitor(), STORIES["captain"].layers[1]
    visitor.visit.stay.memory.stories["captain"] = StoryProgress(layers=2)
    consult(visitor, layer.lead.source, "sergeant")
    assert layer.reaction not in visitor.say("captain", question)
    assert layer.reaction in visitor.say("captain", "ask sergeant")


def test_no_promise_is_awaited_for_what_has_been_handed_over():
    visitor = Visitor()
    lost = visitor.visit.game.plot.roles["keeper"].lost
    visitor.town.move_item(lost, Place("player", "Ann"))
    visitor.say("keeper", "offer")
    assert visitor.visit.context("keeper").asked
    visitor.say("keeper", f"claim {lost}")
    assert not visitor.visit.context("keeper").asked


def test_the_first_wait_explains_days_and_a_day_turns_on_a_walk():
    visitor = Visitor()
    visitor.visit.stay.memory.stories["keeper"] = StoryProgress(layers=3, choice="go")
    assert HOW_DAYS_PASS in visitor.say("keeper", "ask lad")
    assert HOW_DAYS_PASS not in visitor.say("keeper", "ask lad")
    visitor.visit.game.affairs.turn += DAY_TURNS
    assert "new day" not in visitor.say("keeper", "joke")
    visitor.do("go", "east")
    assert DayBroke() in visitor.events


@pytest.mark.parametrize(("kind", "heard"), [("kept", "Alarik"), ("theft", "I hear you stole from Yelena.")])
def test_a_meeting_has_one_piece_of_gossip_and_a_wrong_comes_first(kind, heard):
    visitor = Visitor()
    deeds = [Deed("kept", "captain", -99), Deed("kept", "merchant", -99), Deed(kind, "peasant", -99)]
    visitor.visit.game.affairs.deeds += deeds
    (speech,) = [line for line in visitor.walk("keeper").splitlines() if line.startswith("Hale says")]
    assert heard in speech
    assert sum(name in speech for name in ("Alarik", "Bran", "Yelena")) == 1


def test_a_kept_remark_stands_apart_and_courtesy_gives_way_to_weighty_matter():
    visitor = Visitor()
    visitor.walk("keeper")
    visitor.visit.stay.remark_later("keeper", "About that pie.")
    told = visitor.say("keeper", "thank", "ask lad")
    assert told.startswith(f'Hale says, "{STORIES["keeper"].layers[0].text}"\n')
    assert "pie" not in told
    assert '\nHale adds, "About that pie."' in visitor.say("keeper", "ask knee")
    lines = [line for line in visitor.say("keeper", "offer", "ask town").splitlines() if '"' in line]
    assert lines[0].startswith('Hale says, "Middleham?')
    assert lines[-1].endswith('turns?"')


@pytest.mark.parametrize("day", range(4))
def test_every_subject_has_a_name_that_a_player_would_use(day):
    visitor = Visitor()
    stay = visitor.visit.stay
    stay.memory.day = day
    stay.memory.stories = {npc: StoryProgress(layers=3) for npc in STORIES}
    stay.memory.errands = {task.key: ErrandProgress() for task in todays_tasks(stay)}
    for npc in open_town().people:
        visitor.walk(npc)
        context = visitor.visit.context(npc)
        for key, subject in context.subjects.items():
            name = name_of(context, key, (subject.kind,))
            assert set(name).isdisjoint("._("), name


def test_a_follow_up_is_a_subject_only_once_it_has_been_raised():
    assert "awning_fine" not in Visitor().visit.context("captain").subjects
    visitor, task = with_errand("message.awning")
    assert "awning_fine" in visitor.visit.context("captain").subjects
    assert all(line in visitor.say("captain", "ask more") for line in task.errand.more)
    assert "Two shillings" in visitor.say("captain", Act("ask", "awning_fine"))


def test_an_inquiry_names_no_culprit_until_it_is_asked_for():
    visitor, task = with_errand("inquiry.ribbon")
    seen = task.errand.asking + task.next_step() + consult(visitor, "keeper", task.key)
    assert "pigeon" not in seen + visitor.walk("merchant")
    assert "tell bran it was the pigeons" in visitor.say("merchant", f"ask {task.key}")


def test_the_map_joins_a_room_that_no_straight_street_reaches():
    town = Visitor().town
    scenes = {room: town.scene(room) for room in town.content.rooms}
    seen = {"city_gate", "main_square", "tavern", "temple_entry", "temple_inner"}
    rows = RoomMap(scenes, seen, "tavern", winding=True).drawn().partition("\n\n 1")[0].splitlines()
    boxed = [row.replace("[ ", "[0") for row in rows]
    marks = {(x, y) for y, row in enumerate(boxed) for x, mark in enumerate(row) if mark != " "}
    reached = [marks.pop()]
    for x, y in reached:
        near = marks & {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
        marks -= near
        reached += near
    assert not marks, "\n".join(rows)
