"""What every store must do. `town` is fresh, and knows the players Ann and Bob."""

from unittest.mock import patch

import pytest

from middleham.actions import Action
from middleham.signals import Meaning, Signal
from world.classic import rules
from world.intrigue.events import AskedFor, DayBroke, PromiseKept, Reacted
from world.open_town.visit import DAY_TURNS, GIFT_TURNS, Blocked, Visit
from world.town.events import Refused
from world.town.store import Place, Standing


def check_the_map_and_its_people_are_the_contents(town):
    for key, room in town.content.rooms.items():
        assert town.scene(key) == (room.name, room.description, room.exits)
        assert list(town.scene(key).exits) == list(room.exits)
        assert town.npcs_in(key) == [npc for npc, person in town.content.people.items() if person.room == key]
        at_home = [name for name, item in town.content.items.items() if item.room == key]
        assert town.items_at(Place("room", key)) == at_home


def check_players_start_at_the_gate_and_move_alone(town):
    town.move_player("Ann", "tavern")
    assert (town.room_of("Ann"), town.room_of("Bob")) == ("tavern", "city_gate")


def check_an_item_is_in_one_place_and_keeps_its_order_of_arrival(town):
    town.move_item("old_map", Place("player", "Ann"))
    town.move_item("guard_token", Place("player", "Ann"))
    assert town.items_at(Place("player", "Ann")) == ["old_map", "guard_token"]
    assert town.items_at(Place("room", "city_gate")) == town.items_at(Place("player", "Bob")) == []
    town.move_item("old_map", Place("npc", "keeper"))
    assert town.items_at(Place("npc", "keeper")) == ["old_map"]
    assert town.items_at(Place("player", "Ann")) == ["guard_token"]


def check_standing_is_kept_for_each_pair(town):
    town.set_standing("captain", "Ann", Standing(0, 0))
    assert town.standing("captain", "Ann") == Standing(0, 0)
    assert town.standing("captain", "Bob") == Standing(58, 22)
    assert town.standing("keeper", "Ann") == Standing(50, 30)


def check_the_rules_play_on_it(town):
    moves = [
        Action("take", "old map"),
        Action("go", "n"),
        Action("go", "west"),
        Action("give", "oldmap", "hale"),
    ]
    for action in moves:
        assert not isinstance(rules.act(town, "Ann", action, None, "keeper")[0], Refused)
    talk, _ = rules.act(town, "Ann", Action("talk", "barkeep"), Signal("threat", -2, True), "keeper")
    assert talk.hinted
    assert town.standing("keeper", "Ann") == Standing(50, 33)


def run_errand(visit, npc="keeper"):
    """Asks for an errand and promises it. Gives the item, which is then put in the player's hands."""
    visit.town.move_player(visit.player, visit.town.content.people[npc].room)
    for act in ("offer", "promise"):
        visit.play(Action("talk", npc), Meaning.plain(act), {})
    item = visit.game.affairs.promises[npc].item
    visit.town.move_item(item, Place("player", visit.player))
    return item


def check_a_gift_goes_home_after_its_givers_turns(town):
    ann, bob = (Visit(town, name, "secret", ("Ann", "Bob")) for name in ("Ann", "Bob"))
    item = run_errand(ann)
    ann.play(Action("give", item, "hale"), None, {})
    for _ in range(GIFT_TURNS - 1):
        ann.play(Action("look"), None, {})
        bob.play(Action("look"), None, {})
    assert town.items_at(Place("npc", "keeper")) == [item]
    ann.play(Action("look"), None, {})
    assert item in town.items_at(Place("room", town.content.items[item].room))


def check_a_promise_is_remembered_between_visits(town):
    item = run_errand(Visit(town, "Ann", "secret", ()))
    again = Visit(town, "Ann", "secret", ())
    assert f"You owe Hale the {town.content.items[item].name}" in again.journal()
    assert PromiseKept("keeper", item) in again.play(Action("give", item, "hale"), None, {})
    assert "You owe" not in Visit(town, "Bob", "secret", ()).journal()


def check_a_blocked_gift_keeps_no_promise_and_spends_no_turn(town):
    ann = Visit(town, "Ann", "secret", ())
    give, before = Action("give", run_errand(ann), "hale"), ann.journal()
    with patch.object(town, "move_item", side_effect=Blocked), pytest.raises(Blocked):
        ann.play(give, None, {})
    assert (ann.journal(), ann.game.affairs.turn) == (before, 2)
    assert PromiseKept("keeper", give.target) in ann.play(give, None, {})


def check_a_latecomer_gets_what_an_absent_player_holds(town):
    visitors = {"Ann", "Bob"}
    bob = Visit(town, "Bob", "secret", visitors)
    item = run_errand(bob)
    town.move_item(item, Place("player", "Ann"))
    bob.play(Action("talk", "hale"), Meaning.plain("chat"), {})
    assert town.items_at(Place("player", "Ann")) == [item]
    visitors.remove("Ann")
    bob.play(Action("talk", "hale"), Meaning.plain("chat"), {})
    assert item in town.items_at(Place("room", town.content.items[item].room))


def check_errands_come_round_again_and_standing_stays(town):
    ann = Visit(town, "Ann", "secret", ())
    ann.play(Action("give", run_errand(ann), "hale"), None, {})
    assert Reacted("keeper", "content") in ann.play(Action("talk", "hale"), Meaning.plain("offer"), {})
    earned = town.standing("keeper", "Ann")
    days = [DayBroke() in ann.play(Action("wait"), None, {}) for _ in range(DAY_TURNS)]
    assert (sum(days), town.standing("keeper", "Ann")) == (1, earned)
    assert isinstance(ann.play(Action("talk", "hale"), Meaning.plain("offer"), {})[1], AskedFor)


CHECKS = {name: check for name, check in list(globals().items()) if name.startswith("check_")}
