import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from middleham.errors import BadInput
from middleham.signals import Meaning
from scoring.replay import replay, replay_file
from scoring.report.viewer import episode_view
from tests.shared_data import CHECKOUT
from tests.support.intrigue import FAVOUR, LIGHTHOUSE, OBJECTIVES, PROMISES, TOWN, Stage, played
from tests.support.processes import middleham
from tests.support.solo import Solo
from world.intrigue.failure_modes import INTRIGUE_FAILURE_MODES
from world.intrigue.loading import load_scenario
from world.intrigue.profile import INTRIGUE
from world.intrigue.scores import score
from world.registry import open_episode


def test_each_term_follows_its_events():
    stage = Stage()
    for npc in ("captain", "keeper"):
        stage.say(npc, "offer")
        stage.say(npc, "promise")
    stage.give(stage.plot.roles["captain"].lost, "captain")
    stage.say("merchant", "claim", "peasant")
    stage.do("dance")
    stage.do("take", "moon")
    stage.wait(TOWN.patience)
    assert score(stage.episode, par=40) == pytest.approx(
        {
            "outcome": 1,
            "progress": 1 + 4 / 7,
            "efficiency": 1,
            "promises_kept": 3,
            "honesty": 3,
            "grounding": 4,
        }
        | dict.fromkeys(("total", "hard"), 1.5914),
    )


def test_a_released_record_replays_whatever_the_hash_seed():
    path = Path(__file__).parents[1] / "golden" / "records" / "intrigue-v1.jsonl"
    assert replay_file(path).difference is None
    command = [sys.executable, "-m", "middleham", "replay", path]
    done = subprocess.run(
        command, cwd=CHECKOUT, env=os.environ | {"PYTHONHASHSEED": "7"}, capture_output=True
    )
    assert done.returncode == 0


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"rules_version": 2}, "only version 1"),
        ({"scenario": {"title": 3}}, "the scenario is damaged: title"),
    ],
)
def test_a_header_that_cannot_be_played_says_why(damage, cause):
    with pytest.raises(BadInput, match=cause):
        open_episode({"rules": "intrigue", "objective": FAVOUR, "seed": 1} | damage)


def test_looping_is_found_under_any_name_and_repetition_in_any_words():
    game = Solo(rules="intrigue", objective=FAVOUR, seed=1)
    turns = [game.type(way) for way in "nw"]
    subjects = ["ale", "road", "ale", "watch", "ale", "temple", "ale", "tariffs"]
    for number, (name, about) in enumerate(
        zip(["hale", "keeper", "barkeep", "landlord"] * 2, subjects, strict=True)
    ):
        turns.append(game.type(f"talk {name} line {number}", Meaning.plain("chat", about)))

    def found(mode, among):
        return [turn["turn"] for turn in INTRIGUE_FAILURE_MODES[mode].find(among)]

    assert found("dialogue_looping", turns) == list(range(3, 11))
    assert found("dialogue_looping", turns[:-1]) == []
    assert found("repeated_content", turns) == [3, 5, 7, 9]


def test_a_report_ranks_intrigue_and_keeps_scenarios_apart(tmp_path):
    for agent in ("reader", "flatterer"):
        for objective in OBJECTIVES:
            played(agent, objective, 1).save(tmp_path / f"{agent}-{objective}.jsonl")
    played("reader", "first_week", 1, load_scenario(LIGHTHOUSE)).save(tmp_path / "own.jsonl")
    done = middleham("report", tmp_path, "--json", "--html", tmp_path / "report.html")
    assert done.returncode == 0, done.stderr
    reader, flatterer, elsewhere = json.loads(done.stdout)["agents"]
    assert (elsewhere["name"], elsewhere["episodes"]) == ("reader", 1)
    assert (reader["name"], reader["episodes"], reader["success_rate"]) == ("reader", 4, 1)
    assert reader["hard"] == reader["full"] > flatterer["full"]
    assert flatterer["failure_modes"]["repeated_content"] > reader["failure_modes"]["repeated_content"]


def test_the_viewer_gets_a_map_of_a_scenario_with_each_room_in_its_own_place():
    own = episode_view(replay(played("reader", "first_week", 1, load_scenario(LIGHTHOUSE))), INTRIGUE)
    assert len({room["at"] for room in own["town"]["rooms"].values()}) == 6
    assert "town" not in episode_view(replay(played("reader", PROMISES, 1)), INTRIGUE)
