import os
import shutil
import socket
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from middleham import PrivateServer
from middleham.wire import Address
from tests.shared_data import CHECKOUT
from tests.support.installed import Installed
from tests.support.processes import serving
from tests.support.stub_model import StubModel
from tests.support.telnet_client import TelnetClient

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers(config):
    """No workers for one file, which can't be shared out, or for `-s`, whose output they would swallow."""
    paths = {argument.partition("::")[0] for argument in config.args}
    if config.getoption("capture") == "no" or (len(paths) == 1 and paths.pop().endswith(".py")):
        return 0
    # xdist would count the cores of the whole machine, also where this process may use only some.
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else None


@pytest.fixture(scope="session", autouse=True)
def own_home(tmp_path_factory):
    """No test touches the user's town, spends the user's keys, or goes through a proxy."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MIDDLEHAM_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setenv("NO_PROXY", "127.0.0.1")
        for name in [name for name in os.environ if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL"))]:
            patch.delenv(name)
        yield


@pytest.fixture(scope="session")
def stub_server():
    with StubModel() as server:
        yield server


@pytest.fixture
def stub(stub_server):
    stub_server.reset()
    return stub_server


@pytest.fixture(scope="session")
def town(tmp_path_factory, own_home):
    """A public server with the built-in judge. Tests leave its items where they found them."""
    with serving(tmp_path_factory.mktemp("town")) as served:
        yield served
        assert "Traceback" not in served.logs()


@pytest.fixture(scope="session")
def judged_town(tmp_path_factory, own_home, stub_server):
    """A public server whose judge is the stub."""
    options = ("--judge", "openai/judge", "--api-base", stub_server.url)
    environment = os.environ | {"OPENAI_API_KEY": "sk-the-servers-own-key"}
    with serving(tmp_path_factory.mktemp("judged"), *options, env=environment) as served:
        yield served
        assert "sk-the-servers-own-key" not in served.logs()


@pytest.fixture(scope="session")
def private(own_home):
    with PrivateServer() as server:
        yield server


@pytest.fixture
def run_here(private, stub, tmp_path, monkeypatch):
    """Makes a `Bench` from its flags, which asks the stub and plays on the session's private server."""
    from harness import bench
    from harness.plan import make_plan

    server = SimpleNamespace(telnet=Address.parse(private.address), options=private, check=lambda: None)
    monkeypatch.setattr(bench, "private_server", lambda *sources, **options: nullcontext(server))
    return lambda **flags: bench.Bench(
        make_plan(None, {"out": tmp_path / "run"} | flags, {"api_base": stub.url})
    )


@pytest.fixture(scope="session")
def installed(wheel, tmp_path_factory):
    return Installed(wheel, tmp_path_factory.mktemp("installed"))


@pytest.fixture
def join(town):
    """Connects a client, types its first lines, and makes it quit after the test."""
    clients = []

    def connect(*lines, to=town):
        clients.append(client := TelnetClient(to.address))
        for line in lines:
            client.last = client.type(line)
        return client

    yield connect
    for client in clients:
        if client.socket.fileno() >= 0:
            client.quit()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def closed_port():
    """A port of our own on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=CHECKOUT, check=True
    )
    return next(folder.glob("*.whl"))
