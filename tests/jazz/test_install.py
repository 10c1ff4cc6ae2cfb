import socket
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from jazz import InstallError, corpus_in_use, fitting, load_corpus, reading
from jazz.corpus import omnibook_path
from jazz.install import LICENCE, fetch_omnibook, install_omnibook
from tests.jazz.scores import solo, write, zipped


@pytest.fixture(scope="module")
def scores(omnibook_zip):
    with zipfile.ZipFile(omnibook_zip) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name.endswith(".xml")}


@pytest.fixture
def parsed_once(omnibook, scores, monkeypatch):
    """Spares each test the parsing and fitting of scores that the session has already read."""
    known = {scores[tune.name].decode(): tune for tune in omnibook.tunes}
    read = reading.read_musicxml
    monkeypatch.setattr(reading, "read_musicxml", lambda text, title: known.get(text) or read(text, title))
    baselines = {task.id: omnibook.baseline_scores(task) for task in omnibook.tasks}
    monkeypatch.setattr(fitting, "score_baselines", lambda _: baselines)


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    reply = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(reply["status"])
            if reply["length"] is not None:
                self.send_header("Content-Length", str(reply["length"]))
            self.end_headers()
            self.wfile.write(reply["body"])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()

        def address(body, status=200, length=None):
            reply.update(body=body, status=status, length=length)
            return f"http://127.0.0.1:{server.server_port}/omnibook.zip"

        yield address
        server.shutdown()


@pytest.mark.usefixtures("parsed_once")
def test_fetch_reports_progress_and_installs_with_the_licence(tmp_path, serve, omnibook_zip, omnibook):
    data, steps = omnibook_zip.read_bytes(), []
    fetched = fetch_omnibook(tmp_path, serve(data, length=len(data)), lambda *step: steps.append(step))
    assert len(steps) > 1
    assert steps[-1] == (len(data), len(data))
    assert fetched.tasks == corpus_in_use(tmp_path).tasks == omnibook.tasks
    with zipfile.ZipFile(omnibook_path(tmp_path)) as archive:
        assert archive.read("LICENCE.txt").decode() == LICENCE


@pytest.mark.usefixtures("parsed_once")
@pytest.mark.parametrize("source", ["copy.zip", "folder"])
def test_a_repacked_and_renamed_copy_passes(tmp_path, scores, omnibook, source):
    renamed = {f"x/{99 - index}.musicxml": data for index, data in enumerate(scores.values())}
    renamed["x/99.musicxml"] = renamed["x/99.musicxml"].replace(b"  <", b"<")
    write(tmp_path / "folder", renamed)
    write(tmp_path, {"copy.zip": zipped(renamed, zipfile.ZIP_STORED)})
    installed = install_omnibook(tmp_path / "data", tmp_path / source)
    assert (installed.hash, installed.soloist) == (omnibook.hash, "Parker")


@pytest.mark.usefixtures("parsed_once")
def test_a_changed_note_or_a_missing_solo_is_not_parker(tmp_path, scores):
    write(tmp_path, {"data/jazz/omnibook.zip": "an earlier installation"})
    name, data = next(iter(scores.items()))
    folder = write(tmp_path / "copy", scores | {name: data.replace(b"<step>G<", b"<step>A<", 1)})
    with pytest.raises(InstallError, match="its music differs"):
        install_omnibook(tmp_path / "data", folder)
    assert load_corpus(folder).soloist == "the soloist"
    with pytest.raises(InstallError, match=r"(?s)49 usable solos, not 50.*it is empty"):
        install_omnibook(tmp_path / "data", write(folder, {name: ""}))
    assert omnibook_path(tmp_path / "data").read_text() == "an earlier installation"


@pytest.mark.usefixtures("parsed_once")
def test_a_data_folder_that_cannot_be_written(tmp_path, omnibook_zip):
    with pytest.raises(InstallError, match="Could not write"):
        install_omnibook(write(tmp_path, {"jazz": "a file"}), omnibook_zip)


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ({"body": b"", "status": 404}, "the server answered 404"),
        ({"body": b"<html>Sign in</html>"}, "not a zip archive"),
        ({"body": b"PK", "length": 100}, "closed after 2 of 100 bytes"),
        ({"body": b"PK", "length": 10**9}, "larger than the limit"),
        ({"body": zipped({"a.xml": solo(1)})}, "not the published Omnibook"),
        ({"body": zipped({"../a.xml": ""})}, "leads outside"),
    ],
)
def test_a_bad_download_installs_nothing(tmp_path, serve, reply, reason):
    with pytest.raises(InstallError, match=f"(?s){reason}.*--from PATH"):
        fetch_omnibook(tmp_path, serve(**reply))
    assert not omnibook_path(tmp_path).exists()


def test_a_server_that_never_answers(tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(InstallError, match="timed out"):
        fetch_omnibook(tmp_path, f"http://127.0.0.1:{silent.getsockname()[1]}/", timeout=0.1)


def test_a_bad_address_or_path(tmp_path):
    with pytest.raises(InstallError, match="not an http or https address"):
        fetch_omnibook(tmp_path, (tmp_path / "a.zip").as_uri())
    with pytest.raises(InstallError, match="does not exist"):
        install_omnibook(tmp_path, tmp_path / "absent.zip")
