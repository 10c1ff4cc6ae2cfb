import os
import re
import signal
import socket
import sqlite3
from contextlib import closing

import psutil
import pytest

from middleham.records import read_record
from tests.support.processes import alive, middleham, serving, wait_until
from tests.support.telnet_client import TelnetClient
from world.intrigue.loading import middleham_scenario

ANY_PORTS = ("--telnet-port", 0, "--web-port", 0)


def typing(served, *lines):
    client = TelnetClient(served.address)
    return client, [client.type(line) for line in lines]


def objects(data):
    with closing(sqlite3.connect(data / "town.db")) as database:
        counts = database.execute("SELECT db_typeclass_path, count(*) FROM objects_objectdb GROUP BY 1")
        return {path.rpartition(".")[2]: count for path, count in counts}


def test_the_town_survives_every_kind_of_stop_and_no_process_outlives_one(tmp_path):
    insults = ("insult hale",) * 2
    with serving(tmp_path) as served:
        ann, _ = typing(served, "create Ann password-one", "take map", "n", "w", *insults)
        mood = ann.type("look")
        assert middleham_scenario().people["keeper"].moods.shut in mood
        playing, _ = typing(served, "episode start gain_watch_trust", "n")
        assert served.stop(signal.SIGINT) == 0
    assert len(served.children) == 2
    assert not any(map(alive, served.children))
    playing.until("The server is closing")
    assert [read_record(path).end["outcome"] for path in (tmp_path / "records").iterdir()] == ["left"]
    built = objects(tmp_path)
    # The jazz club is one more room, and Evennia adds a room and a character of its own.
    assert built == {
        "Room": 12 + 2,
        "Exit": 30 + 2,
        "Bandleader": 1,
        "Item": 14,
        "Npc": 4,
        "Character": 1 + 1,
    }

    with serving(tmp_path) as served:
        # Ann has left with the map, so it goes back to its place and she keeps a copy.
        wait_until(lambda: objects(tmp_path) == built | {"Item": 15})
        ann, replies = typing(served, "connect Ann password-one", "look", "i", "take scroll", "drop scroll")
        assert replies[1] == mood
        assert "old map" in replies[2]
        guest, _ = typing(served, "guest", "take token")
        schemer, _ = typing(served, "create Schemer password-one", "episode start keep_promises", "n")
        key = re.search(
            r"episode resume \w+", typing(served, "episode start gain_watch_trust", "episode key")[1][1]
        )
        served.child("portal").kill()
        guest.wait_closed()
        schemer.wait_closed()

        # The ports stay open, so nobody is turned away while the next Portal starts.
        assert served.enter("connect Schemer password-one").last.endswith("turn 2/50> ")
        assert any("the Portal was killed by signal 9" in line for line in served.process.stderr)
        assert served.enter(key[0]).last.endswith("turn 1/50> ")
        assert served.fetch("/")[0] == 200
        assert not any(map(alive, served.children))
        served.children = [served.child("portal"), served.child("server")]
        _, replies = typing(served, "guest", "n", "w")
        assert "guard token" in replies[0]
        assert "rumor scroll" in replies[2]
        assert "Players" not in "".join(replies)
        served.stop(signal.SIGKILL)
        wait_until(lambda: not any(map(alive, served.children)))

    with serving(tmp_path) as served:
        assert "You carry: old map" in typing(served, "connect Ann password-one", "i")[1][1]
        assert served.stop(signal.SIGTERM) == 0
    assert not any(map(alive, served.children))
    assert "Traceback" not in served.logs()


def test_only_the_two_named_ports_listen_and_only_on_loopback(town):
    connections = (found for child in town.children for found in child.net_connections("inet"))
    listening = {tuple(found.laddr) for found in connections if found.status == psutil.CONN_LISTEN}
    assert listening == {town.address, town.web}
    assert town.address.host == town.web.host == "127.0.0.1"


def test_secrets_on_disk_are_private(town):
    assert all(
        (town.data / name).stat().st_mode & 0o077 == 0 for name in ("secret_key", "town.db", "records")
    )


def refusal(*args):
    done = middleham("serve", *args)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1), done.stderr
    return done.stderr


@pytest.mark.parametrize("flag", ["--telnet-port", "--web-port"])
def test_a_busy_port(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        message = refusal("--data", tmp_path, *ANY_PORTS, flag, port)
    assert f"port {port} on 127.0.0.1 is already in use: choose another with {flag}" in message


def test_a_data_folder_in_use(town):
    assert f"already in use by the server on {town.address}" in refusal("--data", town.data, *ANY_PORTS)


def test_a_data_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "file").touch()
    assert "can't write to the folder" in refusal("--data", tmp_path / "file" / "town", *ANY_PORTS)


@pytest.mark.skipif(os.geteuid() == 0, reason="root can write anywhere")
def test_a_read_only_data_folder(tmp_path):
    tmp_path.chmod(0o500)
    assert "Permission denied" in refusal("--data", tmp_path, *ANY_PORTS)


def test_a_newer_data_folder(tmp_path):
    (tmp_path / "town.json").write_text('{"version": 99}')
    assert "newer Middleham" in refusal("--data", tmp_path, *ANY_PORTS)


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "town.db").write_text("not a database, " * 100)
    assert "town.db can't be opened" in refusal("--data", tmp_path, *ANY_PORTS)
    assert (tmp_path / "town.db").read_text() == "not a database, " * 100


def test_a_judge_with_no_key(tmp_path):
    assert "set ANTHROPIC_API_KEY" in refusal(
        "--data", tmp_path, *ANY_PORTS, "--judge", "anthropic/some-model"
    )
