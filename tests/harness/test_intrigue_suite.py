import json
import shutil
from collections import Counter

import pytest

from agents.model_settings import model_settings
from harness.audit import Audit
from harness.estimate import estimate
from middleham.errors import BadInput
from middleham.prompts import INTRIGUE_HISTORY_TURNS
from scoring.replay import replay_file
from scoring.report.publish import build_report
from scoring.second_opinion import compare, describe
from tests.harness.test_bench import A_CENT, bench
from tests.support.intrigue import LIGHTHOUSE, OBJECTIVES, TOWN
from tests.support.stub_model import move
from world.intrigue.loading import load_scenario


def test_the_suite_plays_every_objective_on_each_seed_and_can_be_estimated(stub, tmp_path):
    run = bench(tmp_path, stub, A_CENT, suite="intrigue", agents=["openai/a"], seeds=2, judge="openai/j")
    assert [case.start["objective"] for case in run.suite.cases] == [*OBJECTIVES] * 2
    assert run.suite.conditions["content"] == TOWN.digest
    player, judge = estimate(run)
    assert player.calls == 2 * sum(objective.turns for objective in TOWN.objectives.values())
    assert player.cost > 0 < judge.prompt_tokens
    assert not stub.requests


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"suite": "classic", "scenario": LIGHTHOUSE}, "classic suite has no use for a scenario"),
        ({"suite": "intrigue", "objectives": ["first_week"]}, "no objective 'first_week'"),
        ({"scenario": LIGHTHOUSE / "nowhere"}, "nowhere: can't be read"),
    ],
)
def test_a_plan_that_cannot_be_played_is_refused(tmp_path, flags, cause):
    with pytest.raises(BadInput, match=cause):
        bench(tmp_path, **flags)


def test_a_run_of_a_scenario_is_bound_to_it_and_outlives_its_file(stub, tmp_path):
    own, out = shutil.copytree(LIGHTHOUSE, tmp_path / "own"), tmp_path / "run"
    flags = {"scenario": own, "agents": ["reader", "openai/a"], "seeds": 1, "objectives": ["first_week"]}
    stub.answer_with(move("wait"))
    assert bench(out, stub, **flags).run() == 0
    manifest = json.loads((out / "run.json").read_text())
    assert manifest["content"] == load_scenario(own).digest
    assert manifest["agents"]["openai/a"]["history"] == INTRIGUE_HISTORY_TURNS
    waiting = bench(out, stub, **flags | {"seeds": 3}).unfinished()
    assert list(Counter(episode.agents["player"] for episode in waiting).values()) == [2, 2]

    file = own / "scenario.toml"
    file.write_text(file.read_text(encoding="utf-8").replace("cabbages", "leeks"), encoding="utf-8")
    with pytest.raises(BadInput, match="content was"):
        bench(out, stub, **flags)

    shutil.rmtree(own)
    assert [replay_file(path).difference for path in (out / "episodes").iterdir()] == [None, None]
    wins = {agent["name"]: agent["success_rate"] for agent in build_report([out]).to_json()["agents"]}
    assert wins == {"reader": 1, "openai/a": 0}

    stub.answer_with('{"act": "chat", "about": null, "intent": "neutral", "sentiment": 0, "probe": false}')
    for settings, wins_left in ((None, 1), (model_settings("openai/j", api_base=stub.url), 0)):
        audit = Audit(out, settings, None)
        audit.run(2)
        found = compare(audit.episodes)
        assert found["agents"][0]["second"]["success_rate"] == wins_left
        assert (found["pooled"]["act"]["agreement"] == 1) == bool(wins_left)
        assert "about   kappa" in describe(found)
    assert "copper kettle" in stub.requests[-1]["messages"][0]["content"]
