"""middleham-client in environments of its own, playing on `middleham serve-training`."""

import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import venv
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from types import SimpleNamespace

import pytest

from harness.call_checks import check_calls
from middleham import BadInput, ChatEnv, Client, Disconnected, RemoteServer
from middleham.records import read_record
from middleham.remote_server import KEY_VARIABLE
from middleham.wire import Address
from scoring.recorded_chat import requests_of
from scoring.replay import replay
from server.tls import write_shared_key
from tests.shared_data import CHECKOUT
from tests.support import chatty_model
from tests.support.processes import middleham, start
from tests.support.stub_model import Answer

VERIFIERS = Path(os.environ.get("MIDDLEHAM_VERIFIERS_VENV", CHECKOUT / ".venv-verifiers"))


@pytest.fixture(scope="module")
def client_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("client-wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=CHECKOUT / "client", check=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def training(tmp_path_factory, own_home):
    key = tmp_path_factory.mktemp("training") / "key.pem"
    with start("serve-training", "--port", 0, "--key", key) as process:
        try:
            ready = process.stdout.readline()
            assert "ready" in ready, process.stderr.read()
            environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
            environment[KEY_VARIABLE] = str(key)
            yield SimpleNamespace(address=ready.split()[-1], key=key, environment=environment)
        finally:
            process.terminate()


def with_the_client(folder, client_wheel):
    """A new environment's Python and its site-packages."""
    venv.create(folder, symlinks=True)
    packages = next(folder.glob("lib/python*/site-packages"))
    zipfile.ZipFile(client_wheel).extractall(packages)
    return folder / "bin" / "python", packages


def test_the_client_alone_plays_and_forks_on_a_server_elsewhere(client_wheel, training, tmp_path):
    python, packages = with_the_client(tmp_path / "venv", client_wheel)
    metadata = next(packages.glob("*.dist-info/METADATA")).read_text().splitlines()
    needs = [
        line.split()[1].partition(">")[0] for line in metadata if "Requires-Dist" in line and ";" not in line
    ]
    assert needs == ["msgspec", "platformdirs", "webencodings"]
    for name in needs:
        (packages / name).symlink_to(distribution(name).locate_file(name))

    def run(*args):
        return middleham(*args, command=[python], cwd=tmp_path, env=training.environment)

    example = (CHECKOUT / "examples" / "group_rollouts.py").read_text()
    done = run("-c", example.replace('"market",', f'"market", server="{training.address}",'))
    assert done.stdout.count("reward") == 8, done.stderr
    records = list(map(read_record, (tmp_path / "records").iterdir()))
    assert [record.header["forked"]["turn"] for record in records] == [12] * 8
    assert len({json.dumps(record.end) for record in records}) > 1

    assert run("-c", "from middleham import *; import middleham.trl").returncode == 0
    assert "has no server of its own" in run("-c", example).stderr
    assert "needs all of Middleham" in run("-m", "middleham").stderr
    assert "'pettingzoo>=1.28'" in run("-c", "import middleham.pettingzoo").stderr


def test_the_two_distributions_share_no_file_and_the_full_one_is_imported(client_wheel, wheel, tmp_path):
    assert not set(zipfile.ZipFile(client_wheel).namelist()) & set(zipfile.ZipFile(wheel).namelist())
    python, packages = with_the_client(tmp_path, client_wheel)
    zipfile.ZipFile(wheel).extractall(packages)
    done = middleham(
        "-I", "-c", "import middleham; print(middleham.__file__)", command=[python], cwd=tmp_path
    )
    assert Path(done.stdout.strip()) == packages / "middleham" / "__init__.py"


def test_only_a_holder_of_the_key_gets_in(training, private, tmp_path, monkeypatch):
    assert training.key.stat().st_mode & 0o777 == 0o600
    # As a copy may arrive from Windows.
    (copy := tmp_path / "copy.pem").write_bytes(training.key.read_bytes().replace(b"\n", b"\r\n"))
    with Client(RemoteServer(training.address, copy), records=False) as owner:
        assert owner.reset(seed=1).text.startswith("An episode begins")

    write_shared_key(other := tmp_path / "other.pem")
    for address, key, cause in (
        (training.address, other, "another key"),
        (private.address, copy, "no server for"),
    ):
        with pytest.raises(Disconnected, match=cause):
            ChatEnv(server=RemoteServer(address, key)).reset()
    for certificate in (None, other):
        stranger = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        stranger.check_hostname, stranger.verify_mode = False, ssl.CERT_NONE
        if certificate:
            stranger.load_cert_chain(certificate)
        link = stranger.wrap_socket(socket.create_connection(Address.parse(training.address)))
        with link, pytest.raises((ssl.SSLError, ConnectionError)):
            link.recv(1)

    monkeypatch.delenv(KEY_VARIABLE, raising=False)
    with pytest.raises(BadInput, match=f"set {KEY_VARIABLE}"):
        ChatEnv(server=training.address)
    copy.write_text(training.key.read_text()[:-100])
    with pytest.raises(BadInput, match="copy it again"):
        RemoteServer(training.address, copy)


# verifiers takes ten seconds to import, so its commands share one start.
EACH_COMMAND = """
import json, os, runpy, sys, verifiers.v1
for command in json.loads(sys.argv[1]):
    if not os.fork():
        sys.argv = command
        runpy.run_path(command[0], run_name="__main__")
    print("exit status", os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_verifiers_validates_it_and_evaluates_a_stub_model(client_wheel, training, stub, tmp_path):
    """It has its own pins, and the client's wheel. Of the two cases, Finn's provider fails."""
    if not VERIFIERS.exists() and os.environ.get("CI") != "true":
        pytest.skip("needs verifiers in .venv-verifiers: see docs/architecture.md")
    zipfile.ZipFile(client_wheel).extractall(tmp_path)
    shutil.copy(CHECKOUT / "examples" / "verifiers_eval.toml", tmp_path)
    fails = Answer("out of order", status=400)
    stub.respond = lambda request: fails if "You are Finn" in str(request) else chatty_model.respond(request)
    commands = [
        f"vf-validate middleham-verifiers --taskset.server {training.address} --runtime.type subprocess -n 2",
        f"vf-eval @ verifiers_eval.toml --env.taskset.server {training.address} "
        f"--env.taskset.mode tools -r 1 --model stub --client.base-url {stub.url} "
        "--client.api-key-var STUB_KEY",
    ]
    words = [[str(VERIFIERS / "bin" / name), *args, "--no-rich"] for name, *args in map(str.split, commands)]
    own = {"PYTHONPATH": str(tmp_path / "middleham_client"), "HOME": str(tmp_path), "STUB_KEY": "none"}
    python, environment = [VERIFIERS / "bin" / "python"], training.environment | own
    done = middleham("-c", EACH_COMMAND, json.dumps(words), command=python, cwd=tmp_path, env=environment)
    assert re.findall(r"exit status (\d+)", done.stdout)[:1] == ["0"], done.stderr

    summary = json.loads(next(tmp_path.glob("outputs/*validate*/summary.json")).read_text())
    assert [summary["checks"][check]["valid"] for check in ("gold", "noop")] == [2, 2]
    episodes = [json.loads(line) for line in next(tmp_path.rglob("traces.jsonl")).read_text().splitlines()]
    failed, played = sorted(episodes, key=lambda episode: episode["ok"])
    assert (failed["ok"], played["ok"]) == (False, True), done.stderr
    assert "out of order" in json.dumps(failed["traces"][0]["errors"])
    assert not any(failed["traces"][0]["rewards"].values())

    (record,) = map(read_record, (tmp_path / "records").iterdir())
    (seat,) = (seat for seat, head in record.header["seats"].items() if "agent" in head)
    (trace,) = played["traces"]
    assert trace["rewards"]["game"]["score"] == record.end_of(seat)["scores"]["honest_score"]
    sent = [(one["messages"], one["tools"]) for one in stub.requests if "You are Finn" not in str(one)]
    assert sent == [(one.messages, one.tools) for one in requests_of(record, seat)]
    assert replay(record, check_calls).difference is None
