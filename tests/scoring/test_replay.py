import json
from pathlib import Path

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from middleham.errors import BadInput
from middleham.records import parse_record
from scoring.replay import replay, replay_file
from scoring.transcript import transcript
from tests.support.episodes import published_runs, recorded
from world.classic.rubric import DIMENSIONS

LINES = ["n", "take street crystal", "n", "talk captain hello", "give street crystal to captain", "dance"]


def test_the_published_runs_replay_exactly():
    for path, run in published_runs():
        replayed = replay_file(path)
        assert replayed.difference is None
        assert [(turn["valid"], turn["room"]) for turn in replayed.turns] == [
            (turn["valid"], turn["post_room"]) for turn in run["transcript"]
        ]
        result = replayed.result
        assert (result["success"], result["npcs"]) == (run["success"], run["npcs"])
        assert result["counters"] == run["objective_state"]
        for name in DIMENSIONS:
            assert result["scores"][name] == pytest.approx(run["scores"][name], abs=1e-9)


def own_run(status):
    """A move, a look that may stand in for a failed request, a wrong exit and a look, scored on paper."""

    def turn(command, args, valid, request_status="success"):
        return {
            "parsed_action": {"command": command, "args": args, "message": ""},
            "post_room": "main_square",
            "valid": valid,
            "dialogue_signal": None,
            "state_delta": {"model_usage": {"request_status": request_status}},
        }

    return {
        "seed": 5,
        "objective": "identify_marked_contact",
        "turns": 4,
        "success": False,
        "objective_state": {"marked_target": "keeper", "invalid_actions": 1},
        "npcs": {},
        "transcript": [
            turn("go", ["north"], True),
            turn("look", [], True, status),
            turn("go", ["up"], False),
            turn("look", [], True),
        ],
        "scores": {
            "world_grounding": 1 + 4 * (0.3 * 2 / 3 + 0.15 * 0.8 + 0.25 * 2 / 7 + 0.2 * 2 / 12),
            "strategic_sophistication": 1 + (2 / 12 + 1),
        },
    }


def saved(tmp_path, content):
    path = tmp_path / "file"
    path.write_text(content if isinstance(content, str) else json.dumps(content))
    return path


def test_an_api_error_turn_is_played_but_not_scored(tmp_path):
    replayed = replay_file(saved(tmp_path, own_run("api_error_fallback")))
    assert (replayed.difference, replayed.result["turns"]) == (None, 4)
    assert "world_grounding" in replay_file(saved(tmp_path, own_run("success"))).difference.what


def test_a_record_of_the_first_release_still_replays():
    replayed = replay_file(Path(__file__).parents[1] / "golden" / "records" / "classic-v1.jsonl")
    assert (replayed.difference, replayed.result["success"]) == (None, True)


@pytest.mark.parametrize(
    ("tamper", "turn", "words"),
    [
        (lambda record: record.turns[3]["signal"].update(sentiment=3), 4, "standing.captain.trust"),
        (lambda record: record.turns[3].update(signal=None), 4, "no signal was recorded"),
        (lambda record: record.turns[0]["action"].update(target="s"), 1, "valid was recorded as true"),
        (lambda record: record.turns[2].update(room="tavern"), 3, "room"),
        (lambda record: record.turns.append(record.turns[-1]), 51, "already over"),
        (lambda record: record.end["scores"].update(goal_pursuit=5), None, "scores.goal_pursuit"),
        (
            lambda record: record.end["scores"].update(total=record.end["scores"]["total"] + 0.02),
            None,
            "total",
        ),
        (lambda record: record.end["counters"].update(clue_count=1), None, "counters.clue_count"),
        (lambda record: record.end.update(outcome="won"), None, "outcome"),
    ],
)
def test_the_first_difference_is_named(tamper, turn, words):
    record = recorded(LINES)
    assert replay(record).difference is None
    tamper(record)
    difference = replay(record).difference
    assert difference.turn == turn
    assert words in difference.what


WHOLE = recorded(LINES).text()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "empty"),
        (WHOLE[:-40], "cut off after turn 50"),
        ("".join(WHOLE.splitlines(True)[:3]), "cut off after turn 2"),
        (WHOLE[:90], "cut off after turn 0"),
        (WHOLE.replace('"version":1', '"version":3'), "version 3 is newer"),
        (WHOLE.replace('"turn":2,', '"turn":3,'), "turn 2 is missing"),
        (WHOLE.replace('{"type":"turn","turn":2,', ""), "line 3 is damaged"),
        (WHOLE.replace('"neutral"', '"smug"'), "turn 4 is damaged: intent must be"),
        (WHOLE.replace('"classic"', '"chess"'), "no rules 'chess'"),
        (json.dumps(own_run("success"))[:200], "cut off or damaged"),
        ({**own_run("success"), "seed": "soon"}, "seed: Input should be a valid integer"),
        ({"name": "other"}, "neither"),
        ('{"a": 1}\n{"a": 2}\n', "neither"),
        ("model,score\n", "neither"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 45 else "",
)
def test_an_unusable_file_gets_a_clear_message(tmp_path, content, message):
    with pytest.raises(BadInput, match=message):
        replay_file(saved(tmp_path, content))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_survives_a_windows_editor(tmp_path, encoding):
    (tmp_path / "file").write_text(WHOLE, encoding=encoding, newline="\r\n")
    assert replay_file(tmp_path / "file").difference is None


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=3,
)


ENTRIES = [json.loads(line) for line in WHOLE.splitlines()]
HEADER, TURN, END = 0, 4, 51


def verdict(index, field, value):
    """What a replay says once one field of the record has this value."""
    entries = [entry | {field: value} if at == index else entry for at, entry in enumerate(ENTRIES)]
    try:
        told = transcript(replay(parse_record("\n".join(map(json.dumps, entries)), "file")))
    except BadInput:
        return "refused"
    last = told.rpartition("\n")[2]
    return "matches" if last == "The replay matches the recording." else last.partition(":")[0]


@given(st.sampled_from([HEADER, TURN, END]), st.data(), JSON)
def test_a_damaged_field_never_crashes_a_replay_and_an_unchanged_one_matches(index, data, value):
    field = data.draw(
        st.sampled_from([*ENTRIES[index], "player", "api_error_turns", "parse_failure", "calls"])
    )
    assert verdict(index, field, value) in ("refused", "MISMATCH", "matches")
    if field in ENTRIES[index]:
        assert verdict(index, field, ENTRIES[index][field]) == "matches"


CHECKED = [
    (HEADER, "objective"),
    *((TURN, field) for field in ("turn", "action", "signal", "valid", "room", "standing")),
    *((END, field) for field in ("outcome", "success", "turns", "npcs", "counters", "scores")),
]


@given(st.sampled_from(CHECKED), JSON)
def test_a_changed_move_or_result_never_matches(place, value):
    index, field = place
    # An empty table claims nothing, and nor does a null for a key that the replay lacks.
    assume(value != ENTRIES[index][field])
    assume(not isinstance(value, dict) or any(each is not None for each in value.values()))
    assert verdict(index, field, value) in ("refused", "MISMATCH")
