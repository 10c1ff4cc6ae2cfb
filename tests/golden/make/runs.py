"""Half-paid runs, with the requests, records and reports that finishing them gives."""

import json
import random
import shutil

from agents.calls import Call
from agents.journal import Journal, request_hash
from tests.golden import runs
from tests.golden.make.saving import files_in, pack, save
from tests.golden.make.wandering import REMARKS
from tests.golden.stored import STUB_URL
from tests.support.processes import serving
from tests.support.stub_model import StubModel, move

PLAN = """\
{suite}
concurrency = 1

[[agents]]
model = "openai/player"
{model}
"""
MODEL = f'api_base = "{STUB_URL}"\ninput_price = 1\noutput_price = 5'
JUDGE = f'\n[judge]\nmodel = "openai/judge"\n{MODEL}\n'
SUITES = {
    "classic": 'suite = "classic"\nseeds = 3\nrepeats = 1\nobjectives = ["identify_marked_contact"]',
    "intrigue": 'suite = "intrigue"\nseeds = 3\nobjectives = ["identify_marked_contact"]',
    "jazz": 'suite = "jazz"\nseeds = 6\ntranspose = true',
}
NOTES = ("C", "D", "Eb", "F", "G", "A", "Bb")
CALL_COST = (100 * 1 + 20 * 5) / 1e6
AGENT = ("--agent", "openai/player", "--rules", "intrigue", "--objective", "keep_promises", "--seed", "7")


def reply_to(request):
    """Depends on the request alone. Now and then it is unusable, as a model's is."""
    question = request["messages"][-1]["content"]
    dice = random.Random(question)
    if request["model"] == "judge":
        meaning = {"act": dice.choice(["chat", "praise", "offer"]), "about": dice.choice([None, "family"])}
        signal = {"intent": dice.choice(["praise", "rude", "ask_info"]), "sentiment": dice.randint(-1, 1)}
        return json.dumps(signal | {"probe": dice.random() < 0.1} | meaning)
    if "People here: " not in question:
        return " | ".join(" ".join(dice.sample(NOTES, 4)) for _ in range(dice.randint(3, 4)))
    listed = dict(line.split(": ", 1) for line in question.split("\n")[-6:] if ": " in line)
    if dice.random() < 0.06:
        return dice.choice(["", "I would like to look around."])
    if listed["People here"] != "none" and dice.random() < 0.7:
        return move("talk", listed["People here"], message=f"{dice.choice(REMARKS)} ({dice.randrange(99)})")
    if listed["Items here"] != "none" and dice.random() < 0.3:
        return move("take", listed["Items here"].split(", ")[0])
    return move("go", dice.choice(listed["Exits"].split(", ")))


def make(scratch):
    with StubModel() as stub:
        made = {name: _run(name, scratch / name, stub) for name in SUITES}
        with serving(scratch / "town") as town:
            _listen(stub)
            runs.agent(scratch / "agent.jsonl", stub, town, AGENT)
        record = runs.record_in(scratch / "agent.jsonl", stub)
        save("agent", {"options": AGENT, "calls": _calls(stub), "record": record})
    save("runs", made)


def _listen(stub):
    stub.reset()
    stub.respond = reply_to


def _calls(stub):
    return [{"request": runs.request_body(one), "reply": reply_to(one)} for one in stub.requests]


def _run(name, folder, stub):
    whole, half = folder / "whole", folder / "half"
    whole.mkdir(parents=True)
    (whole / "plan.toml").write_text(PLAN.format(suite=SUITES[name], model=MODEL) + JUDGE * (name != "jazz"))
    shutil.copytree(runs.moved(whole, STUB_URL, stub.url), half)

    _listen(stub)
    assert runs.bench(whole).returncode == 0
    calls, (_, records) = _calls(stub), runs.results(whole, stub)

    _listen(stub)
    assert runs.bench(half, "--budget", (len(calls) // 2 - 0.5) * CALL_COST).returncode == 1
    paid = len(stub.requests)
    if name == "jazz":
        _journal_next_task(whole / "run", half / "run", calls[paid])
        paid += 1
    assert [len([*half.glob(f"run/{part}/*")]) for part in ("episodes", "journal")] in ([1, 1], [3, 1])
    (half / "run" / "report.html").unlink()
    pack(f"run-{name}", files_in(runs.moved(half, stub.url, STUB_URL)))
    report = runs.report(half)

    _listen(stub)
    assert runs.bench(runs.moved(half, STUB_URL, stub.url)).returncode == 0
    manifest, resumed = runs.results(half, stub)
    assert (_calls(stub), resumed) == (calls[paid:], records)
    return {"unpaid": calls[paid:], "manifest": manifest, "records": records, "report": report}


def _journal_next_task(whole, half, call):
    """A task is one request, so only a crash leaves one half paid. This leaves what that crash would."""
    cell = json.loads((whole / "run.json").read_text())["plans"][0]["cells"][len([*half.glob("episodes/*")])]
    (path,) = whole.glob(f"episodes/*--{cell}--0.jsonl")
    (paid,) = json.loads(path.read_text().splitlines()[1])["calls"]
    Journal(half / "journal" / path.name).append(request_hash(call["request"]["messages"]), Call(**paid))
