"""What every store must do. `town` is fresh, and knows the players Ann and Bob."""

from middleham.actions import Action
from middleham.signals import Signal
from world.classic import rules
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


CHECKS = {name: check for name, check in list(globals().items()) if name.startswith("check_")}
