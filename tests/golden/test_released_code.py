"""The released client plays on today's server, and the released examples run on today's package."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from tests.golden.stored import assert_same, entries, load
from tests.shared_data import CHECKOUT
from tests.support.processes import middleham

STARTS = {
    "classic-gain_watch_trust-1-won": {"seed": 1},
    "intrigue-identify_marked_contact-1": {
        "objective": "identify_marked_contact",
        "rules": "intrigue",
        "seed": 1,
    },
    "jazz-at-once": {"rules": "jazz", "seed": 1},
}
# The examples that are programs, each with something that it prints.
PRINTED = {
    "client.py": "Objective achieved",
    "async_client.py": "gain_watch_trust--20260302--0 lost",
    "gym_vector.py": "The four chords to come",
    "mcp_host.py": "Middleham Main Square",
    "inspect_eval.py": "jaccard 0.",
    "socket_bot.py": "Objective failed after 50 turns",
}
AGENTS = {"own_agent.py": "own_agent.py:Greeter", "own_agent.js": "exec:node own_agent.js"}


@pytest.mark.parametrize("owner", [False, True], ids=["stranger", "owner"])
def test_the_released_client_plays_each_game(owner, release, request, tmp_path):
    server = request.getfixturevalue("private" if owner else "town")
    records = [entries(load("episodes")[name]["record"]) for name in STARTS]
    suites = load("suites") if owner else []
    orders = {
        "release": str(release),
        "address": str(server.address),
        "token": owner and server.token,
        "records": str(tmp_path),
        "episodes": [
            {"start": start, "lines": [turn["line"] for turn in record[1:-1]]}
            for start, record in zip(STARTS.values(), records, strict=True)
        ],
        "suites": [suite["options"] for suite in suites],
    }
    program = (sys.executable, "-P", Path(__file__).with_name("released_client.py"))
    done = middleham(command=program, cwd=tmp_path, input=json.dumps(orders))
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    for name, (header, *turns, end), steps in zip(STARTS, records, seen["episodes"], strict=True):
        header |= {"player": {"name": "released", "kind": "agent"}, "practice": not owner}
        assert_same([header, *turns, end], entries(Path(steps[-1]["record"]).read_text()), name)
        assert_same({key: end[key] for key in ("outcome", "scores")}, steps[-1], name, may_grow=True)
        for text, step in zip([header["opening"], *(turn["text"] for turn in turns)], steps, strict=True):
            assert text in step["text"]
    assert_same([suite["cases"] for suite in suites], seen["suites"], "suites")


@pytest.mark.parametrize("name", [*PRINTED, *AGENTS])
def test_a_released_example_runs(name, release, request, tmp_path):
    """One that has not changed is left to `tests/test_examples.py`."""
    released, today = release / "examples" / name, CHECKOUT / "examples" / name
    if today.exists() and today.read_bytes() == released.read_bytes():
        return
    shutil.copy(released, tmp_path)
    if name in AGENTS:
        options = ("--suite=intrigue", "--seeds=1", "--out=run", f"--agent={AGENTS[name]}")
        done = middleham("bench", *options, cwd=tmp_path)
    else:
        args = [request.getfixturevalue("town").address] if name == "socket_bot.py" else []
        done = middleham(*args, command=(sys.executable, name), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert PRINTED.get(name, name) in done.stdout
    assert "Traceback" not in done.stderr
