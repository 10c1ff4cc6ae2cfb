import json
import subprocess
import sys
from statistics import mean

import pytest

from agents.intrigue.sweeper import Sweeper
from agents.llm_judge import judge_request, read_signal
from agents.word_judge import understand
from benchmarks.intrigue import READERS
from benchmarks.paraphrases import SETS, read_set, understood
from middleham import Client
from middleham.actions import INTRIGUE_VERBS
from middleham.connection import Reply
from middleham.replies import parse_reply
from middleham.signals import ACTS, Meaning
from middleham.text import text_hash
from tests.shared_data import CHECKOUT
from tests.support.intrigue import AMENDS, OBJECTIVES, TOWN, played
from tests.support.stub_model import move
from world.registry import rule_set

SUBJECTS = TOWN.subjects(TOWN.objectives[AMENDS])


def test_readers_rank_by_how_well_they_listen_and_the_deaf_below_them_all():
    ends = {
        name: [played(name, one, seed).end for one in OBJECTIVES for seed in range(8)]
        for name in rule_set("intrigue").players
    }
    wins = {name: sum(end["success"] for end in found) for name, found in ends.items()}
    scores = {name: mean(end["scores"]["total"] for end in found) for name, found in ends.items()}
    assert wins["reader"] == 32
    assert tuple(sorted(scores, key=scores.get, reverse=True)[:4]) == READERS
    assert not any(wins[name] for name in rule_set("intrigue").players if name not in (*READERS, "sweeper"))
    assert {end["success"] for end in ends["sweeper"][16:24]} == {True, False}
    assert sum(end["success"] for end in ends["sweeper"][16:24]) == wins["sweeper"]


def test_the_sweeper_reads_nothing_after_the_opening_and_still_wins(private):
    won = []
    with Client(private, records=False) as client:
        for case in client.suite("intrigue", seeds=25, objectives="keep_promises"):
            sweeper, seen = Sweeper("keep_promises", ""), client.reset(case)
            text = seen.text
            while not seen.done:
                seen, text = client.step(sweeper.move(Reply(text, seen.state))), ""
            won.append(seen.success)
    assert sum(won) == 19


def test_the_reader_imports_nothing_from_the_world():
    code = "import sys, agents.intrigue.reader; print(*{name.partition('.')[0] for name in sys.modules})"
    loaded = subprocess.run([sys.executable, "-c", code], cwd=CHECKOUT, capture_output=True, text=True).stdout
    assert "agents" in loaded.split()
    assert {"world", "scoring"}.isdisjoint(loaded.split())


@pytest.mark.parametrize("lines", SETS)
def test_the_default_judge_understands_nine_paraphrases_in_ten(lines):
    assert understood(lines).value >= 0.9


@pytest.mark.parametrize(
    "line", ["Have you any information?", "Is the market far?", "Any stories?", "I barely slept.", "Super."]
)
def test_an_everyday_word_is_not_taken_for_a_subject(line):
    assert understand("Hale", line, SUBJECTS).about is None


@pytest.mark.parametrize(
    ("fields", "act", "about"),
    [
        ({"act": "Apologize", "about": "the geese"}, "apologise", "geese"),
        ({"act": "chat", "about": "Old Map"}, "chat", "old_map"),
        ({"act": "chat", "about": ["no", "key"]}, "chat", None),
        ({}, "praise", None),
    ],
)
def test_a_model_judges_meaning_is_read_as_models_write_it(fields, act, about):
    reply = json.dumps({"intent": "praise", "sentiment": 1, "probe": False} | fields)
    assert read_signal(reply, SUBJECTS) == Meaning("praise", 1, False, act, about)
    assert not isinstance(read_signal(reply), Meaning)


def test_an_unknown_act_is_no_signal():
    with pytest.raises(ValueError, match="act must be one of"):
        read_signal('{"intent": "praise", "sentiment": 1, "probe": false, "act": "sing"}', SUBJECTS)


def test_the_released_judge_gives_the_meanings_that_it_was_released_with():
    meanings = [
        understand(
            TOWN.people[line["npc"]].name, line["text"], TOWN.subjects(TOWN.objectives[line["objective"]])
        )
        for name in SETS
        for line in read_set(name)
    ]
    assert text_hash(json.dumps([meaning.to_json() for meaning in meanings])) == "d9cca7a194bfab04"


def test_a_twelfth_act_changes_nothing_for_intrigues_judges(monkeypatch):
    sung = '{"intent": "praise", "sentiment": 1, "probe": false, "act": "sing"}'

    def judged(greeting):
        with pytest.raises(ValueError, match="act must be one of") as refusal:
            read_signal(sung, SUBJECTS)
        # Meanings are cached by their line, so each call has its own.
        return (
            understand("Hale", greeting, SUBJECTS),
            judge_request("Hale", "Hi", SUBJECTS),
            str(refusal.value),
        )

    before = judged("Hello, let me sing to you")
    monkeypatch.setitem(ACTS, "sing", "sings to the listener")
    assert Meaning.plain("sing").act == "sing"
    assert judged("hello, let me sing to you") == before


def test_a_model_judge_is_told_every_subject():
    prompt = judge_request("Hale", "Hello", SUBJECTS)[0]["content"]
    assert all(f"- {key} (" in prompt for key in SUBJECTS)


def test_a_model_can_accuse():
    reply = move("accuse", "Bran", "old map")
    assert parse_reply(reply, verbs=INTRIGUE_VERBS).line == 'accuse bran with "old map"'
    assert parse_reply(reply).failure == "no_command"
