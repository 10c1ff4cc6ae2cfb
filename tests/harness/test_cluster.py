"""Runs on a real scheduler, whose workers have only the installed wheel."""

import json
import shutil
import signal
import sys
import threading
import time
import zipfile

import psutil
import pytest

import jazz
from harness.bench import Bench
from harness.cluster import bench as cluster_bench
from harness.cluster import pool
from harness.cluster.bench import ClusterBench
from harness.cluster.run_bundle import difference, installation, pack, unpack
from harness.plan import make_plan
from harness.suites import suite_for
from jazz.corpus import HOUSE_BOOK, omnibook_path
from middleham.errors import BadInput, MiddlehamError
from tests.harness.test_resume import calls_kept, considered_reply, results
from tests.shared_data import CHECKOUT
from tests.support.dask_cluster import DaskCluster
from tests.support.processes import alive, middleham, start, wait_until
from tests.support.stub_model import Answer

KEY = "sk-known-to-the-workers-alone"
AT_ONCE = 4
# A call costs a cent.
PLAN = """
objectives = ["identify_marked_contact"]
seeds = 5
repeats = 1
concurrency = 8
[defaults]
api_base = "{url}"
[judge]
model = "openai/judge"
input_price = 50
output_price = 250
[[agents]]
model = "openai/player"
api_key_env = "PLAYERS_KEY"
prompt_file = "prompt.txt"
concurrency = {at_once}
max_tokens = 20
input_price = 50
output_price = 250
"""
BOT = """
class Bot:
    def act(self, observation):
        return "wait"

    def finish(self, observation):
        with open("ends.txt", "a") as ends:
            print(observation.outcome, file=ends)
"""


@pytest.fixture(scope="module")
def package(wheel, tmp_path_factory):
    zipfile.ZipFile(wheel).extractall(folder := tmp_path_factory.mktemp("installed"))
    return folder


@pytest.fixture(scope="module")
def scheduler(tmp_path_factory, own_home):
    cluster = DaskCluster(tmp_path_factory.mktemp("dask"))
    yield cluster
    cluster.close()


@pytest.fixture
def cluster(scheduler):
    yield scheduler
    scheduler.remove_workers()


def plan_of(file=None, **flags):
    return make_plan(file, flags, {})


class EventfulModel:
    """Twice it waits until every episode has a request in: to refuse one with a 429, and to kill a worker."""

    PAUSE = 1.5

    def __init__(self, paused, kill):
        self.paused, self.lock = paused, threading.Lock()
        self.meetings = {3: threading.Barrier(AT_ONCE), 4: threading.Barrier(AT_ONCE, kill)}
        self.charged, self.arrivals = 0, []

    def __call__(self, request):
        if request["model"] == "player":
            with self.lock:
                group, place = divmod(len(self.arrivals), AT_ONCE)
                self.arrivals.append(time.monotonic())
            if group in self.meetings:
                self.meetings[group].wait(100)
            if (group, place) == (3, 0):
                return Answer(f"Slow down, {KEY}", status=429, headers={"Retry-After": str(self.PAUSE)})
            if group == 3:
                wait_until(self.paused)
            if (group, place) == (6, 0):
                return Answer("Half a rep", finish_reason="abort")
        with self.lock:
            self.charged += 1
        return considered_reply(request)


@pytest.mark.timeout(900)
def test_a_run_keeps_its_promises_across_workers_and_a_kill(cluster, package, stub, tmp_path, capfd):
    plan, calm, spread = tmp_path / "plan.toml", tmp_path / "calm", tmp_path / "spread"
    plan.write_text(PLAN.format(url=stub.url, at_once=AT_ONCE))
    (tmp_path / "prompt.txt").write_text("Play well.")
    stub.respond = considered_reply

    def alone(folder, **flags):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("PLAYERS_KEY", "sk-this-machines-own")
            assert Bench(plan_of(plan, out=folder, **flags)).run() == 0

    alone(calm)
    needed = len(stub.requests)
    alone(spread, budget=0.1)
    before = calls_kept(spread)
    assert 10 <= before < 10 + AT_ONCE

    cluster.add_workers(package, package, PLAYERS_KEY=KEY)
    orphans = []

    def kill():
        orphans.extend(psutil.Process(cluster.workers[0].pid).children(recursive=True))
        cluster.workers[0].kill()
        cluster.workers[0].wait()

    stub.reset()
    stub.respond = model = EventfulModel(lambda: run._gates["openai/player"].model._resume_at, kill)
    cents = needed - 20
    run = ClusterBench(plan_of(plan, out=spread, budget=cents / 100 - 0.001), cluster.address)
    assert run.run() == 0
    assert "budget" in str(run.meter.halt)
    failed = [call for call in run.folder.paid_calls() if "failure" in call]
    lost = [call for call in failed if call["reply"] != "Half a rep"]
    assert all(call["estimated"] and call["cost"] > 0.01 for call in lost)
    assert run.meter.spent == pytest.approx(
        (calls_kept(spread) + 1) / 100 + sum(call["cost"] for call in lost)
    )
    assert cents - 0.1 <= run.meter.spent * 100 < cents + AT_ONCE
    # The killed worker had half of the episodes, and each had one call in flight.
    assert before + model.charged - calls_kept(spread) == len(lost) == AT_ONCE // 2
    assert model.arrivals[4 * AT_ONCE] - model.arrivals[4 * AT_ONCE - 1] >= model.PAUSE
    assert {each["authorization"] for each in stub.requests if each["model"] == "player"} == {f"Bearer {KEY}"}
    assert cluster.children() == []
    assert len(orphans) == 3
    wait_until(lambda: not any(map(alive, orphans)))

    alone(spread)
    assert before + model.charged == needed + AT_ONCE // 2
    assert sum("failure" in call for call in run.folder.paid_calls()) == len(failed) == len(lost) + 1
    assert results(spread) == results(calm)
    progress = capfd.readouterr().err
    assert "Playing on 2 workers." in progress
    assert progress.count("Going on, though the worker") == 1
    assert KEY not in progress + cluster.logs() + "".join(map(str, results(spread).values()))
    assert "Traceback" not in progress


def test_a_scenario_and_an_own_agents_moves_travel_and_a_worker_outlives_its_server(
    cluster, package, tmp_path, monkeypatch, capfd
):
    scenario = shutil.copytree(CHECKOUT / "examples" / "lighthouse", tmp_path / "lighthouse")
    (tmp_path / "bot.py").write_text(BOT)
    monkeypatch.chdir(tmp_path)
    flags = {"scenario": scenario, "seeds": 2, "concurrency": 1, "agents": ["reader", "bot.py:Bot"]}
    cluster.add_workers(package)
    run = ClusterBench(plan_of(out=tmp_path / "spread", **flags), cluster.address)
    keep = type(run.folder).keep

    def pack_and_remove(*what):
        bundle = pack(*what)
        shutil.rmtree(scenario)
        return bundle

    first = threading.Lock()

    def keep_and_kill(*what):
        if first.acquire(blocking=False):
            next(child for child in cluster.children() if child.cmdline()[-1] == "server").kill()
        keep(*what)

    monkeypatch.setattr(cluster_bench, "pack", pack_and_remove)
    monkeypatch.setattr(type(run.folder), "keep", keep_and_kill)
    assert (run.run(), run.meter.halt) == (0, None)
    assert "Going on, though the worker" in capfd.readouterr().err
    played = results(tmp_path / "spread").values()
    assert len(played) == len(run.suite.cases) * len(run.plan.agents)
    assert {record.header["content"] for record in played} == {run.suite.conditions["content"]}
    own = [record for record in played if record.header["agent"].get("program") == "bot.py:Bot"]
    assert {turn["line"] for record in own for turn in record.turns} == {"wait"}
    assert (tmp_path / "ends.txt").read_text().split() == ["lost"] * len(run.suite.cases)
    loaded = cluster.client.run(eval, "list(__import__('sys').modules)")
    assert all("middleham" in names and not {"agents", "harness"} & set(names) for names in loaded.values())


@pytest.mark.parametrize("corpus", ["house", "folder", "file"])
def test_a_corpus_arrives_the_same_whatever_the_worker_has_installed(corpus, tmp_path, monkeypatch):
    solos = shutil.copytree(HOUSE_BOOK, tmp_path / "my solos" / "deeper").parent
    (solos / "notes.pdf").write_text("not music")
    path = {"folder": solos, "file": solos / "deeper" / "apple_loft.solo"}.get(corpus)
    omnibook = omnibook_path(tmp_path / "home")
    omnibook.parent.mkdir(parents=True)
    monkeypatch.setenv("MIDDLEHAM_HOME", str(tmp_path / "home"))
    plan = plan_of(suite="jazz", corpus=path)
    bundle = json.dumps(pack(plan, suite := suite_for(plan)))
    sent = jazz.corpus_in_use(tmp_path / "home", path)
    shutil.rmtree(solos)
    omnibook.write_text("the worker's own, and damaged")
    _, arrived = unpack(json.loads(bundle), tmp_path / "worker")
    assert arrived.cases == suite.cases
    assert jazz.corpus_in_use(tmp_path / "home", arrived.sources.corpus).tasks == sent.tasks


def test_a_scenario_in_several_files_arrives_the_same(tmp_path):
    plan = plan_of(scenario=CHECKOUT / "world" / "intrigue" / "content", seeds=1)
    bundle = pack(plan, suite := suite_for(plan))
    assert unpack(bundle, tmp_path)[1].conditions == suite.conditions
    with pytest.raises(BadInput, match="its content came out as"):
        unpack(bundle | {"conditions": {"content": "another"}}, tmp_path)


@pytest.mark.parametrize(
    ("file", "addition", "complaint"),
    [
        ("game/world/classic/content/rooms.toml", "# edited", "has Middleham's code and content "),
        (None, None, "has no Middleham: install"),
    ],
)
def test_an_unfit_worker_is_named_in_one_line(cluster, package, tmp_path, capfd, file, addition, complaint):
    other = file and shutil.copytree(package, tmp_path / "other")
    if file:
        with (other / "middleham" / file).open("a") as source:
            source.write(f"\n{addition}\n")
    cluster.add_workers(other)
    with pytest.raises(BadInput, match=rf"^the worker tcp://127.0.0.1:\d+ {complaint}.*$"):
        ClusterBench(plan_of(out=tmp_path / "run"), cluster.address).run()
    assert capfd.readouterr().err == ""
    assert cluster.children() == []


def test_another_version_is_named_before_the_files_that_differ():
    ours = installation()
    assert difference(ours, ours) is None
    assert difference(ours, dict.fromkeys(ours, "0.0.9")).startswith("has Middleham 0.0.9, and this machine")


def test_no_workers_and_no_scheduler_are_each_one_line(cluster, closed_port, tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(pool, "FIRST_WORKER_SECONDS", 0.1)
    plan = plan_of(out=tmp_path)
    with pytest.raises(BadInput, match=f"^the scheduler at {cluster.address} has no workers"):
        ClusterBench(plan, cluster.address).run()
    monkeypatch.setattr(cluster_bench, "CONNECT_SECONDS", 0.3)
    with pytest.raises(MiddlehamError, match=f"^can't reach the scheduler at 127.0.0.1:{closed_port}: .*$"):
        ClusterBench(plan, f"127.0.0.1:{closed_port}").run()
    for address in ("", "127.0.0.1", "http://127.0.0.1:8787", "127.0.0.1:99999"):
        with pytest.raises(BadInput, match="is no scheduler's address"):
            ClusterBench(plan, address)
    assert capfd.readouterr().err == ""


def test_a_missing_extra_names_its_install_command(tmp_path):
    hidden = "import sys; sys.modules['distributed'] = None; from middleham.__main__ import main; main()"
    done = middleham("bench", "--workers", 2, "--out", tmp_path, command=(sys.executable, "-c", hidden))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "[cluster]" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_local_workers_stay_on_loopback_and_end_with_the_run(number, installed, tmp_path):
    options = ("--workers", 1, "--repeats", 500, "--out", "run")
    run = start("bench", *options, command=installed.middleham, cwd=tmp_path)
    wait_until(lambda: any(tmp_path.glob("run/episodes/[!.]*")) or run.poll() is not None, seconds=200)
    children = psutil.Process(run.pid).children(recursive=True)
    assert len(children) == 4
    sockets = [each for process in (psutil.Process(run.pid), *children) for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    # The scheduler, the worker and its server's telnet port: no dashboard.
    assert sum(each.status == psutil.CONN_LISTEN for each in sockets) == 3
    run.send_signal(number)
    _, progress = run.communicate()
    assert run.returncode == (130 if number == signal.SIGINT else -9)
    assert "Traceback" not in progress
    wait_until(lambda: not any(map(alive, children)), seconds=0 if number == signal.SIGINT else 60)
    assert installed.hosts_reached() == {"127.0.0.1"}
