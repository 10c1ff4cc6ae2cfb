"""Whatever the town's text names can be examined."""

from pathlib import Path

import pytest

from middleham.text import folded_words
from tests.support.open_town import MemoryOpenTown, Visitor
from world.open_town.loading import open_town
from world.open_town.lore import scenery_name
from world.open_town.lore_loading import town_lore
from world.town.events import Examined, Refused

TOWN = open_town()
# Every other word of a description must be something to examine, so a new noun fails until it is.
NO_THINGS = set((Path(__file__).parent / "words_that_name_no_thing.txt").read_text().split())


def unexaminable(town, at):
    visitor = Visitor(town=MemoryOpenTown(town))
    visitor.walk(at)
    text = (town.rooms.get(at) or town.people[at]).description
    missing = []
    for word in dict.fromkeys(folded_words(text)):
        if word not in NO_THINGS:
            seen = visitor.do("examine", word)
            if Examined("nothing", word) in visitor.events or "no more than you did" in seen:
                missing.append(word)
    return missing


def reworded(room, description):
    changed = TOWN.rooms[room].model_copy(update={"description": description})
    return TOWN.model_copy(update={"rooms": TOWN.rooms | {room: changed}})


@pytest.mark.parametrize("at", [*TOWN.rooms, *TOWN.people])
def test_every_thing_that_a_description_names_can_be_examined(at):
    assert unexaminable(TOWN, at) == []


def test_a_description_that_gains_a_noun_is_caught():
    town = reworded("tavern", f"{TOWN.rooms['tavern'].description} The parrot rises.")
    assert unexaminable(town, "tavern") == ["parrot"]


def test_each_name_of_each_thing_gives_its_own_text_and_every_verb_an_answer():
    visitor = Visitor()
    for key, thing in town_lore().things.items():
        for name in (scenery_name(key), *thing.words):
            visitor.walk(key)
            assert thing.text in visitor.do("examine", name.lower()), (key, name)
        for verb in ("use", "take", "go"):
            visitor.walk(key)
            visitor.do(verb, scenery_name(key))
            assert not isinstance(visitor.events[0], Refused), (key, verb)


def test_an_item_is_not_hidden_by_scenery_nor_scenery_by_an_item():
    visitor = Visitor()
    visitor.walk("temple_inner")
    assert "A plain block" in visitor.do("examine", "the plain stone altar")
    assert "A stub of white chalk" in visitor.do("examine", "altar chalk")
    for item in TOWN.items.values():
        visitor.walk(item.room)
        for name in (item.name, item.name.split()[-1]):
            assert item.description in visitor.do("examine", name)


def test_a_way_can_be_looked_along_and_a_door_gone_through():
    visitor = Visitor()
    visitor.walk("main_square")
    assert "leads to Tarnished Lantern Tavern, where you would find Hale." in visitor.do("examine", "w")
    assert "There is no way up" in visitor.do("examine", "up")
    visitor.do("take", "onions")
    assert visitor.visit.game.room == "main_square"
    visitor.walk("tavern")
    assert visitor.do("go", "down the stairs").startswith("The Cellar Door")


def test_an_admins_text_keeps_the_scenery_that_it_names_and_answers_for_the_rest():
    visitor = Visitor(town=MemoryOpenTown(reworded("tavern", "Only the beam is left. A parrot mourns.")))
    visitor.walk("tavern")
    assert "height of a stranger" in visitor.do("examine", "beam")
    assert "You see no 'lantern'" in visitor.do("examine", "lantern")
    assert visitor.do("examine", "parrot").endswith(": A parrot mourns.")
