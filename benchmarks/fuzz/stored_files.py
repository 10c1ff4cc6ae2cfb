"""Fuzz targets for records, plans, scenarios and score tables."""

import io
import json
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import jazz
from benchmarks.fuzz.inputs import CHECKOUT, as_file, as_text
from harness.batch import Batch
from harness.bench import Bench
from harness.call_checks import check_calls
from harness.suite_plans import make_plans
from middleham.chat import MODES
from middleham.forks import record_to_fork
from middleham.records import parse_record
from runtime.fork_points import fork_point
from scoring.replay import replay_file
from scoring.report.publish import publish
from scoring.transcript import summary, transcript
from tests.scoring import made_records
from tests.scoring.report import jazz_records
from world.intrigue.check import check_scenario


def _report(path: Path) -> None:
    with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
        publish([path], as_json=True, html=path.with_name("page.html"), csv=path.with_name("rows.csv"))
        publish([path])


def replay(data: bytes) -> None:
    with as_file("record.jsonl", data) as path:
        replayed = replay_file(path, check_calls)
        json.dumps([summary(replayed), transcript(replayed)], allow_nan=False)


def report(data: bytes) -> None:
    with as_file("record.jsonl", data) as path:
        _report(path)


def record_files() -> list[bytes]:
    call = {"role": "player", "model": "m", "reply": "look", "reasoning": "hm", "cost": 0.1, "latency": 1.0}
    call |= {"prompt_tokens": 1, "completion_tokens": 2, "finish_reason": "stop", "settings": {}}
    agent = {"settings": {"model": "m"}, "prompt": "abc", "history": 6}
    made = (
        made_records.played(lines=["n", "talk keeper hello", "take map"], cost=0.1, agent=agent, repeat=0),
        made_records.errored(calls=[call]),
        jazz_records.sat_in("ada", jazz.house_book().tasks[0], turn={"calls": [call]}, agent=agent, repeat=0),
    )
    released = sorted((CHECKOUT / "tests" / "golden" / "records").glob("*.jsonl"))
    return [*(record.text().encode() for record in made), *(path.read_bytes() for path in released)]


def scenario(data: bytes) -> None:
    with as_file("scenario.toml", data) as path:
        check_scenario(path, seeds=1)


def plan(data: bytes) -> None:
    """As far as a run gets before it touches anything."""
    with as_file("plan.toml", data) as path:
        Batch(make_plans(path, [], {"out": path.with_name("run")}, {}), Bench)


SUITES = b"""seeds = 1
agents = ["blind", "trader"]
[[suites]]
suite = "classic"
seeds = [3]
[[suites]]
suite = "market"
repeats = 1
"""
PLAN = b"""suite = "classic"
seeds = [1, 2]
repeats = 1
budget = 1.5
concurrency = 2
out = "~/run"
objectives = ["gain_watch_trust"]
judge = "openai/judge"
[defaults]
api_base = "http://127.0.0.1:1/v1"
timeout = 3
[[agents]]
model = "openai/a"
name = "A"
prompt_file = "plan.toml"
history = 2
api_key_env = "A_KEY"
input_price = 1
output_price = 2
"""


def score_table(data: bytes) -> None:
    with as_file("scores.csv", data) as path:
        _report(path)


def table_files() -> list[bytes]:
    head = "model,objective,seed,run_number,success,social_adaptation,world_grounding,total,turns,cost\n"
    rows = (f"{name},trust,{seed},1,{seed % 2},3.{seed},4.5,3.7,50,0.1\n" for name in "ab" for seed in (1, 2))
    table = head + "".join(rows)
    return [table.encode(), ("Scores\n\n" + table.replace(",", ";").replace(".", ",")).encode("utf-8-sig")]


def fork(data: bytes) -> None:
    text = record_to_fork(parse_record(as_text(data), "it"))
    chat = {"rules": parse_record(text, "it").header.get("rules"), "mode": MODES[len(data) % len(MODES)]}
    json.dumps(fork_point(text, 2, None, chat).past)
