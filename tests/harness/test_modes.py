"""A model that is asked by a fresh prompt, in a conversation or for tool calls, and what its records keep."""

import json

import pytest

from harness.estimate import estimate
from middleham.chat import MODES
from middleham.errors import BadInput
from middleham.records import read_record
from scoring.export.exporter import Selection, export_to
from scoring.recorded_chat import Unsettled, request_of, requests_of
from scoring.report.grouping import group_episodes
from scoring.report.loading import load_episodes
from scoring.report.notes import group_notes
from scoring.report.publish import build_report
from tests.support import chatty_model
from tests.support.chatty_model import played_in_a_run
from tests.support.stub_model import PRICES, Answer

ONE = {"seeds": 1, "repeats": 1}
CLASSIC = ONE | {"objectives": ["gain_watch_trust"]}


def test_the_request_that_overflowed_is_given_with_its_own_prompt(run_here, stub):
    stub.answer_with("look", "inventory", Answer("context_length_exceeded", status=400))
    agent = {"mode": "conversation", "prompt": "Play well.", "free_commands": True, "history": 1}
    record, _ = played_in_a_run(run_here, stub, agent, **CLASSIC)
    assert request_of(record, 2).messages == stub.requests[-1]["messages"]
    assert [message["content"] for message in stub.requests[-1]["messages"]][::2] == [
        "Play well.",
        "inventory",
    ]
    with pytest.raises(BadInput, match="no move in turn 3"):
        request_of(record, 3)
    del record.header["system_prompt"]
    with pytest.raises(Unsettled, match="only its hash"):
        request_of(record, 1)
    del record.end["asides"]
    with pytest.raises(Unsettled, match="did not spend turn 2"):
        request_of(record, 2, prompts=["Play well."])


def test_lines_that_spent_no_turn_are_in_the_report_and_the_export(run_here, stub, tmp_path):
    stub.answer_with("inventory", "inventory", *["look"] * 60)
    played_in_a_run(run_here, stub, {"free_commands": True}, **CLASSIC)
    [section] = build_report([tmp_path / "run"]).sections
    replies = section.tables()["replies"]
    assert (replies.columns[-1], replies.rows[0][-1]) == ("Spent no turn", "2")
    export_to(tmp_path / "turns.jsonl", [tmp_path / "run"], "turns", Selection())
    rows = map(json.loads, (tmp_path / "turns.jsonl").read_text().splitlines())
    assert {row["turn"]: row["turnless_lines"] for row in rows if row["turnless_lines"]} == {1: 2}


def test_a_scripts_moves_are_written_as_a_models(run_here):
    run = run_here(agents=["blind"], **CLASSIC)
    run.run()
    record = read_record(next(run.folder.path.rglob("blind*.jsonl")))
    with pytest.raises(Unsettled, match="no model played"):
        request_of(record, 1)
    commands = [json.loads(one.reply["content"])["command"] for one in requests_of(record, as_if="prompt")]
    assert commands == [turn["action"]["verb"] for turn in record.turns]


def test_a_report_keeps_the_modes_apart_and_a_run_keeps_its_mode(run_here, stub, tmp_path):
    stub.respond = chatty_model.respond
    for mode in MODES:
        played_in_a_run(run_here, stub, {"mode": mode}, suite="jazz", out=tmp_path / mode, **ONE)
    (group,) = group_episodes(load_episodes([tmp_path / mode for mode in MODES], None)[0])
    rows = {one.name: one.tally()["mode"] for one in group.contestants}
    assert rows == {f"openai/m ({mode})": mode for mode in MODES}
    assert any("another mode" in note for note in group_notes(group))
    with pytest.raises(BadInput, match="was made with other settings"):
        run_here(agents=["openai/m"], suite="jazz", out=tmp_path / "conversation", **ONE)


@pytest.mark.parametrize("mode", ["conversation", "tools"])
def test_a_dry_run_is_near_what_is_sent(mode, run_here, stub):
    from agents.models import most_tokens, prompt_bytes

    agent = {"mode": mode, "max_tokens": 30, **PRICES}
    (row,) = estimate(run_here(agents=[{"model": "openai/m", **agent}], **CLASSIC))
    stub.respond = chatty_model.respond
    played_in_a_run(run_here, stub, agent, **CLASSIC)
    sent = [request["messages"] for request in stub.requests]
    assert row.prompt_tokens == pytest.approx(sum(map(prompt_bytes, sent)) / 4, rel=0.3)
    assert sum(map(most_tokens, sent)) / 1e6 < row.most


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ({"mode": "chat"}, "'prompt', 'conversation' or 'tools'"),
        ({"mode": "tools", "history": 0}, "history is a whole number from 1"),
        ({"mode": "tools", "model": "ollama/m"}, "no tool calls"),
    ],
)
def test_a_mode_that_cannot_be_played_is_refused(agent, cause, run_here):
    with pytest.raises(BadInput, match=cause):
        estimate(run_here(agents=[{"model": "openai/m", **agent}]))
