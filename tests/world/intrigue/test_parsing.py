import pytest
from hypothesis import given
from hypothesis import strategies as st

from middleham.actions import Action
from middleham.signals import Meaning
from middleham.text import one_line
from tests.support.intrigue import Stage
from world.intrigue.parsing import parse_line
from world.intrigue.prose import narrate


def at_the_tavern():
    stage = Stage()
    stage.say("keeper")
    return stage


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("yes, I promise", Action("talk", "keeper", message="yes, I promise")),
        ("give me more time", Action("talk", "keeper", message="give me more time")),
        ("say Bran sent me", Action("talk", "keeper", message="Bran sent me")),
        ("talk Bran hello", Action("talk", "bran", message="hello")),
        ("ask Hale about the road", Action("talk", "hale", message="about the road")),
        (
            "talk to Hale the Keeper the road is bad",
            Action("talk", "hale the keeper", message="the road is bad"),
        ),
        ("talk hale the road is bad", Action("talk", "hale", message="the road is bad")),
        ('talk "Good day."', Action("talk", "keeper", message="Good day.")),
        ('talk old man "Hello"', Action("talk", "old man", message="Hello")),
        ("give hale the map", Action("give", "the map", "hale")),
        ("give map", Action("give", "map", "keeper")),
        ("pick up the old map", Action("take", "old map")),
        ("look at hale", Action("examine", "hale")),
        ("accuse Bran with the blade", Action("accuse", "bran", evidence="blade")),
        ("go to the Guild Court", Action("go", "guild court")),
        ("N", Action("go", "n")),
    ],
)
def test_lines_as_people_type_them(line, action):
    assert parse_line(at_the_tavern().game, line) == action


@pytest.mark.parametrize(
    "action",
    [
        Action("talk", "hale the keeper", message='They call you "Honest", Hale.'),
        Action("talk", "hale", message="Hale, the keeper of what?"),
        Action("give", "road to ruin", "bran the merchant"),
        Action("accuse", "bran", evidence="old map"),
        Action("wait"),
    ],
)
def test_an_actions_line_reads_back_as_that_action(action):
    assert parse_line(at_the_tavern().game, action.line()) == action


def test_a_name_that_fits_two_things_is_queried_and_a_far_place_is_a_step_away():
    stage = at_the_tavern()
    assert "Which do you mean: Temple Steps or Temple Inner Court?" in stage.do("go", "temple")
    assert stage.do("go", "guild").endswith("Your way goes on north, then north.")
    assert stage.game.room == "main_square"


@given(
    st.sampled_from(["", "talk ", "say ", "give ", "accuse ", "go ", "talk to "]),
    st.text('hale "“\\to{%s,', max_size=14),
)
def test_any_line_gets_an_answer(verb, rest):
    stage = at_the_tavern()
    action = parse_line(stage.game, one_line(verb + rest))

    assert narrate(stage.game, stage.episode.play(action, Meaning.plain("chat")))
