"""A jazz run that the release began goes on with the release's reading of MusicXML."""

import json
import re

import pytest

from harness.bench import Bench
from harness.cluster import run_bundle
from harness.plan import make_plan
from middleham.errors import BadInput
from scoring.replay import replay_file
from scoring.report.publish import build_report
from tests.golden import runs
from tests.golden.stored import FOLDER, STUB_URL, assert_same, load, unpack
from tests.golden.test_runs import answer_as_released, assert_asked


@pytest.fixture
def run(stub, tmp_path, monkeypatch):
    runs.moved(runs.moved(unpack("run-reading", tmp_path), STUB_URL, stub.url), FOLDER, str(tmp_path))
    monkeypatch.setenv("MIDDLEHAM_HOME", str(tmp_path / "home"))
    return tmp_path / load("reading")["run"]


def bench(folder, **flags):
    return Bench(make_plan(folder / "plan.toml", flags, {}))


def portless(report):
    return json.loads(re.sub(r"http://127.0.0.1:\d+/v1", STUB_URL, json.dumps(report)))


def test_it_is_found_finished_replayed_and_reported(run, stub, tmp_path):
    released = load("reading")
    # The new reading gets to the cache first.
    fresh = bench(tmp_path, out=tmp_path / "fresh").suite
    answer_as_released(stub, released["unpaid"])
    resumed = bench(tmp_path)
    assert (resumed.folder.path, resumed.run()) == (run, 0)
    assert_asked(stub, released["unpaid"])
    assert_same(released["records"], runs.results(tmp_path, stub, run)[1], "records")
    assert [replay_file(path).difference for path in run.glob("episodes/*")] == [None] * 6
    assert_same(
        portless(released["report"]), portless(build_report([run]).to_json()), "report", may_grow=True
    )

    assert "as the release that began it did" in resumed.suite.notices[-1]
    assert (len(fresh.cases), fresh.conditions["reading"]) == (8, 2)
    assert not bench(tmp_path).unfinished()


def test_a_worker_reads_as_the_run_does(run, tmp_path):
    resumed = bench(tmp_path, out=run)
    _, suite = run_bundle.unpack(run_bundle.pack(resumed.plan, resumed.suite), tmp_path / "worker")
    assert (suite.sources.reading, suite.cases) == (1, resumed.suite.cases)
    assert len(resumed.unfinished()) == 4


def test_a_run_of_an_unknown_reading_is_refused(run, tmp_path):
    manifest = json.loads((run / "run.json").read_text())
    (run / "run.json").write_text(json.dumps(manifest | {"reading": 3}))
    with pytest.raises(BadInput, match="reading was 3, and is now 2"):
        bench(tmp_path, out=run)
