"""The chat environment, against what `bench` sends and scores."""

import json
import os
import signal

import pytest

from harness.call_checks import check_calls
from middleham import BadInput, ChatEnv, Client, Disconnected, MiddlehamError, PrivateServer
from middleham.chat import MODES
from middleham.observation import MOST_IDLE_LINES
from middleham.records import Record, read_record
from scoring.recorded_chat import requests_of
from scoring.replay import replay
from scoring.report.loading import load_episodes
from tests.golden.stored import unpack
from tests.shared_data import CHECKOUT
from tests.support import chatty_model
from tests.support.chatty_model import play_on, played_in_a_run

DUEL = {"objective": "duel", "seat": "culprit"}
GAMES = ["classic", "jazz", "market", "inquest", "lines"]


@pytest.fixture
def make(private):
    made = []
    yield lambda rules, **options: made.append(env := ChatEnv(rules, server=private, **options)) or env
    for env in made:
        env.close()


def moves(record):
    return [(key, entry["line"]) for key, entry in record.moves().items()]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("rules", GAMES)
def test_it_asks_and_scores_as_bench_does_and_both_records_give_the_requests(
    rules, mode, make, run_here, stub
):
    asking = {"mode": mode, "free_commands": rules == "classic"}
    stub.respond = chatty_model.respond
    benched, seat = played_in_a_run(
        run_here, stub, asking, suite=rules, split="validation", seeds=1, repeats=1
    )
    sent = [(request["messages"], request.get("tools")) for request in stub.requests]

    env = make(rules, **asking)
    *asked, last = play_on(env, env.reset(env.cases("validation", 1)[0]))
    assert [(step.messages, step.tools) for step in asked] == sent
    assert last.scores == benched.end_of(seat)["scores"] | {"success": benched.end_of(seat)["success"]}
    assert [step.reward for step in asked] == [0] * len(asked)
    assert last.reward == last.scores[{"classic": "success", "jazz": "jaccard"}.get(rules, "score")]
    for record in (benched, last.record):
        rebuilt = list(requests_of(record, seat))
        assert [(one.messages, one.tools) for one in rebuilt] == sent
        assert record.head_of(seat)["agent"].get("mode", "prompt") == mode
        assert replay(record, check_calls).difference is None
    assert env.failures.total() == sum(one.failure is not None for one in rebuilt)
    assert rules not in ("classic", "market") or (env.failures and not all(one.played for one in rebuilt))
    for earlier, later in zip(rebuilt, rebuilt[1:] if mode != "prompt" else (), strict=False):
        assert later.messages[: len(earlier.messages) + 1] == [*earlier.messages, earlier.reply]


@pytest.mark.parametrize(
    ("rules", "mode"),
    [("intrigue", "prompt"), ("market", "tools"), ("market", "conversation"), ("inquest", "conversation")],
)
def test_a_fork_goes_on_as_its_original_did(rules, mode, make):
    env, other = make(rules, mode=mode), make(rules, mode=mode)
    step, live = env.reset(seed=5, **DUEL if rules == "inquest" else {}), {}
    steps = [step]
    while not step.done:
        # Also just after a refused line, which is in no record yet.
        if len(steps) == 9 or (step.view["turns"] == steps[len(steps) - 2].view["turns"] and len(live) < 3):
            live[len(steps) - 1] = env.fork()
        steps.append(step := env.step(chatty_model.reply_to(step.messages, step.tools)))
    seat = step.view.get("seat", "player")
    first_after = {0: 0} | {one.turn: place + 1 for place, one in enumerate(requests_of(step.record, seat))}
    *_, early, late, _ = first_after
    other.reset_to(step.record, late)
    forks = [*live.items(), *((first_after[turn], env.fork(turn)) for turn in (0, early))]
    for place, fork in [*forks, (first_after[late], other)]:
        with fork:
            went_on = play_on(fork, fork.last)
        assert [one.messages for one in went_on] == [one.messages for one in steps[place:]]
        record = went_on[-1].record
        assert (moves(record), went_on[-1].scores) == (moves(step.record), step.scores)
        assert record.header["practice"]
        assert record.header["forked"]["from"] == step.record.header["id"]
        assert replay(record, check_calls).difference is None
        assert [one.messages for one in requests_of(record, seat)] == [one.messages for one in steps[:-1]]


def test_forks_differ_from_each_other_and_count_for_no_report(make, tmp_path):
    env = make("market", records=tmp_path)
    env.reset(seed=1, seat="finn")
    env.step("pass")
    scores = set()
    for line in ("pass", "claim otto lied"):
        with env.fork() as fork:
            fork.step(line)
            scores.add(fork.finish().reward)
    assert len(scores) == 2
    with pytest.raises(BadInput, match="a forked episode is practice"):
        load_episodes([tmp_path], None)
    assert env.finish().reward == 0
    episodes, notices = load_episodes(sorted(tmp_path.iterdir()), None)
    assert (len(episodes), notices) == (
        1,
        ["Left out 2 forks: a forked episode is practice, and counts for no result."],
    )


def test_released_records_can_be_forked(make, private, tmp_path):
    runs = [unpack(f"run-{rules}", tmp_path / rules) for rules in ("classic", "intrigue", "jazz")]
    paths = [path for run in runs for path in sorted(run.rglob("episodes/*.jsonl"))[::2]]
    records = list(map(read_record, [*paths, *(CHECKOUT / "tests" / "golden" / "records").iterdir()]))
    assert {record.header["rules"] for record in records} == {"classic", "intrigue", "jazz"}
    envs = {rules: make(rules, mode="conversation") for rules in ("classic", "intrigue", "jazz")}
    with Client(private, records=False) as client:
        for record in records:
            *earlier, last = record.turns
            assert len(envs[record.header["rules"]].reset_to(record, len(earlier)).messages) == 2 * len(
                record.turns
            )
            client.fork(record, len(earlier))
            if record.header["rules"] != "jazz" and not last["signal"]:
                assert client.step(last["line"]).text.startswith(last["text"])


def test_a_fork_that_cannot_be_made_says_why(make, town, tmp_path):
    env = make("classic")
    with pytest.raises(MiddlehamError, match="no episode to fork"):
        env.fork()
    env.reset(seed=1)
    env.step("go north")
    record = env.finish().record
    changed = Record(record.header, [record.turns[0] | {"events": []}, *record.turns[1:]], record.end)
    (tmp_path / "cut").write_text(record.text()[:-200])
    for args, cause in [
        ((record, 51), "has 50 turns"),
        ((record, -1), "has 50 turns"),
        ((record, "3"), "whole number"),
        ((record,), "over after turn 50"),
        ((record, 3, "finn"), "no seat 'finn'"),
        ((changed, 3), "does not replay: in turn 1"),
        ((Record(record.header | {"content": "x"}, record.turns, record.end), 3), "content has changed"),
        ((tmp_path / "cut", 3), "cut off"),
        ((7,), "a record or its path"),
    ]:
        with pytest.raises(BadInput, match=cause):
            env.reset_to(*args)
    market = make("market")
    with pytest.raises(BadInput, match="plays market, and not classic"):
        market.reset_to(record, 1)
    market.reset(seed=1, seat="pia")
    unlined = market.finish().record
    del unlined.moves()["pia", 1]["line"]
    with pytest.raises(BadInput, match="lacks the line of turn 1"):
        market.reset_to(unlined, 2)
    with (
        Client(str(town.address), records=False) as stranger,
        pytest.raises(BadInput, match="Only the owner"),
    ):
        stranger.fork(record, 1)
    assert env.reset_to(record, 1).view["turns"] == 1


@pytest.mark.parametrize(("rules", "reward"), [("intrigue", "total"), ("market", "honest_score")])
def test_progress_pays_the_same_score_as_it_changes(rules, reward, make):
    env = make(rules, reward=reward, progress=True)
    steps = play_on(env, env.reset(seed=3))
    assert sum(step.reward for step in steps) == pytest.approx(steps[-1].scores[reward])
    assert sum(step.reward != 0 for step in steps) > 2


def test_a_reply_can_neither_leave_nor_stall(make):
    env = make("market", mode="conversation")
    env.reset(seed=1)
    left = env.step("episode leave")
    assert (left.line, left.failure, left.done) == ("pass", "no_command", False)
    assert left.messages[-1]["content"].startswith(
        "[Your reply held no whole move, so this was played: pass]"
    )
    turns = [env.step("accept 99").view["turns"] for _ in range(MOST_IDLE_LINES)]
    assert turns == [1] * (MOST_IDLE_LINES - 1) + [2]
    assert env.step("I would offer", cut_off=True).failure == "cut_off"
    assert env.finish().done
    assert env.failures == {"no_command": 1, "cut_off": 1, "unfinished": 1}
    with pytest.raises(MiddlehamError, match="call reset"):
        env.step("pass")


def test_a_reply_is_text_or_a_message_in_any_usual_shape(make):
    import litellm

    env, arguments = make("classic", mode="tools"), {"line": "go north"}
    env.reset(seed=1)
    call = {"id": "1", "type": "function", "function": {"name": "play", "arguments": json.dumps(arguments)}}
    for reply in (
        {"tool_calls": [{"name": "play", "arguments": arguments}]},
        {"content": [{"type": "text", "text": "North."}], "tool_calls": [call]},
        litellm.Message(tool_calls=[call]),
    ):
        assert env.step(reply).line == "go north"
    assert env.step({"content": None, "refusal": "No."}).failure == "refused"
    for reply in (None, 7, {}, {"content": 7}, {"tool_calls": [{"function": {}}]}):
        with pytest.raises(BadInput, match="reply"):
            env.step(reply)
    assert env.last.view["turns"] == 4


@pytest.mark.parametrize(
    ("rules", "options", "cause"),
    [
        ("chess", {}, "choose classic, intrigue"),
        ("market", {"reward": "coins"}, "choose success, score"),
        ("market", {"mode": "chat"}, "choose prompt, conversation, tools"),
        ("classic", {"progress": True}, "success has no progress"),
    ],
)
def test_bad_settings_are_refused_before_play(rules, options, cause, make):
    with pytest.raises(BadInput, match=cause):
        make(rules, **options).reset()


def test_a_dead_server_is_an_error_and_no_reward():
    with PrivateServer() as server, ChatEnv("market", server=server) as env:
        env.reset(seed=1)
        os.kill(server._process.pid, signal.SIGTERM)
        server._process.wait()
        with pytest.raises(Disconnected, match="closed the connection"):
            env.step("pass")
        with pytest.raises(MiddlehamError, match="call reset"):
            env.finish()
        with pytest.raises(Disconnected, match="can't connect"):
            env.reset(seed=1)
