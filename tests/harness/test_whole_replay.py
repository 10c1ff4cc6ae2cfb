"""Each link from a model's reply to the text is checked, or named as one that can't be."""

import copy
import json

import pytest

from harness.call_checks import check_calls
from middleham.records import Record
from scoring.replay import replay, replay_file
from scoring.transcript import summary, transcript
from tests.golden.stored import load
from tests.support.episodes import published_runs, typed

SPEECH = 'talk captain "You do fine work."'
START = "episode start gain_watch_trust seed=1"


def released(suite):
    """The records of a run in which models played and judged."""
    found = copy.deepcopy(load("runs")[suite]["records"])
    return [Record(entries[0], entries[1:-1], entries[-1]) for entries in found.values()]


def difference(record):
    return str(replay(record, check_calls).difference)


@pytest.mark.parametrize("suite", ["classic", "intrigue", "jazz"])
def test_a_released_models_replies_make_its_lines(suite):
    records = released(suite)
    assert [difference(record) for record in records] == ["None"] * len(records)
    turn = next(turn for turn in records[1].turns if "parse_failure" not in turn)
    turn["calls"].append(turn["calls"][0] | {"reply": "half a rep", "failure": "broken off"})
    assert difference(records[1]) == "None"
    turn["parse_failure"] = "refused"
    assert "parse_failure was recorded" in difference(records[1])
    turn["calls"][0]["reply"] = "examine nothing"
    assert difference(records[1]).startswith(f"turn {turn['turn']} differs: the model's reply gives the line")
    del turn["calls"]
    assert replay(records[1], check_calls).unchecked["a model's line, where the record lacks its reply"]


def test_a_model_judges_label_is_held_to_its_reply_and_named_as_unchecked():
    record = released("classic")[0]
    heard = [turn for turn in record.turns if turn["signal"]]
    ((what, turns),) = replay(record, check_calls).unchecked.items()
    assert ("model judge" in what, turns) == (True, [turn["turn"] for turn in heard])
    heard[0]["calls"][-1]["reply"] = json.dumps(
        heard[0]["signal"] | {"probe": not heard[0]["signal"]["probe"]}
    )
    assert "signal.probe" in difference(record)


@pytest.mark.parametrize(
    ("tamper", "found"),
    [
        (lambda record: record.turns[2].update(line='talk captain "Fool."'), "turn 3 differs: the line"),
        (lambda record: record.turns[0].update(line=7), "turn 1 differs: its line"),
        (lambda record: record.turns[1].update(text=record.turns[1]["text"] + " You win."), "You win."),
        (lambda record: record.header.update(opening="It is Hale."), "the opening differs"),
    ],
)
def test_a_changed_line_or_text_is_found_with_no_judge(town, tamper, found):
    record = typed(town.address, START, ["n", "n", SPEECH])
    assert (difference(record), replay(record, check_calls).unchecked) == ("None", {})
    tamper(record)
    assert found in str(replay(record).difference)


def test_a_signal_that_the_built_in_judge_would_not_give_is_found(town):
    record = typed(town.address, START, ["n", "n", SPEECH])
    # The speech is changed everywhere, and keeps the signal of praise.
    record.turns = json.loads(json.dumps(record.turns).replace("You do fine work.", "You are a fool."))
    assert replay(record).difference is None
    assert difference(record).startswith("turn 3 differs: signal.intent")


def test_a_hidden_turn_is_passed_over_and_said_to_be(town):
    record = typed(town.address, START, ["n", "n", SPEECH, "look"])
    record.turns[2] |= {"hidden": True, "line": "talk captain ********", "text": "********"}
    replayed = replay(record, check_calls)
    (unchecked,) = summary(replayed)["unchecked"]
    assert (replayed.difference, unchecked["turns"]) == (None, [3])
    assert "password was hidden (turn 3).\nThe replay matches" in transcript(replayed)
    record.turns[3]["line"] = "s"
    assert difference(record).startswith("turn 4")


def test_the_horn_may_change_between_any_two_turns(town):
    lines = ["horn Bb", "C E", "horn Eb", "rest", "horn C", "D", "horn Bb", "F A"]
    record = typed(town.address, "episode start next_notes", lines)
    assert difference(record) == "None"
    record.turns[0]["line"] = "Bb D"
    # That is the same chord in concert pitch, but the text is a Bb horn's.
    assert difference(record).startswith("turn 1")


def test_a_published_runs_prose_and_labels_are_named_as_unchecked():
    replayed = replay_file(published_runs()[0][0], check_calls)
    assert replayed.difference is None
    assert "Not checked: a published run's prose" in transcript(replayed)
    assert "Not checked: whether a model judge" in transcript(replayed)
