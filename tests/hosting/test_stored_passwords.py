"""A town whose records hold passwords, as those of the first release may."""

import hashlib
import json

import pytest

from middleham.records import entry_line, parse_record
from scoring.replay import replay
from server.data_folder import DataFolder
from server.stored_passwords import tell_of_stored_passwords
from tests.golden.bot import Bot
from tests.support.processes import middleham, serving, wait_until
from tests.support.solo import Solo

FINISHED, UNFINISHED, CLEAN = (f"20260301-12000{number}-0123456789ab" for number in range(3))


def stored(name, *lines, to_the_end=True):
    game = Solo(rules="intrigue", objective="gain_watch_trust", seed=5)
    for line in ("n", "w", *lines):
        game.type(line)
    while to_the_end and not game.over:
        game.type("wait")
    record = game.record(id=name, started="2026-03-01T12:00:00+00:00", judge="words-1", practice=False)
    return record.text() if to_the_end else "".join(map(entry_line, (record.header, *record.turns)))


@pytest.fixture(scope="module")
def old_town(tmp_path_factory):
    data = DataFolder(tmp_path_factory.mktemp("old"))
    data.prepare()
    texts = {
        FINISHED: stored(FINISHED, "connect Alice hunter2-secret", "conect Bob hunter2 and more"),
        UNFINISHED: stored(UNFINISHED, "create Carol hunter2-secret", to_the_end=False),
        CLEAN: stored(CLEAN, "create a new start with me, Hale"),
    }
    for name, text in texts.items():
        (data.records / f"{name}.jsonl").write_text(text)
    note = {"version": 1, "account": None, "key_hash": hashlib.sha256(b"key").hexdigest()}
    (data.unfinished / f"{UNFINISHED}.json").write_text(json.dumps(note))
    with serving(data.path) as served:
        served.texts = texts
        yield served
    assert all((data.records / f"{name}.jsonl").read_text().startswith(text) for name, text in texts.items())


def test_the_host_is_told_once_how_many_and_whose(old_town):
    data = DataFolder(old_town.data)
    wait_until(data.stored_passwords.exists)
    notice = next(line for line in old_town.process.stderr if "password" in line)
    assert "2 stored records hold a password that was typed in an episode, by: Alice, Bob, Carol." in notice
    assert json.loads(data.stored_passwords.read_text())["records"]["Carol"] == [f"{UNFINISHED}.jsonl"]
    assert "hunter2" not in notice + data.stored_passwords.read_text()
    tell_of_stored_passwords(data, pytest.fail)


def test_the_pages_hide_them(old_town):
    (_, page), (_, download) = (old_town.fetch(f"/replays/{FINISHED}{end}") for end in ("", ".jsonl"))
    assert "connect Alice" in page
    assert "hunter2" not in page + download
    assert replay(parse_record(download, "download")).difference is None
    assert old_town.fetch(f"/replays/{CLEAN}.jsonl") == (200, old_town.texts[CLEAN])


def test_a_resumed_episode_hides_them(old_town):
    with Bot(old_town.address) as bot:
        heard = "".join(map(bot.type, ("episode resume key", "journal", "episode watch on")))
        watched = old_town.enter("watch ada").last
        heard += watched + bot.type("episode leave") + old_town.fetch(f"/replays/{UNFINISHED}")[1]
    assert "create Carol" in watched
    assert "back in your episode" in heard
    assert "hunter2" not in heard + bot.state["record"]
    record = parse_record(bot.state["record"], "sent")
    assert (record.turns[2]["hidden"], replay(record).difference) == (True, None)


def test_a_report_hides_them(old_town, tmp_path):
    done = middleham(
        "report", old_town.data / "records" / f"{FINISHED}.jsonl", "--html", tmp_path / "page.html"
    )
    assert done.returncode == 0, done.stderr
    assert "hunter2" not in done.stdout + done.stderr + (tmp_path / "page.html").read_text()


def test_a_new_server_still_awaits_a_password(old_town):
    client = old_town.enter("create Patient")
    old_town.child("server").kill()
    client.until("The server is back")
    assert "once more" in client.type("help me with this")
    assert "Welcome to Middleham, Patient" in client.type("help me with this")
