"""The open town's rules, on its real store. `town` is fresh, and knows the players Ann and Bob."""

import random
import re
from unittest.mock import patch

import pytest

from middleham.actions import Action
from middleham.signals import INTRIGUE_ACTS, Meaning
from middleham.speech import Act
from tests.world import town_contract
from world.intrigue.events import AskedFor, DayBroke, PromiseKept
from world.open_town.visit import DAY_TURNS, Blocked, Visit
from world.town.events import Took
from world.town.store import Place


def run_errand(visit, npc="keeper"):
    """Asks for an errand and promises it. Gives the item, which is then put in the player's hands."""
    visit.town.move_player(visit.player, visit.town.content.people[npc].room)
    for act in ("offer", "promise"):
        visit.play(Action("talk", npc), Meaning.plain(act), {})
    item = visit.game.affairs.promises[npc].item
    visit.town.move_item(item, Place("player", visit.player))
    return item


def check_a_gift_goes_home_when_its_givers_day_ends(town):
    ann, bob = (Visit(town, name, "secret") for name in ("Ann", "Bob"))
    item = run_errand(ann)
    ann.play(Action("give", item, "hale"), None, {})
    for _ in range(DAY_TURNS):
        ann.play(Action("look"), None, {})
        bob.play(Action("wait"), None, {})
    assert town.items_at(Place("npc", "keeper")) == [item]
    ann.play(Action("wait"), None, {})
    assert item in town.items_at(Place("room", town.content.items[item].room))


def check_a_promise_is_remembered_between_visits(town):
    item = run_errand(Visit(town, "Ann", "secret"))
    again = Visit(town, "Ann", "secret")
    assert f"You owe Hale the {town.content.items[item].name}" in again.journal()
    assert PromiseKept("keeper", item) in again.play(Action("give", item, "hale"), None, {})
    assert "You owe" not in Visit(town, "Bob", "secret").journal()


def check_a_blocked_gift_keeps_no_promise_and_spends_no_turn(town):
    ann = Visit(town, "Ann", "secret")
    give, before = Action("give", run_errand(ann), "hale"), ann.journal()
    with patch.object(town, "move_item", side_effect=Blocked), pytest.raises(Blocked):
        ann.play(give, None, {})
    assert (ann.journal(), ann.game.affairs.turn) == (before, 2)
    assert PromiseKept("keeper", give.target) in ann.play(give, None, {})


def as_a_player(town, name):
    from typeclasses.players_town import PlayersTown

    return Visit(town, name, "secret", PlayersTown(town, name))


def check_a_hoarder_blocks_no_errand_and_loses_nothing(town):
    ann, bob = as_a_player(town, "Ann"), as_a_player(town, "Bob")
    item = run_errand(Visit(town, "Bob", "secret"))
    bob.read_again()
    home = town.home_of(item)
    for place in (Place("room", "main_square"), Place("npc", "captain"), Place("player", "Ann")):
        town.move_item(item, place)
        town.move_player("Bob", home)
        bob.play(Action("look"), None, {})
        assert item in bob.game.lying_here
    town.move_player("Ann", home)
    assert (item in ann.game.carried, item in ann.game.lying_here) == (True, False)
    assert Took(item) in bob.play(Action("take", item), None, {})
    with pytest.raises(Blocked, match="Bob has one already"):
        ann.play(Action("give", item, "bob"), None, {"bob": "Bob"})
    ann.play(Action("drop", item), None, {})
    assert (ann.game.carried, bob.game.carried) == ([], [item])
    town.move_player("Bob", "tavern")
    assert PromiseKept("keeper", item) in bob.play(Action("give", item, "hale"), None, {})
    everywhere = [
        *(Place("room", room) for room in town.rooms),
        *(Place("player", name) for name in ("Ann", "Bob")),
    ]
    assert not any(item in town.items_at(place) for place in everywhere)


def check_what_is_stored_is_bounded_whatever_is_repeated(town):
    ann, dice, sizes = Visit(town, "Ann", "secret"), random.Random(1), []
    item, subjects = run_errand(ann), list(town.content.subjects(None))
    for turn in range(700):
        town.move_item(item, Place("player", "Ann"))
        act = "insult" if turn < 250 else dice.choice(list(INTRIGUE_ACTS))
        ann.play(
            Action("talk", "hale"), Meaning.plain(act, dice.choice(subjects) if turn >= 250 else None), {}
        )
        sizes.append(len(town.memory("Ann")))
    assert max(sizes[:250]) < 3000
    assert max(sizes) < 20_000
    assert ann.game.affairs.grudges("keeper")


def check_the_journal_follows_an_errand_to_either_end(town):
    ann, bob = Visit(town, "Ann", "secret"), Visit(town, "Bob", "secret")
    assert "You have no errand" in ann.journal()
    town.move_player("Ann", "tavern")
    ann.play(Action("talk", "hale"), Meaning.plain("offer"), {})
    assert re.search(r"Open: Hale would like the .*no time\. Ask \w+ about it", ann.journal())
    item = run_errand(ann)
    name = town.content.items[item].name
    assert f"Open: You owe Hale the {name}, with forty turns left. You have it: give" in ann.journal()
    ann.play(Action("drop", item), None, {})
    ann.play(Action("look"), None, {})
    assert "with thirty-eight turns left. Fetch it: it lies at the Tarnished Lantern." in ann.journal()
    for verb in ("take", "give"):
        ann.play(Action(verb, item, "hale" * (verb == "give")), None, {})
    assert f"Done: You brought Hale the {name}." in ann.journal()
    assert ann.journal().count(name) == 1

    item = run_errand(bob)
    for _ in range(town.content.patience):
        bob.play(Action("wait"), None, {})
    assert re.search(r"Broken: You did not bring Hale .* An apology to Hale", bob.journal())
    assert "Open" not in bob.journal()
    bob.play(Action("give", item, "hale"), None, {})
    assert "though too late for your promise" in bob.journal()


def check_errands_come_round_again_and_standing_stays(town):
    ann = Visit(town, "Ann", "secret")
    ann.play(Action("give", run_errand(ann), "hale"), None, {})
    assert "I have lost" not in ann.narrate(ann.speak("keeper", [Act("offer")]))
    earned = town.standing("keeper", "Ann")
    days = [DayBroke() in ann.play(Action("wait"), None, {}) for _ in range(DAY_TURNS)]
    assert (sum(days), town.standing("keeper", "Ann")) == (1, earned)
    assert isinstance(ann.play(Action("talk", "hale"), Meaning.plain("offer"), {})[1], AskedFor)


def started_again(town):
    from typeclasses.database_town import DatabaseTown

    return DatabaseTown(town.content)


def townsfolk(town):
    from evennia.objects.models import ObjectDB

    return [thing for thing in ObjectDB.objects.order_by("id") if "npc" in thing._content_types]


def check_no_contrib_may_pick_up_the_townsfolk(town):
    from evennia.utils import create

    create.create_object("typeclasses.objects.Npc", "Stranger", nohome=True)
    assert {person.access(town.character("Ann"), "get") for person in townsfolk(town)} == {False}


def check_stored_townsfolk_are_locked_once_and_an_admins_lock_stays(town):
    usual, admins, *_ = townsfolk(town)
    for person, lock in ((usual, "get:all()"), (admins, "get:perm(Builder)")):
        person.attributes.remove("shipped_lock")
        person.locks.add(lock)
    started_again(town)
    assert [person.locks.get("get") for person in (usual, admins)] == ["get:false()", "get:perm(Builder)"]
    usual.locks.add("get:all()")
    started_again(town)
    assert usual.locks.get("get") == "get:all()"


def check_townsfolk_who_were_carried_off_go_home_at_the_start(town):
    carried, boxed, moved, *_ = townsfolk(town)
    rooms = [carried.location, boxed.location, town.rooms["city_gate"]]
    carried.location, boxed.location = town.character("Ann"), town.items["old_map"]
    moved.location = town.rooms["city_gate"]
    started_again(town)
    assert [person.location for person in (carried, boxed, moved)] == rooms


CHECKS = town_contract.CHECKS | {
    name: check for name, check in list(globals().items()) if name.startswith("check_")
}
