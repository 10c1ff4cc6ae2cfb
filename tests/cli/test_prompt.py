"""`prompt`, `export --as chat` and the viewer, against what a stub model received over HTTP."""

import json
from contextlib import nullcontext
from itertools import count
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from agents import models
from cli.app import app
from harness import bench
from harness.plan import make_plan
from middleham.errors import BadInput
from middleham.records import read_record
from middleham.wire import Address
from scoring.export.exporter import Selection, export_to
from scoring.report.publish import publish
from tests.support import chatty_model
from tests.support.stub_model import Answer
from world.inquest.brief import DUEL
from world.registry import rule_set, rule_sets

OWN_PROMPT = "Play well. <img src=x onerror=window.ran=1> 🙂"
# Each run has one episode: its plan's settings, and each agent's.
RUNS = {
    **{
        rules.brief.name: ({"suite": rules.brief.name}, [{}])
        for rules in rule_sets()
        if rules.__module__.startswith("world.")
    },
    "own-prompt": ({}, [{"prompt": OWN_PROMPT, "history": 2, "free_commands": True}]),
    "trimmed": ({}, [{"mode": "tools", "history": 20}]),
    "together": ({"suite": "market", "together": True}, [{"mode": "conversation"}, {}]),
    "duel": ({"suite": "inquest", "objectives": [DUEL]}, [{}]),
    "overflow": ({"suite": "intrigue"}, [{}]),
}


def responder(name, suite):
    """The second request fails, and is sent again. A reply gives its request's number as a count."""
    numbers, fallback = count(1), rule_set(suite).brief.prompting.fallback

    def respond(request):
        if (number := next(numbers)) == 2:
            return Answer("busy", status=503)
        if name == "overflow" and number > 5:
            return Answer("context_length_exceeded", status=400)
        is_known = suite in ("classic", "intrigue", "jazz", "market")
        answer = (
            chatty_model.respond(request)
            if is_known
            else Answer("choose 2" if suite == "lines" else fallback)
        )
        if answer.body:
            answer.body["usage"]["prompt_tokens"] = number
        answer.prompt_tokens = number
        return answer

    return respond


# Before the browser, since no other event loop can run once the browser's has started.
@pytest.fixture(scope="module", autouse=True)
def runs(tmp_path_factory, stub_server, private):
    """Each run's record, and the request whose reply was played in each seat's turn."""
    folder, made = tmp_path_factory.mktemp("prompt"), {}
    server = SimpleNamespace(telnet=Address.parse(private.address), options=private, check=lambda: None)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(bench, "private_server", lambda *sources, **options: nullcontext(server))
        patch.setattr(models, "FIRST_BACKOFF", 0.001)
        for name, (flags, agents) in RUNS.items():
            entries = [{"model": f"openai/m{index}", **agent} for index, agent in enumerate(agents)]
            plan = {"seeds": 1, "repeats": 1, "agents": entries, "out": folder / name} | flags
            run = bench.Bench(make_plan(None, plan, {"api_base": stub_server.url}))
            run.episodes = run.episodes[:1]
            stub_server.reset()
            stub_server.respond = responder(name, run.plan.suite)
            run.run()
            (path,) = (folder / name).glob("e*/*.jsonl")
            made[name] = SimpleNamespace(path=path, last=stub_server.requests[-1]["messages"], sent={})
            for key, move in read_record(path).moves().items():
                if move.get("calls") and move.get("parse_failure") != "no_turn":
                    made[name].sent[key] = stub_server.requests[move["calls"][-1]["prompt_tokens"] - 1][
                        "messages"
                    ]
    return made


@pytest.fixture
def prompt(capsys):
    def run(path, turn, *options):
        app(["prompt", str(path), "--turn", str(turn), *map(str, options)], standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    return run


@pytest.mark.parametrize("name", RUNS)
def test_it_prints_the_very_request(name, runs, prompt):
    sent = list(runs[name].sent.items())
    for (seat, turn), messages in [*sent[:2], sent[len(sent) // 2], *sent[-2:]]:
        assert prompt(runs[name].path, turn, *["--seat", seat] * (name == "together")) == messages


def test_it_prints_the_request_that_overflowed(runs, prompt):
    run = runs["overflow"]
    assert prompt(run.path, len(run.sent) + 1) == run.last


def test_every_usable_reply_is_in_a_chat_that_begins_with_its_request(runs, tmp_path):
    folders = [run.path.parents[1] for name, run in runs.items() if name != "overflow"]
    export_to(tmp_path / "chat.jsonl", folders, "chat", Selection())
    rows = [json.loads(line) for line in (tmp_path / "chat.jsonl").read_text().splitlines()]
    for name in runs.keys() - {"overflow"}:
        record = read_record(runs[name].path)
        chats = [row for row in rows if row["episode"] == record.header["id"]]
        assert all(row["messages"][:-1] == runs[name].sent[row["seat"], row["turn"]] for row in chats)
        for key, messages in runs[name].sent.items():
            if "parse_failure" not in record.moves()[key]:
                assert any(row["messages"][: len(messages)] == messages for row in chats), (name, key)
    assert [row["mode"] for row in rows].count("conversation") == 1


def test_every_rule_set_has_rows_tables_and_charts(runs, tmp_path):
    paths = [run.path for name, run in runs.items() if name == "duel" or name == RUNS[name][0].get("suite")]
    export_to(tmp_path / "turns.jsonl", paths, "turns", Selection())
    rows = [json.loads(line) for line in (tmp_path / "turns.jsonl").read_text().splitlines()]
    assert len({tuple(row) for row in rows}) == 1
    assert sum(row["moved"] for row in rows) == sum(
        "calls" in move or "parse_failure" in move
        for path in paths
        for move in read_record(path).moves().values()
    )
    report = publish(paths, latex=tmp_path / "r.tex", svg=tmp_path / "charts")
    assert [row[0] for row in report.overview().rows] == ["openai/m0"]
    for number, section in enumerate(report.sections, 1):
        assert f"{{tab:s{number}-" in (tmp_path / "r.tex").read_text()
        assert list((tmp_path / "charts").glob(f"{number}-{section.group.conditions.rules}-*.svg"))


def test_what_a_record_does_not_settle_is_not_guessed(runs, prompt, tmp_path):
    run, path = runs["own-prompt"], tmp_path / "released.jsonl"
    record = read_record(run.path)
    # As the first release wrote it.
    del record.header["system_prompt"]
    record.save(path)
    with pytest.raises(BadInput, match=r"keeps only its hash.*--prompt-file"):
        prompt(path, 1)
    (tmp_path / "prompt.txt").write_text(OWN_PROMPT + "\n", encoding="utf-8")
    assert prompt(path, 1, "--prompt-file", tmp_path / "prompt.txt") == run.sent["player", 1]
    (tmp_path / "run" / "episodes").mkdir(parents=True)
    (tmp_path / "run" / "run.json").write_bytes((run.path.parents[1] / "run.json").read_bytes())
    assert prompt(path.rename(tmp_path / "run" / "episodes" / path.name), 1) == run.sent["player", 1]
    with pytest.raises(BadInput, match="no move in turn 99"):
        prompt(run.path, 99)
    with pytest.raises(BadInput, match="name a seat with --seat"):
        prompt(runs["together"].path, 1)
    with pytest.raises(BadInput, match="no seat 'nobody'"):
        prompt(runs["together"].path, 1, "--seat", "nobody")


def test_the_viewer_shows_each_request_and_stores_only_what_changes(runs, browser, tmp_path):
    page = browser.new_page(offline=True)

    def shown(messages):
        return "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in messages)

    for name in ("own-prompt", "intrigue", "jazz"):
        publish([runs[name].path], html=tmp_path / f"{name}.html")
        page.goto((tmp_path / f"{name}.html").as_uri())
        (_, turn), messages = max(runs[name].sent.items())
        if name == "jazz":
            page.get_by_text("What the player said").click()
            item = page.locator(".reply")
        else:
            page.locator(".episodes").get_by_role("link", name="openai/m0").click()
            item = page.locator(".viewer-transcript > li").nth(turn + 1).locator(".viewer-request")
            item.locator("summary").click()
        expect(item.locator("pre").last).to_contain_text("[system]")
        assert item.locator("pre").last.text_content() == shown(messages)
        assert page.evaluate("window.ran") is None
        if name == "intrigue":
            stored = page.evaluate("MiddlehamEpisodes.unpack(location.hash.split('=')[1])")["turns"]
            whole = sum(len(shown(one)) for one in runs[name].sent.values())
            assert len(json.dumps([one.get("request") for one in stored])) < whole / 5
    page.close()
