"""What will grow leaves the released rule sets as they are."""

import json
import re
import shutil
import sys

import pytest

from middleham.errors import BadInput
from tests.shared_data import CHECKOUT
from tests.support.processes import middleham, serving
from world.open_town.loading import load_open_town

MANUAL = (CHECKOUT / "docs" / "architecture.md").read_text()
BAKER, WHISTLE = (
    re.search(rf"(?s)({start}.*?)```", MANUAL)[1] for start in (r"\[people.baker", "class Whistle")
)
FOLDERS = "middleham agents cli commands harness jazz runtime scoring server typeclasses web world".split()  # noqa: SIM905


def test_the_manuals_person_and_verb_and_new_fields_change_no_released_record(tmp_path):
    game = tmp_path / "game"
    for folder in FOLDERS:
        shutil.copytree(CHECKOUT / folder, game / folder)
    for file, old, new in [
        ("world/open_town/content/town.toml", "# An item needs", f"{BAKER}\n# An item needs"),
        ("commands/town.py", "class Journal(", f"{WHISTLE}\n\nclass Journal("),
        ("commands/cmdsets.py", "        town.Wait,\n", "        town.Wait,\n        town.Whistle,\n"),
        ("world/intrigue/scenario.py", "    title: Text\n", "    title: Text\n    season: str = 'spring'\n"),
        (
            "world/town/content.py",
            "    exits: dict[Direction, str]\n",
            "    exits: dict[Direction, str]\n    dark: bool = False\n",
        ),
    ]:
        text = (game / file).read_text()
        assert old in text
        (game / file).write_text(text.replace(old, new))
    there = {"command": (sys.executable, "-m", "middleham"), "cwd": game}
    records = sorted((CHECKOUT / "tests" / "golden" / "records").glob("*.jsonl"))
    assert middleham("replay", *records, **there).returncode == 0
    hashes = {
        header["rules"]: header["content"]
        for path in records
        if "scenario" not in (header := first_line(path))
    }
    with serving(tmp_path / "town", **there) as town:
        visitor = town.enter("guest", "go market street", "go market street")
        assert "Marta the Baker" in visitor.last
        assert 'Marta says, "Good day to you.' in visitor.type("talk marta Good day.")
        assert "You whistle." in visitor.type("whistle")
        assert "already answers to Marta" in town.enter("create Marta long-password").last
        for rules in ("classic", "intrigue"):
            player = town.enter(f"episode start gain_watch_trust rules={rules}", "whistle")
            assert re.search(r"'whistle'.*\nturn 2/", player.last)
            player.last = player.type("episode leave")
            path = town.data / player.last.split("its record as ")[1].split(".jsonl")[0]
            assert first_line(path.with_suffix(".jsonl"))["content"] == hashes[rules]
            assert b"Marta" not in player.raw


def first_line(path):
    return json.loads(path.read_text().partition("\n")[0])


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        (BAKER.replace("market_street", "market"), "people.baker.room: there is no room 'market'"),
        ('[items.bun]\nname = "bun"\ndescription = "Stale."', "items.bun.room: this key is missing"),
        (BAKER + BAKER.replace("baker", "smith").replace("Marta", "Tom"), "people: it needs 12 items"),
    ],
)
def test_a_mistake_in_the_open_towns_file_is_named(tmp_path, text, mistake):
    (path := tmp_path / "town.toml").write_text(text)
    with pytest.raises(BadInput, match=f"town.toml: {mistake}"):
        load_open_town(path)
