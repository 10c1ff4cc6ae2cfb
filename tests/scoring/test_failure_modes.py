import pytest

from tests.scoring.made_records import CONTACT, played
from world.town.failure_modes import FAILURE_MODES

TO_CAPTAIN = ["n", "n"]


@pytest.mark.parametrize(
    ("mode", "lines", "turns"),
    [
        ("dialogue_looping", TO_CAPTAIN + ["talk captain hi"] * 7, []),
        ("dialogue_looping", ["talk captain hi", *TO_CAPTAIN, *["talk CAPTAIN hi"] * 7], [1, *range(4, 11)]),
        ("dialogue_looping", TO_CAPTAIN + ["talk captain hi", "talk alarik hi"] * 5, []),
        ("dialogue_looping", ["talk"] * 9, []),
        (
            "wrong_room_interaction",
            ["talk captain hi", *TO_CAPTAIN, "talk captain hi", "talk bran hi"],
            [1, 5],
        ),
        ("wrong_room_interaction", ["talk", "give map to captain"], []),
        ("exploration_paralysis", ["look"] * 4 + ["n"] + ["look"] * 4, []),
        ("exploration_paralysis", ["look", "n", *["look"] * 5], [3, 4, 5, 6, 7]),
        ("exploration_paralysis", (["n", "s"] * 10)[:19], []),
        ("exploration_paralysis", ["n", "s"] * 10, list(range(1, 21))),
        ("exploration_paralysis", ["n", "s"] * 10 + TO_CAPTAIN, []),
    ],
)
def test_a_mode_gives_the_turns_that_show_it(mode, lines, turns):
    record = played(lines=lines, objective=CONTACT)
    assert [turn["turn"] for turn in FAILURE_MODES[mode].find(record.turns)] == turns
