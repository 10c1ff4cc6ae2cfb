"""Nobody can strip the open town, or stand in for one of its people."""

import pytest

from middleham.errors import BadInput
from runtime.credentials import check_name
from tests.support.processes import serving, wait_until

TWO = ("take old map", "take guard token")


def items_seen(client):
    return next((line for line in client.type("look").split("\n") if line.startswith("Items: ")), "")


def test_things_come_back_for_others_and_stay_with_whoever_took_them(tmp_path):
    (tmp_path / "settings.toml").write_text("[limits]\nrestock_seconds = 6")
    with serving(tmp_path) as town:
        other, hoarder = town.enter("guest"), town.enter("create Hoarder long-password", *TWO)
        assert items_seen(other) == ""
        hoarder.quit()
        wait_until(lambda: items_seen(other) == "Items: guard token, old map")
        hoarder = town.enter("connect Hoarder long-password")
        assert (items_seen(hoarder), hoarder.type("inventory").count(",")) == ("", 1)

        for line in ("north", "take street crystal", "west", "take rumor scroll"):
            assert "no '" not in hoarder.type(line)
        other.type("north")
        assert "street crystal" in items_seen(other)
        assert hoarder.type("inventory").count(",") == 3

        idler = town.enter("guest", "take old map")
        other.type("south")
        assert "old map" not in items_seen(other)
        other.until("Somebody has put the old map back")
        assert "has one already" not in idler.type(
            "give map " + other.last.split("Middleham, ")[1].split(".")[0]
        )
        assert "old map" in other.type("inventory")
        assert "nothing" in idler.type("inventory")
    assert "Traceback" not in town.logs()


@pytest.mark.parametrize(
    "name",
    [
        "innkeeper",
        "LANDLORD",
        "bandleader",
        "Odile",
        "Captain_Alarik",
        "OdileMarsh",
        "the-keeper",
        "guard",
        "Ha1e",
    ],
)
def test_a_name_of_one_of_the_townsfolk_is_refused(name):
    with pytest.raises(BadInput, match="already answers to"):
        check_name(name)


@pytest.mark.parametrize("name", ["Haley", "Brandon", "Captain_Ann", "Theo", "Marshall"])
def test_a_name_that_only_resembles_one_is_free(name):
    assert check_name(name) is None
