import shutil

import pytest

from middleham.errors import BadInput
from middleham.prompts import HISTORY_CHARACTERS
from world.classic.loading import MIDDLEHAM, load_content, middleham
from world.classic.playthrough import CONTACTS


def test_the_town_is_whole():
    content = middleham()
    assert (len(content.rooms), len(content.items), len(content.people)) == (12, 14, 4)
    assert all(item.name == key.replace("_", " ") for key, item in content.items.items())


@pytest.mark.parametrize("npc", CONTACTS)
def test_a_hint_fits_what_an_agent_is_reminded_of(npc):
    person = middleham().people[npc]
    longest = [max(map(len, lines.values())) for lines in (person.moods.model_dump(), person.reactions)]
    assert sum(longest) + len(f' " {person.hint}"') <= HISTORY_CHARACTERS


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (
            "rooms",
            '{ north = "main_square" }',
            '{ north = "moon" }',
            "city_gate.exits.north: there is no room 'moon'",
        ),
        ("items", 'room = "tavern"', 'rom = "tavern"', "items.toml: rumor_scroll.room: Field required"),
        ("people", "trust = 58", "trust = 580", "people.toml: captain.trust: Input should be less than"),
        ("people", 'rude = "Manners', 'cross = "Manners', "check cross, rude"),
        ("rooms", "[tavern]", "[tavern", "rooms.toml: not valid TOML: Expected"),
    ],
)
def test_a_mistake_is_named(tmp_path, file, old, new, message):
    path = shutil.copytree(MIDDLEHAM, tmp_path / "town") / f"{file}.toml"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(BadInput, match=message):
        load_content(path.parent)


def test_files_load_as_windows_saves_them(tmp_path):
    for path in shutil.copytree(MIDDLEHAM, tmp_path / "town").iterdir():
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert load_content(tmp_path / "town") == middleham()
