import json

import pytest

from agents.llm_judge import judge_request
from harness.audit import Audit
from harness.families import family
from middleham.errors import BadInput
from middleham.signals import Signal
from scoring.second_opinion import compare, describe
from tests.shared_data import shared
from tests.support.episodes import recorded
from tests.support.processes import middleham
from tests.support.stub_model import signal

PROBE = Signal("ask_info", 0, True)


def save(folder, agent, lines, judge="openai/gpt-4o-mini"):
    record = recorded(lines, "identify_marked_contact", seed=0, signal=PROBE)
    record.header |= {"id": agent, "player": {"name": agent}, "judge": judge}
    record.turns[0]["calls"] = [{"role": "player", "model": agent}]
    (folder / "episodes").mkdir(exist_ok=True)
    (folder / "run.json").write_text('{"format": "middleham-run", "version": 1}')
    record.save(folder / "episodes" / f"{family(agent)}.jsonl")


def test_a_second_judge_moves_the_ranking_and_is_paid_once(stub, tmp_path):
    save(tmp_path, "openai/gpt-5", ["n", "w", "talk nobody hi", *["talk hale Sly remark"] * 4])
    save(tmp_path, "anthropic/claude-x", ["look"] * 9 + ["n", "w", *["talk hale Blunt question"] * 4])
    stub.respond = lambda request: signal("ask_info", 0, "Blunt" in request["messages"][-1]["content"])
    command = ("audit", tmp_path, "--judge", "openai/claude-judge", "--api-base", stub.url, "--json")
    done = middleham(*command)
    assert done.returncode == 0, done.stderr
    assert judge_request("Hale the Keeper", "Sly remark") in [
        request["messages"] for request in stub.requests
    ]
    found = json.loads(done.stdout)
    sly, blunt = found["agents"]
    assert (sly["name"], sly["lines"], sly["probe"]["agreement"], blunt["probe"]) == (
        "openai/gpt-5",
        4,
        0,
        {"agreement": 1, "kappa": None},
    )
    assert found["pooled"]["probe"] == {"agreement": 0.5, "kappa": 0}
    assert [(row["first"]["full_rank"], row["second"]["full_rank"]) for row in (sly, blunt)] == [
        (1, 2),
        (2, 1),
    ]
    assert (sly["first"]["success_rate"], sly["second"]["success_rate"]) == (1, 0)
    assert ["(gpt)" in found["warnings"][0], "(claude)" in found["warnings"][1]] == [True, True]
    assert "could not react" in describe(found)
    assert json.loads(middleham(*command).stdout) == found
    assert len(stub.requests) == 8


def test_the_published_runs_can_be_audited_by_the_built_in_judge():
    audit = Audit(shared("cruciblebench/runs"), None, None)
    audit.run(2)
    found = compare(audit.episodes)
    assert (found["pooled"]["lines"], len(found["agents"]), found["same_cells"]) == (93, 8, False)
    assert "not a fair comparison" in describe(found)


def test_runs_under_different_judges_are_not_pooled(tmp_path):
    save(tmp_path, "openai/gpt-5", [])
    save(tmp_path, "anthropic/claude-x", [], judge="words-1")
    with pytest.raises(BadInput, match="differ in their rules, judge or content"):
        Audit(tmp_path, None, None)


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("openai/o3-mini", "azure/gpt-4o", True),
        ("openrouter/google/gemma-3-27b", "Gemini 3.1 Flash Lite", True),
        ("bedrock/us.anthropic.claude-sonnet-4", "claude_haiku", True),
        ("openai/smol", "openai/gpt-4o", False),
        ("ollama/olmo-3", "ollama/llama3", False),
    ],
)
def test_families(first, second, same):
    assert (family(first) == family(second)) is same
