"""The toy game in `bench`, reports and the adapters."""

import re
from dataclasses import replace

import gymnasium
import pytest
from playwright.sync_api import expect

import middleham.gym  # noqa: F401
from harness.bench import Bench
from harness.call_checks import check_calls
from harness.estimate import estimate
from harness.plan import make_plan
from middleham import BadInput, PrivateServer
from middleham.prompter import Prompter
from middleham.records import read_record
from scoring.replay import replay_file
from scoring.report.publish import build_report, report_run
from tests.support.processes import middleham as command
from tests.support.stub_model import PRICES, Answer, billing
from world.registry import rule_set

BIDS = {"bold": "I think so.\nbid 9", "timid": "bid 1", "mute": "Hmm."}


def bench(folder, stub, *models, **flags):
    flags = {
        "suite": "bids",
        "out": folder,
        "agents": [f"openai/{name}" for name in models],
        "seeds": 2,
    } | flags
    return Bench(make_plan(None, flags, {"api_base": stub.url, "attempts": 1}))


@pytest.fixture(autouse=True)
def bidding(stub):
    stub.respond = lambda request: BIDS[request["model"]]


def faults(record):
    return {own.header["player"]["name"]: own.end.get("fault") for own in record.by_seat().values()}


def test_only_the_seat_at_fault_forfeits_and_the_other_plays_on(stub, tmp_path):
    quitter = {"name": "quitter", "model": """exec:printf '{"line": "bid 5"}\\n'"""}
    flags = {"agents": ["openai/bold", quitter], "together": True, "seeds": 1}
    assert bench(tmp_path, stub, **flags).run() == 2
    assert (len(stub.requests), bench(tmp_path, stub, **flags).unfinished()) == (2 * 3, [])
    replays = [replay_file(path, check_calls) for path in (tmp_path / "episodes").iterdir()]
    assert [(one.difference, one.unchecked) for one in replays] == [(None, {})] * 2
    for record in (one.record for one in replays):
        assert faults(record) == {"openai/bold": None, "quitter": "agent"}
        ends = {own.header["player"]["name"]: own.end for own in record.by_seat().values()}
        assert (ends["quitter"]["outcome"], ends["quitter"]["scores"]) == ("error", None)
        assert ends["openai/bold"]["outcome"] in ("won", "lost")


def test_refused_lines_have_a_limit_which_the_dry_run_counts(stub, tmp_path):
    stub.respond = billing(lambda request: "bid " + "9" * 190)
    agents = [{"model": f"openai/{name}", "max_tokens": 50, **PRICES} for name in "ab"]
    run = bench(tmp_path, stub, agents=agents, together=True, seeds=1)
    rows = estimate(run)
    assert run.run() == 0
    assert len(stub.requests) == sum(row.most_calls for row in rows) == 2 * 2 * (3 + 3)
    assert run.meter.spent <= sum(row.most for row in rows) <= 4 * run.meter.spent
    replayed = replay_file(next((tmp_path / "episodes").iterdir()), check_calls)
    assert replayed.difference is None
    assert {move["parse_failure"] for move in replayed.record.moves().values()} == {"no_turn"}


def test_a_new_rule_sets_free_commands_need_no_option():
    brief = replace(rule_set("bids").brief, commands=("inventory", "say", "club"))
    moves = [Prompter("", 9, brief).move(line, False) for line in ("inventory", "say Hello.", "club")]
    assert [move.line for move in moves] == ["inventory", "say Hello.", "bid 0"]


def test_a_seat_that_fails_costs_no_other_seat_a_second_payment(stub, tmp_path):
    def timid_fails_in_round_3(request):
        fails = request["model"] == "timid" and "Turn: 3" in request["messages"][1]["content"]
        return Answer("down", 500) if fails else BIDS[request["model"]]

    stub.respond = timid_fails_in_round_3
    assert bench(tmp_path, stub, "bold", "timid", together=True).run() == 4
    assert all("timid" in read_record(path).end["error"] for path in (tmp_path / "errors").iterdir())
    assert [agent["episodes"] for agent in build_report([tmp_path]).agents()] == [0, 0]
    for path in (tmp_path / "errors").iterdir():
        assert faults(read_record(path)) == {"openai/bold": "other_seat", "openai/timid": "provider"}
    stub.respond = lambda request: BIDS[request["model"]]
    assert bench(tmp_path, stub, "bold", "timid", together=True).run() == 0
    assert [request["model"] for request in stub.requests].count("bold") == 4 * 3
    assert [agent["episodes"] for agent in build_report([tmp_path]).agents()] == [4, 4]
    with pytest.raises(BadInput, match="together was"):
        bench(tmp_path, stub, "bold", "timid")


def test_alone_an_agent_plays_each_deal_from_each_seat_against_the_house(stub, tmp_path):
    run = bench(tmp_path, stub, "mute")
    assert [(row.episodes, row.calls) for row in estimate(run)] == [(4, 12)]
    assert run.run() == 0
    (section,) = report_run(tmp_path).sections
    assert section.title == "Bids rules, against the house"
    (mute,) = section.results["agents"]
    assert (mute["episodes"], mute["parse_failures"], mute["score"]) == (4, 12, 0)


@pytest.mark.parametrize("flags", [{"agents": ["half"]}, {"suite": "classic", "agents": ["random", "blind"]}])
def test_sitting_together_needs_company_and_a_table(stub, tmp_path, flags):
    with pytest.raises(BadInput, match="two or more, and a game with several seats"):
        bench(tmp_path, stub, together=True, **flags)


def test_the_agent_command_takes_a_seat(tmp_path):
    done = command(
        "agent", "--agent", "half", "--rules", "bids", "--seat", "south", "--out", tmp_path / "r.jsonl"
    )
    assert done.returncode == 0, done.stderr
    assert read_record(tmp_path / "r.jsonl").head_of("south")["agent"] == {}
    assert "bids: three sealed bids" in command("rules").stdout


def test_gymnasium_has_it_without_being_told():
    with (
        PrivateServer() as server,
        gymnasium.make("middleham/Game-v0", rules="bids", server=server) as env,
    ):
        text, _ = env.reset(options={"seed": 4, "seat": "north"})
        steps = [env.step("bid 36")[1:4] for _ in range(3)]
    assert "worth 40 to you" in text
    assert steps == [(0, False, False), (0, False, False), (3, True, False)]


def test_inspect_has_it_without_being_told(stub, tmp_path, monkeypatch):
    import inspect_ai
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    from middleham import inspect_play, inspect_tasks
    from middleham.private_server import _Shared

    def answer(*request):
        output = ModelOutput.from_content("mock", "bid 0")
        output.usage = ModelUsage()
        return output

    # The process's shared server may have started before the game was installed.
    servers = _Shared()
    for module in (inspect_play, inspect_tasks):
        monkeypatch.setattr(module, "shared_servers", servers)
    task = inspect_tasks.game("bids", seeds=1, records=str(tmp_path / "records"))
    model = get_model("mockllm/model", custom_outputs=answer)
    (log,) = inspect_ai.eval(task, model=model, log_dir=str(tmp_path), display="none")
    servers.take(None, None).close()
    assert [sample.scores["game_scores"].value for sample in log.samples] == [{"success": 0, "gain": 0}] * 2
    assert [len(replay_file(path).record.calls()) for path in (tmp_path / "records").iterdir()] == [3, 3]


# Last, since no other event loop can run once the browser's has started.
def test_two_models_share_tables_from_both_seats_and_are_reported_on(stub, tmp_path, browser):
    agents = ("--agent", "openai/bold", "--agent", "openai/timid", "--api-base", stub.url)
    done = command("bench", "--suite", "bids", "--together", "--seeds", 2, "--out", tmp_path, *agents)
    assert done.returncode == 0, done.stderr
    assert "Bids rules, at shared tables" in done.stdout
    assert len(stub.requests) == 2 * 2 * 2 * 3
    seatings, gains = [], []
    for path in (tmp_path / "episodes").iterdir():
        replayed = replay_file(path)
        assert replayed.difference is None
        for seat, own in replayed.record.by_seat().items():
            name, worth = own.header["player"]["name"], own.header["deal"]["worth"][seat]
            seatings.append((own.header["seed"], seat, name))
            assert own.header["agent"]["settings"]["model"] == name
            assert [[call["model"] for call in turn["calls"]] for turn in own.turns] == [[name]] * 3
            gains += [sum(worth) - 27] * (name == "openai/bold")
    assert len(set(seatings)) == 8
    last = max((request["messages"][1]["content"] for request in stub.requests), key=len)
    assert len(re.findall(r"\n> bid \d\nPrize \d goes", last)) == 2
    assert not re.search("Waiting|openai", last)

    bold, timid = build_report([tmp_path]).to_json()["agents"]
    assert (bold["name"], bold["score"], bold["episodes"], bold["errors"]) == (
        "openai/bold",
        sum(gains) / 4,
        4,
        0,
    )
    assert (timid["score"], timid["score_interval"]) == (0, (0, 0))
    page = browser.new_page()
    page.goto((tmp_path / "report.html").as_uri())
    page.get_by_role("row").filter(has_text="outbid, as south").get_by_role(
        "link", name="timid"
    ).first.click()
    expect(page.locator(".viewer-line")).to_have_text(["> bid 1"] * 3)
