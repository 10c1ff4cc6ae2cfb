import zipfile

import pytest

from middleham.errors import BadInput
from server.data_folder import DataFolder
from server.launcher.backups import stage_restore
from tests.support.processes import middleham, serving, wait_until
from tests.support.web_socket import WebSocketClient


def back_up_and_restore_while_running(served, backup):
    ann = served.enter("create Ann password-one", "take map", "n")
    bea = served.enter("create Bea password-two", "episode start keep_promises", "n")
    page = WebSocketClient(served.web)
    page.hello()
    token = page.type("guest")["state"]["token"]
    done = middleham("backup", backup, "--data", served.data)
    assert (done.returncode, done.stdout) == (0, f"{backup}\n"), done.stderr
    assert backup.stat().st_mode & 0o077 == 0
    ann.type("drop map")
    bea.type("episode leave")
    late = served.enter("create Late password-three")

    done = middleham("restore", backup, "--data", served.data)
    assert done.returncode == 0, done.stderr
    for client in (ann, bea, late):
        client.until("restored from a backup")
    wait_until(lambda: page.reply("update")["state"]["place"] == "greeting")
    assert page.hello(token)["state"]["error"] == "unknown_token"
    page.close()
    assert "Main Square" in ann.type("connect Ann password-one")
    assert "You carry: old map" in ann.type("i")
    assert bea.type("connect Bea password-two").endswith("turn 2/50> ")
    assert "don't match" in late.type("connect Late password-three")
    assert len(list((served.data / "backups").glob("before-restore-*.zip"))) == 1


def changed(backup, copy, changes):
    with zipfile.ZipFile(backup) as good, zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in ({name: good.read(name) for name in good.namelist()} | changes).items():
            archive.writestr(name, data)
    return copy


@pytest.fixture(scope="module")
def backup(tmp_path_factory, town):
    path = tmp_path_factory.mktemp("backups") / "town.zip"
    assert middleham("backup", path, "--data", town.data).returncode == 0
    return path


def test_a_running_town_goes_back_to_its_backup_and_the_restore_can_be_undone(tmp_path):
    with serving(tmp_path / "town") as served:
        back_up_and_restore_while_running(served, tmp_path / "town.zip")
    assert "Traceback" not in served.logs()
    [before] = (served.data / "backups").iterdir()
    assert middleham("restore", before, "--data", tmp_path / "moved").returncode == 0
    with serving(tmp_path / "moved") as served:
        assert "old map" in served.enter("connect Late password-three", "n").last


def test_a_backup_overwrites_nothing_and_needs_a_town(backup, town, tmp_path):
    assert "already exists" in middleham("backup", backup, "--data", town.data).stderr
    assert "there is no town" in middleham("backup", "--data", tmp_path).stderr


@pytest.mark.parametrize("fault", ["cut off", "a stray path", "newer"])
def test_a_bad_backup_changes_nothing(backup, tmp_path, fault):
    bad = tmp_path / "bad.zip"
    if fault == "cut off":
        bad.write_bytes(backup.read_bytes()[:-100])
    else:
        changes = {"newer": {"town.json": '{"version": 99}'}, "a stray path": {"records/../stray": "x"}}[
            fault
        ]
        changed(backup, bad, changes)
    done = middleham("restore", bad, "--data", tmp_path / "town")
    assert (done.returncode, str(bad) in done.stderr) == (2, True)
    assert list((tmp_path / "town").iterdir()) == []


@pytest.mark.parametrize(
    ("members", "limit"),
    [
        ({"records/big.jsonl": 11_000_000}, "records_megabytes = 10"),
        ({f"records/{number}.jsonl": 0 for number in range(3000)}, "records_megabytes = 10"),
        ({"town.db": 21_000_000}, "database_megabytes = 20"),
        ({"unfinished/big.json": 5_000_000}, "episodes = 500"),
        ({f"unfinished/{number}.json": 0 for number in range(501)}, "episodes = 500"),
        *(({name: 2_000_000}, "limit of 1 MB") for name in ("admins.json", "town.json", "backup.json")),
    ],
)
def test_a_backup_past_a_limit_is_refused_before_it_is_unpacked(backup, tmp_path, members, limit):
    settings = tmp_path / "town" / "settings.toml"
    settings.parent.mkdir()
    settings.write_text("[limits]\nrecords_megabytes = 10\ndatabase_megabytes = 20\nepisodes = 500\n")
    big = changed(backup, tmp_path / "big.zip", {name: b" " * size for name, size in members.items()})
    with pytest.raises(BadInput, match=limit):
        stage_restore(DataFolder(settings.parent), big)
    assert list(settings.parent.iterdir()) == [settings]


def test_a_running_town_refuses_a_backup_past_its_limits_and_plays_on(backup, town, join, tmp_path):
    player = join("guest")
    big = changed(backup, tmp_path / "big.zip", {"unfinished/big.json": b" " * 13_000_000})
    done = middleham("restore", big, "--data", town.data)
    assert (done.returncode, "limit is episodes = 3000" in done.stderr) == (2, True)
    assert "You carry nothing" in player.type("i")
