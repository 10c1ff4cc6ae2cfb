import json
import shutil

from middleham.records import read_record
from scoring.replay import replay_file
from tests.support.episodes import typed
from tests.support.intrigue import LIGHTHOUSE, MYSTERY, OBJECTIVES, played
from tests.support.processes import middleham, serving
from tests.support.stub_model import move


def test_the_server_plays_each_objective_as_the_rules_do(town):
    for objective in OBJECTIVES:
        alone = played("reader", objective, 5)
        lines = [turn["line"] for turn in alone.turns]
        record = typed(town.address, f"episode start {objective} rules=intrigue seed=5", lines)
        assert (record.turns, record.end) == (alone.turns, alone.end)
        assert record.header["practice"]


def test_journal_and_help_are_free_under_intrigue_and_classic_is_as_it_was(join):
    client = join("guest", "episode start keep_promises")
    assert "You owe Hale" in client.type("journal")
    assert "accuse NAME with ITEM" in client.type("help")
    assert client.type("help intrigue").endswith("turn 1/50> ")
    client.type("n")
    client.type("n")
    assert "I have your word" in client.type("I promise")
    assert client.type("i").endswith("turn 4/50> ")
    client.type("episode leave")
    client.type("episode start gain_watch_trust")
    assert "accuse" not in client.type("help")
    assert client.type("journal").endswith("turn 2/50> ")


def test_a_model_judge_on_the_server_is_asked_for_meaning(join, judged_town, stub):
    stub.answer_with(json.dumps({"intent": "neutral", "sentiment": 0, "probe": False, "act": "offer"}))
    client = join("guest", "episode start gain_watch_trust rules=intrigue", "n", "n", to=judged_town)
    assert "I have lost the" in client.type("say Gorgonzola.")
    assert "- old_map (item): old map" in stub.requests[0]["messages"][0]["content"]


def test_people_can_play_a_scenario(join, tmp_path):
    with serving(tmp_path, "--scenario", LIGHTHOUSE) as served:
        client = join("guest", "episode", to=served)
        assert "earn_the_post" in client.last
        assert MYSTERY + " rules=intrigue" not in client.last
        assert "Jetty" in client.type("episode start earn_the_post")
        client.type("n")
        client.type("u")
        assert "Wipe your feet" in client.type("talk asa Good morning")
        client.quit()


def test_a_model_and_its_judge_play_a_scenario_whose_record_outlives_it(stub, tmp_path):
    scenario, path = shutil.copytree(LIGHTHOUSE, tmp_path / "own"), tmp_path / "episode.jsonl"
    moves = iter([move("go", "Zoë"), move("go", "Zoë"), move("talk", "Zoë", message="Hm.")])
    meaning = json.dumps({"intent": "rude", "sentiment": -2, "probe": False, "act": "chat", "about": "sea"})
    stub.respond = lambda request: meaning if request["model"] == "judge" else next(moves, move("wait"))
    models = ("--agent", "openai/player", "--judge", "openai/judge", "--api-base", stub.url)
    done = middleham("agent", *models, "--scenario", scenario, "--seed", 1, "--out", path)
    assert done.returncode == 0, done.stderr
    record = read_record(path)
    assert record.turns[2]["signal"]["about"] == "sea"
    last_request = stub.requests[-1]["messages"][1]["content"]
    assert record.header["opening"] in last_request
    assert all(turn["text"] in last_request for turn in record.turns[:-1])
    shutil.rmtree(scenario)
    assert replay_file(path).difference is None
