"""A released town's folder, and its backup, can be served and played on."""

import pytest

from tests.golden.bot import Bot, converse
from tests.golden.stored import assert_same, entries, load, unpack
from tests.support.processes import middleham, serving
from tests.support.web_socket import WebSocketClient

FACTS = load("town")


@pytest.fixture(scope="module", params=["folder", "backup"])
def old_town(request, tmp_path_factory):
    folder = unpack("town", tmp_path_factory.mktemp("old-town"))
    data = folder / "town"
    if request.param == "backup":
        done = middleham("restore", folder / "backup.zip", "--data", data := folder / "restored")
        assert done.returncode == 0, done.stderr
    with serving(data) as served:
        yield served
        assert "Traceback" not in served.logs()


def connect(town, name):
    bot = Bot(town.address)
    reply = bot.type(f"connect {name} {FACTS['password']}")
    assert bot.state.get("name") == name, reply
    return bot


def test_an_account_still_needs_its_password(old_town):
    with Bot(old_town.address) as bot:
        bot.type("connect Ada another-password")
        assert (bot.state["place"], bot.state["error"]) == ("greeting", "refused")


def test_what_the_admin_built_is_there_and_they_can_build_on(old_town):
    with connect(old_town, "Mason") as mason, Bot(old_town.address) as guest:
        for line in ("hatch", "@dig Vault = door, back"):
            mason.type(line)
        guest.type("guest")
        assert "Crypt\nCold and dry." in guest.type("h")
        assert "It has never been lit." in guest.type("examine lantern")
        assert "You strike a spark." in guest.type("use lantern")
        assert "Vault" in guest.type("door")


def test_an_open_promise_can_be_kept(old_town):
    def journal():
        return " ".join(ada.type("journal").split())

    item = FACTS["promised"]
    promise = f"You owe Hale the {item}"
    with connect(old_town, "Ada") as ada:
        assert ada.state["inventory"] == [item]
        assert max(map(len, ada.type("look").split("\n"))) <= 60
        assert "Main Square" in ada.type("map")
        assert promise in journal()
        ada.type(f"give {item} to hale")
        assert ada.state["inventory"] == []
        assert promise not in journal()


def test_standing_is_remembered(old_town):
    """Hale's door is shut to one player, and to no other."""
    greeting, shut = "talk hale Good day.", "We're closed."
    with connect(old_town, "Brutus") as brutus:
        assert shut in brutus.type(greeting)
    exchanges, _ = converse(old_town.address, ("guest", "n", "w", greeting))
    assert "Hale says" in exchanges[-1]["text"]
    assert shut not in exchanges[-1]["text"]


def test_the_club_keeps_its_board(old_town):
    with connect(old_town, "Dizzy") as dizzy:
        assert " ".join(FACTS["board"]) in " ".join(dizzy.type("leaderboard").split())


@pytest.mark.parametrize("name", FACTS["unfinished"])
def test_an_unfinished_episode_is_played_to_the_same_end(name, old_town):
    released = FACTS["unfinished"][name]
    exchanges, record = converse(old_town.address, [exchange["line"] for exchange in released["exchanges"]])
    # The last reply is given in the open town, which may grow.
    for exchange in (released["exchanges"][-1], exchanges[-1]):
        exchange["state"].pop("room", None)
    assert_same(released["exchanges"], exchanges, "replies", may_grow=True)
    assert_same(entries(released["record"]), entries(record), "record")


def test_every_route_answers(old_town):
    name = FACTS["finished"]
    for page in ("", "leaderboards", "live", "live.json", "replays", f"replays/{name}", "static/icon.svg"):
        assert old_town.fetch(f"/{page}")[0] == 200, page
    record = (old_town.data / "records" / f"{name}.jsonl").read_text()
    assert old_town.fetch(f"/replays/{name}.jsonl") == (200, record)
    browser = WebSocketClient(old_town.web)
    browser.socket.close()
    assert browser.greeting
