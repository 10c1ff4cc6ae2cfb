import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

from tests.shared_data import shared
from tests.support.processes import middleham, serving
from tests.support.telnet_client import TelnetClient


def test_a_fetched_omnibook_is_dealt_in_the_club_and_its_leaderboard_outlasts_a_restart(tmp_path):
    archive = shared("omnibook/omnibook_xml.zip")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=archive.parent)) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        base = f"http://127.0.0.1:{mirror.server_port}"
        missing = middleham("jazz", "fetch", "--data", tmp_path, "--url", f"{base}/gone.zip")
        done = middleham("jazz", "fetch", "--data", tmp_path, "--url", f"{base}/{archive.name}")
        mirror.shutdown()
    assert (missing.returncode, done.returncode) == (1, 0)
    assert "404" in missing.stderr
    assert "NonCommercial" in done.stdout
    assert "50 solos, which give 259 tasks" in done.stdout
    assert "Downloading" in done.stderr
    assert "259 tasks" in middleham("jazz", "fetch", "--data", tmp_path, "--from", archive).stdout

    with serving(tmp_path) as served:
        client = TelnetClient(served.address)
        for line in ("create Dizzy password-one", "n", "w", "d", "horn Bb", *["sit in", "C E G|C|C|C"] * 5):
            reply = client.type(line)
        assert "Parker" in reply
        board = client.type("leaderboard")
        assert "1. Dizzy" in board
    with serving(tmp_path) as served:
        client = TelnetClient(served.address)
        client.type("connect Dizzy password-one")
        assert client.type("leaderboard") == board
        assert "in Bb" in client.type("horn")


def test_a_wrong_file_is_named(tmp_path):
    (tmp_path / "notes.xml").write_text("<html/>")
    for args in (("jazz", "fetch", "--from"), ("serve", "--corpus")):
        done = middleham(*args, tmp_path / "notes.xml", "--data", tmp_path / "data")
        assert done.returncode == 2
        assert "notes.xml" in done.stderr
