"""Free speech in an inquest: with the built-in judge and a model's, through a server and in `bench`."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.inquest.free_speech import scenes, taken
from harness.call_checks import check_calls
from harness.estimate import estimate
from middleham import BadInput, Client
from middleham.records import SOLO, read_record
from middleham.speech import ACTS, Act, Reading
from scoring.replay import replay, replay_file
from tests.support.processes import middleham
from world.inquest.episode import InquestEpisode

SCENE = next(scenes())
CASE = {"objective": "find_culprit", "rules": "inquest", "seed": SCENE.deal["seed"], "level": 3}
KINDS = ("ask", "press", "ties", "confront", "promise", "search", "shadow", "verdict")


def test_no_line_is_played_as_what_it_did_not_mean_and_most_are_understood():
    outcomes = Counter(one.outcome for one in taken("held_out"))
    assert outcomes["played wrongly"] == 0
    assert [one for one in taken("tuning") if one.outcome == "played wrongly"] == []
    assert outcomes["played as meant"] >= 22
    assert outcomes["not understood, at no cost"] <= 6


acts = st.builds(Act, st.sampled_from(list(ACTS)), st.sampled_from([None, "witness", *KINDS]))
readings = st.builds(
    Reading, st.lists(acts, min_size=1, max_size=3).map(tuple), st.sampled_from(["plain", "likely", "unsure"])
)
words = st.sampled_from(
    [*KINDS, "W", "S", "O", "V", "S's", "him", "you", ",", "?", "by", "the", "anyway", "é"]
)


@settings(max_examples=300)
@given(st.lists(words, min_size=1, max_size=6), st.lists(readings, min_size=1, max_size=3))
def test_whatever_a_judge_says_nothing_that_binds_is_played_unasked(said, found):
    game, line = InquestEpisode(SCENE.deal), SCENE.filled(" ".join(said))
    game.step({SOLO: game.read(SOLO, SCENE.filled("ask W about S"))})
    try:
        meant = game.hearing(SOLO, line) and game.meant(SOLO, line, found)
    except BadInput:
        return
    verbs = [game.read(SOLO, exact).action["verb"] for exact in meant.lines] if meant else []
    assert "verdict" not in verbs
    if meant and meant.is_clear:
        is_plain = said[0] == "confront" or any(one.certainty == "plain" for one in found)
        assert verbs[0] in ("ask", "press", "ties", *["confront"] * is_plain)


def test_asking_back_costs_nothing_and_the_record_replays_without_a_judge(private, tmp_path):
    with Client(private, records=tmp_path) as client:
        client.reset(**CASE)

        def say(line):
            seen = client.step(SCENE.filled(line))
            return seen.text, seen.state["episode"]["turns"]

        [waited] = (terms["after"] for terms in SCENE.deal["setup"]["wary"].values())
        for _ in range(waited):
            say("pass")
        text, turns = say("W, where was S last night?")
        assert (text.splitlines()[0], turns) == (SCENE.filled("(Taken as: ask W about S)"), waited + 1)
        for line, reply in {
            "You have my word, V.": "Do I have your word",
            "no": "Nothing was spent",
            "yes": "Do I have your word",
            "7": "Type yes or no",
            "I think it was S": "only in its exact form",
            "ask Zed about S": "Nobody here is called 'zed'",
            "V, I promise.": "1. promise V",
        }.items():
            text, turns = say(line)
            assert (SCENE.filled(reply) in text, turns) == (True, waited + 1), text
        assert say("yes")[0].startswith(SCENE.filled("(Taken as: promise V)"))
        record = read_record(client.step(SCENE.filled("verdict S 60 anyway")).record)
    heard = record.moves()[SOLO, waited + 2]["heard"]
    assert (record.header["judge"], heard["message"]) == ("speech-1", SCENE.filled("V, I promise."))
    assert replay(record).difference is None
    heard["message"] = "Good day."
    heard["readings"] = [{"likely": [["greet", None]], "certainty": "plain"}]
    assert replay(record).difference.turn == waited + 2
    heard["readings"] = "none"
    with pytest.raises(BadInput, match=f"turn {waited + 2} is damaged"):
        replay(record)


def test_a_run_asks_its_own_model_judge_only_about_free_lines(run_here, stub):
    lines = ["ask W whether she came across S", "ties S", "verdict S 60"]

    def respond(request):
        if request["model"] == "judge":
            return json.dumps({"readings": [{"act": "ask", "about": "ask", "certainty": "likely"}]})
        return SCENE.filled(lines.pop(0))

    stub.respond = respond
    bench = run_here(
        suite="inquest",
        levels=[3],
        seed_list=[CASE["seed"]],
        agents=["openai/player"],
        judge="openai/judge",
    )
    assert estimate(bench)[-1].most_calls > 1
    assert bench.run() == 0
    replayed = replay_file(*(bench.folder.path / "episodes").iterdir(), check_calls)
    first = replayed.record.moves()[SOLO, 1]
    assert (replayed.difference, first["heard"]["taken_as"]) == (None, SCENE.filled("ask W about S"))
    assert [call["role"] for call in replayed.record.calls()] == ["player", "judge", "player", "player"]
    shown = middleham("prompt", *(bench.folder.path / "episodes").iterdir(), "--turn", 2)
    assert json.loads(shown.stdout) == stub.requests[2]["messages"]
    assert "(Taken as: " in shown.stdout


def test_a_plain_question_is_never_played_as_a_confrontation():
    game, accusing = InquestEpisode(SCENE.deal), [Reading((Act("accuse", None),), "plain")]
    game.step({SOLO: game.read(SOLO, SCENE.filled("ask W about S"))})
    for line, is_played in {"S, where were you?": False, "S, you are lying.": True}.items():
        meant = game.meant(SOLO, SCENE.filled(line), accusing)
        assert (meant.lines[0], meant.is_clear) == (SCENE.filled("confront S"), is_played)
