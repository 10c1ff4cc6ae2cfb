"""Each errand can be finished, and each kind has its own ways to go wrong."""

import pytest

from middleham.speech import Act
from tests.support.open_town import MemoryOpenTown, Visitor, finish, take_on
from world.open_town.errand_kinds import todays_tasks
from world.open_town.loading import open_town
from world.open_town.lore_loading import town_lore
from world.open_town.onlookers import witnessed
from world.open_town.visit import NIGHT_HOURS

ERRANDS = [f"{kind}.{key}" for kind, errands in town_lore().errands.by_kind().items() for key in errands]


def on_errand(key, name="Ann", town=None):
    visitor = Visitor(name, town)
    while not (task := next((t for t in todays_tasks(visitor.visit.stay) if t.key == key), None)):
        visitor.visit.stay.memory.day += 1
    take_on(visitor, task)
    return visitor, task


@pytest.mark.parametrize("key", ERRANDS)
def test_every_errand_can_be_finished_alone_in_a_third_of_its_time(key):
    visitor, task = on_errand(key)
    trust, turn = visitor.standing(task.errand.giver).trust, visitor.visit.game.affairs.turn
    assert f"with ninety turns left. {task.next_step()}" in visitor.visit.journal()
    finish(visitor, task)
    assert task.state == "done"
    assert visitor.visit.game.affairs.turn - turn <= task.errand.turns / 3
    assert visitor.standing(task.errand.giver).trust >= trust + 20
    assert f"Done: {task.progress.outcome}" in visitor.visit.journal()


def test_each_day_has_every_kind_from_different_people_and_the_next_has_others():
    stay, seen = Visitor().visit.stay, set()
    for stay.memory.day in range(4):
        tasks = todays_tasks(stay)
        assert len({task.errand.giver for task in tasks}) == len({type(task) for task in tasks}) == 5
        seen |= {task.key for task in tasks}
    assert seen == set(ERRANDS)


def test_a_false_message_pays_at_once_and_comes_out_at_the_next_meeting():
    visitor, _ = on_errand("message.awning")
    assert "tell bran that there is no hurry" in visitor.walk("merchant")
    assert "thinks much better" in visitor.say("merchant", "choose message.awning.soft")
    assert not visitor.visit.game.affairs.grudges("captain")
    assert "Those were not my words" in visitor.walk("captain")
    assert [deed.kind for deed in visitor.visit.game.affairs.grudges("captain")] == ["lie"]


def test_an_inquiry_takes_no_answer_before_a_clue_and_only_one_after():
    visitor, task = on_errand("inquiry.ribbon")
    visitor.say("merchant", "choose inquiry.ribbon.pigeons")
    assert task.state == "open"
    visitor.say("keeper", "ask inquiry.ribbon")
    visitor.say("merchant", "choose inquiry.ribbon.lad")
    visitor.say("merchant", "choose inquiry.ribbon.pigeons")
    assert "Broken: You gave Bran the wrong answer" in visitor.visit.journal()


def test_a_quarrels_remedy_needs_the_insight_and_taking_sides_ends_it():
    visitor, task = on_errand("quarrel.pears")
    text = visitor.say("merchant", "ask quarrel.pears")
    assert ("that he is a miser" in text, "a gift" in text) == (True, False)
    assert "quarrel.pears.remedy" not in visitor.visit.context("merchant").subjects
    assert "Bran thinks much less" in visitor.say("merchant", "choose quarrel.pears.blame")
    assert task.state == "broken"


def test_a_secret_is_pressed_for_twice_and_its_owner_learns_of_a_leak():
    visitor, task = on_errand("secret.brew")
    assert "What's it for?" in visitor.walk("merchant")
    assert "I'll owe you one" in visitor.say("merchant", "decline")
    visitor.say("merchant", "choose secret.brew.spill")
    assert task.state == "broken"
    assert "I only told one person" in visitor.walk("keeper")


def test_somebody_with_several_matters_puts_one_at_a_time():
    visitor, _ = on_errand("message.awning")
    take_on(visitor, next(task for task in todays_tasks(visitor.visit.stay) if task.key == "secret.brew"))
    assert visitor.walk("merchant").endswith(
        "nothing\n  tell bran about the cask\n  ask bran about the warning"
    )
    visitor.say("merchant", "decline")
    assert visitor.say("merchant", "decline").endswith("tell bran that there is no hurry")


def test_a_second_player_saves_the_borrowing_and_both_are_thanked():
    town = MemoryOpenTown(open_town())
    (ann, task), (bob, bobs) = on_errand("job.piano", "Ann", town), on_errand("job.piano", "Bob", town)
    assert "Alone, first ask Hale" in ann.do("use", "piano")
    trust = bob.standing("bandleader").trust
    assert "Bob lends a hand" in ann.do("use", "piano", company=["Bob"])
    assert (task.state, bobs.state, bob.standing("bandleader").trust) == ("done", "open", trust + 6)
    assert any("gets Bob to lend" in seen for e in ann.events for _, seen in witnessed(town, "Ann", "", e))
    finish(bob, bobs)
    assert bobs.state == "done"


def test_time_can_be_asked_for_once_and_then_runs_out_with_a_warning():
    visitor, _ = on_errand("message.awning")
    assert "one hundred and nine turns" in visitor.say("captain", "delay")
    assert "can't give you any longer" in visitor.say("captain", "delay")
    text = "".join(visitor.do("wait") for _ in range(108))
    assert text.count("Time presses") == text.count("Broken: You did not see to the warning") == 1
    assert [deed.kind for deed in visitor.visit.game.affairs.grudges("captain")] == ["broken"]
    assert "Yesterday: You did not see to the warning for Alarik in time." in visitor.visit.journal()


def test_a_no_out_of_the_blue_is_checked_before_it_takes_a_promise_back():
    visitor, task = on_errand("message.awning")
    assert "take back your word?" in visitor.say("captain", "decline")
    assert visitor.visit.would_harm("captain", Act("agree"))
    visitor.say("captain", "decline")
    assert task.state == "open"
    visitor.say("captain", "decline")
    assert "I release you" in visitor.say("captain", "agree")
    assert "Open" not in visitor.visit.journal()


def test_nobody_is_bound_by_the_line_that_first_hears_of_an_errand():
    for acts in (["promise"], ["offer", "agree"], ["ask errand", "promise"]):
        visitor = Visitor()
        assert "Type yes or no" in visitor.say("captain", *acts)
        assert "Open" not in visitor.visit.journal()


def test_a_night_away_brings_a_new_day_unless_an_errand_is_open():
    visitor, task = on_errand("message.awning")
    visit = visitor.visit
    assert visit.come_back(100) == visit.come_back(100 + NIGHT_HOURS) == []
    finish(visitor, task)
    outcome, news = task.progress.outcome, visitor.say("keeper", "ask news")
    assert visit.come_back(99 + 2 * NIGHT_HOURS) == []
    assert "A new day" in visit.narrate(visit.come_back(100 + 2 * NIGHT_HOURS))
    again = Visitor(town=visitor.town)
    assert f"Yesterday: {outcome}" in again.visit.journal()
    assert again.say("keeper", "ask news").split("\n")[0] != news.split("\n")[0]
