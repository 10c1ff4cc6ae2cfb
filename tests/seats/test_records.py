"""Version 2 of the record, whole and damaged."""

import json
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from middleham.errors import BadInput
from middleham.records import Record, parse_record
from scoring.recording import Recording
from scoring.replay import replay
from scoring.restore import restore
from scoring.transcript import summary, transcript
from world.contract import Move
from world.registry import rule_set
from world.sources import Sources


def played():
    rules = rule_set("bids")
    recording = Recording.of(rules, rules.deal({"seed": 4}, Sources(), random.Random(0)))
    header = recording.header({}, {seat: {"name": seat, "kind": "agent"} for seat in rules.brief.seats}, {})
    bids = [("south", 1), ("north", 30), ("north", 2), ("south", 50), ("north", 5), ("south", 5)]
    turns = [
        entry for seat, bid in bids for entry in recording.move(seat, Move({"bid": bid}), line=f"bid {bid}")
    ]
    return Record(header, turns, recording.end())


def replayed(record):
    return replay(parse_record(record.text(), "made"))


def test_restore_stops_at_any_round():
    gains = [restore(played(), upto).recording.game.gain for upto in range(3)]
    assert gains == [{"north": 0, "south": 0}, {"north": 10, "south": 0}, {"north": 10, "south": 21}]


def test_the_stored_deal_is_played_and_not_the_seed():
    record = played()
    record.header["deal"]["seed"] = 5
    assert replayed(record).difference is None


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        (lambda record: record.turns[1]["action"].update(bid=31), "turn 1 differs: events"),
        (lambda record: record.turns[5]["texts"].update(north="You win."), "turn 2 differs: texts.north"),
        (lambda record: record.turns[1].update(line="bid 31"), "turn 1 differs: the line"),
        (lambda record: record.turns[5]["texts"].pop("north"), "turn 2 differs: texts lacks"),
        (lambda record: record.head_of("south").update(opening="Hello."), "the opening differs"),
        (lambda record: record.turns.pop(3), "turn 2 differs: it lacks a move from north"),
        (lambda record: record.turns[4].update(seat="north"), "turn 2 differs: it was not north's move"),
        (
            lambda record: record.end_of("north")["scores"].update(gain=99),
            "the end differs: north.scores.gain",
        ),
        (lambda record: record.end_of("north").update(outcome="won"), "the end differs: north.outcome"),
        (lambda record: record.turns.__delitem__(slice(6, None)), "the end differs: outcome"),
    ],
)
def test_a_changed_record_is_noticed(change, difference):
    change(record := played())
    assert str(replayed(record).difference).startswith(difference)


def places_in(value):
    keys = list(value) if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    for key in keys:
        yield value, key
        yield from places_in(value[key])


@settings(max_examples=600)
@given(st.data(), st.sampled_from([None, -1, 1.5, "north", "", [], [[]], {}, {"a": 1}, True]))
def test_any_damage_is_refused_or_replayed_but_never_a_crash(data, junk):
    entries = [json.loads(line) for line in played().text().splitlines()]
    holder, key = data.draw(st.sampled_from(list(places_in(entries))))
    holder[key] = junk
    with suppress(BadInput):
        found = replay(parse_record("\n".join(map(json.dumps, entries)), "damaged"))
        assert transcript(found).endswith("matches the recording.") == summary(found)["matches"]
