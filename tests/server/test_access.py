"""What a player can't reach, by telnet, GMCP, websocket or URL."""

import json
import re
from contextlib import closing

import pytest

from tests.support.web_socket import WebSocketClient

BUILDING = (
    "@dig Vault",
    "dig Vault",
    "@tel #2",
    "@py 1+1",
    "@examine me",
    "@set me/x = 1",
    "build",
    "@perm me = Admin",
)


@pytest.fixture
def browser(town):
    with closing(WebSocketClient(town.web)) as client:
        yield client
        client.type("quit")


def newest_header(town):
    newest = max((town.data / "records").iterdir(), key=lambda path: path.stat().st_mtime_ns)
    return json.loads(newest.read_text().partition("\n")[0])


def test_a_player_has_no_building_command(join, browser):
    client = join("create Climber password-one")
    browser.type("guest")
    for line in BUILDING:
        assert "There is no command" in client.type(line)
        assert "There is no command" in browser.type(line)["text"]


@pytest.mark.parametrize("name", ["Middleham", "admin", "Guest1"])
def test_there_is_no_default_password(join, name):
    client = join()
    for password in ('""', "admin", "password", name):
        assert "Welcome" not in client.type(f"connect {name} {password}")


def test_a_websocket_takes_none_of_evennias_messages(browser):
    for message in (["text", ["guest"], {}], ["login", [], {"name": "Middleham"}], {"line": 7}, None):
        assert browser.ask(message)["state"]["error"] == "not_a_line"
    assert browser.type("x" * 4001)["state"]["error"] == "too_long"
    assert browser.ask({"line": "look", "args": "x", "seat": "{}"})["state"]["place"] == "greeting"


def test_another_sites_page_may_not_open_the_websocket(town):
    assert town.fetch("/ws", Origin="http://elsewhere.invalid")[0] == 403


@pytest.mark.parametrize("rules", ["classic", "intrigue"])
def test_a_running_episode_keeps_its_secrets_and_its_record(town, join, browser, rules):
    browser.type("episode watch on")
    browser.type(f"episode start identify_marked_contact rules={rules}")
    header = newest_header(town)
    name, watcher = header["id"], join("guest")
    watcher.socket.sendall(b"\xff\xfd\xc9")
    assert "You are watching" in watcher.type(f"watch {name[-6:]}")
    for line in ("n", "w", "talk hale Good day!", "episode status", "help"):
        browser.type(line)
    watcher.until("Good day!")
    pages = [town.fetch(path)[1] for path in ("/live.json", "/replays", "/leaderboards")]
    assert "identify_marked_contact" in pages[0]
    for seen in (browser.heard, watcher.raw.decode(errors="ignore"), *pages):
        assert str(header["seed"]) not in seen
        assert name not in seen
        assert not re.search(r'"(contact|seed|trust|suspicion|standing|signal)"', seen)
    missing = town.fetch("/replays/20200101-000000-000000000000")
    assert missing[0] == 404
    assert town.fetch(f"/replays/{name}") == town.fetch(f"/replays/{name}.jsonl") == missing
    assert "No unfinished episode" in watcher.type(f"episode resume {name}")
    browser.type("episode leave")
    assert town.fetch(f"/replays/{name}.jsonl") == missing


def test_a_jazz_record_is_never_served_since_it_holds_an_answer(town, join):
    client = join("guest", "n", "w", "d", "sit in", "C | C | C | C")
    name = re.search(r"records/(\S+)\.jsonl", client.last)[1]
    assert town.fetch(f"/replays/{name}.jsonl")[0] == 404


@pytest.mark.parametrize(
    "path",
    [
        "/admin/",
        "/api/",
        "/webclient/",
        "/auth/login",
        "/secret_key",
        "/static/../urls.py",
        "/static/..%2furls.py",
    ],
)
def test_there_is_no_stock_page_debug_page_or_file(town, path):
    status, text = town.fetch(path)
    assert (status, "There is no such page" in text) == (404, True)


def test_pages_can_only_be_read(town):
    assert town.fetch("/", method="POST")[0] == 405
