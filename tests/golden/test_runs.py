"""Models are asked what they always were, and a released run goes on without paying twice."""

import json
import shutil
from dataclasses import asdict

import pytest

from middleham import Client
from tests.golden import runs
from tests.golden.stored import STUB_URL, assert_same, load, unpack
from tests.support.stub_model import Answer

SUITES = ("classic", "intrigue", "jazz")


def answer_as_released(stub, calls):
    """A request that the release never made is refused."""
    replies = {json.dumps(call["request"]["messages"]): call["reply"] for call in calls}
    refusal = Answer("not a released request", status=400)
    stub.respond = lambda request: replies.get(json.dumps(request["messages"]), refusal)


def assert_asked(stub, calls):
    assert_same([call["request"] for call in calls], [*map(runs.request_body, stub.requests)], "requests")


@pytest.mark.parametrize("suite", SUITES)
def test_a_half_paid_run_asks_only_for_the_rest(suite, stub, tmp_path):
    released = load("runs")[suite]
    answer_as_released(stub, released["unpaid"])
    done = runs.bench(runs.moved(unpack(f"run-{suite}", tmp_path), STUB_URL, stub.url))
    assert stub.requests, done.stderr
    assert_asked(stub, released["unpaid"])
    assert done.returncode == 0, done.stderr
    manifest, records = runs.results(tmp_path, stub)
    assert_same(released["records"], records, "records")
    assert_same(released["manifest"], manifest, "run.json", may_grow=True)
    assert not [*tmp_path.glob("run/journal/*")]


@pytest.mark.parametrize("suite", SUITES)
def test_a_released_run_reports_the_same_figures(suite, tmp_path):
    folder = unpack(f"run-{suite}", tmp_path)
    # The release's report overlooked the episodes in mid-play, and what they had cost.
    with_journals = runs.report(folder)
    shutil.rmtree(folder / "run" / "journal")
    report = runs.report(folder)
    assert (with_journals["agents"][0]["cost"] > report["agents"][0]["cost"]) == (suite != "jazz")
    if suite == "jazz":
        # The release did not say that 2 of this model's 3 answers were unusable.
        assert "67% of the replies of openai/player were unusable" in report["sections"][0]["warnings"].pop()
    if suite == "intrigue":
        # Nor did it own up to these.
        assert "not the strongest" in report["sections"][0]["caveats"].pop()
        assert "known hole" in report["sections"][0]["caveats"].pop()
    assert_same(load("runs")[suite]["report"], report, "report", may_grow=True)


def test_one_episode_makes_the_same_requests_and_record(stub, town, tmp_path):
    released = load("agent")
    answer_as_released(stub, released["calls"])
    done = runs.agent(tmp_path / "record.jsonl", stub, town, released["options"])
    assert stub.requests, done.stderr
    assert_asked(stub, released["calls"])
    assert_same(released["record"], runs.record_in(tmp_path / "record.jsonl", stub), "record")


def test_each_suite_has_the_same_cases(private):
    with Client(private, records=False) as client:
        for suite in load("suites"):
            cases = [asdict(case) for case in client.suite(**suite["options"])]
            assert_same(suite["cases"], cases, str(suite["options"]))
