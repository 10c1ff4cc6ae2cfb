"""Every example runs from the installed wheel, outside the checkout, and leaves ordinary records."""

import json
import re
import shlex
import shutil
import subprocess
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest

from scoring.replay import replay_file
from scoring.report.loading import load_episodes
from tests.shared_data import CHECKOUT
from tests.support.processes import middleham

EXAMPLES = CHECKOUT / "examples"
# Each with the episodes that it finishes, and something that it prints.
PROGRAMS = {
    "client.py": (1, "Objective achieved"),
    "async_client.py": (4, "gain_watch_trust--20260302--0 lost"),
    "gym_vector.py": (4, "The four chords to come"),
    "mcp_host.py": (1, "Middleham Main Square"),
    "inspect_eval.py": (3, "jaccard 0."),
    "pettingzoo_table.py": (1, "rewards {'edda'"),
    "socket_bot.py": (1, "Objective failed after 50 turns"),
}
# These need a trainer's own environment: see test_client_distribution.py and benchmarks/trl_steps.py.
FOR_TRAINERS = ("group_rollouts.py", "trl_grpo.py", "verifiers_eval.toml")
AGENTS = ("own_agent.py", "own_agent.js")


@pytest.fixture
def folder(tmp_path, installed):
    """The user's own folder, where the names of the game's folders are taken."""
    for name in (*PROGRAMS, *AGENTS):
        shutil.copy(EXAMPLES / name, tmp_path)
    for name in ("server", "agents", "cli", "world", "jazz", "harness"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the user\\'s own module ran')")
    installed.hosts_reached()
    yield tmp_path
    assert installed.hosts_reached() == {"127.0.0.1"}


def test_no_example_is_left_out():
    assert {path.name for path in EXAMPLES.iterdir() if path.is_file()} == {*PROGRAMS, *AGENTS, *FOR_TRAINERS}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program(name, folder, installed, request):
    episodes, printed = PROGRAMS[name]
    args = [request.getfixturevalue("town").address] if name == "socket_bot.py" else []
    done = middleham(*args, command=(installed.python, name), cwd=folder)
    assert done.returncode == 0, done.stderr
    assert printed in done.stdout
    assert "Traceback" not in done.stderr
    records = [*folder.glob("records/*.jsonl"), *folder.glob("*.jsonl")]
    assert [replay_file(path).difference for path in records] == [None] * episodes
    summaries, notices = load_episodes(records, None)
    seats = 4 if name == "pettingzoo_table.py" else episodes
    assert [(one.scored, one.player.kind) for one in summaries] == [(True, "agent")] * seats
    assert not notices


def test_the_own_agents(folder, installed):
    agents = ["own_agent.py:Greeter", "exec:node own_agent.js"]
    options = ["--suite=intrigue", "--seeds=1", "--out=run", *(f"--agent={agent}" for agent in agents)]
    done = middleham("bench", *options, command=installed.middleham, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("The episode was lost.") == 4
    report = middleham("report", "run", "--json", command=installed.middleham, cwd=folder)
    rows = {row["name"]: row for row in json.loads(report.stdout)["agents"]}
    found = [[rows[agent][key] for key in ("episodes", "errors", "mismatches", "cost")] for agent in agents]
    assert found == [[4, 0, 0, None]] * 2


@pytest.mark.parametrize(
    ("extra", "origin", "wanted"),
    [
        ("gym", None, "gymnasium>="),
        ("inspect", {"url": CHECKOUT.as_uri()}, f"middleham[inspect] @ {CHECKOUT.as_uri()}"),
        (
            "mcp",
            {"url": "file:///srv/m.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}},
            "middleham[mcp] @ git+file:///srv/m.git@abc",
        ),
    ],
)
def test_a_missing_extra_names_its_install_command(extra, origin, wanted, wheel, tmp_path):
    venv.create(tmp_path, symlinks=True)
    packages, python = next(tmp_path.glob("lib/python*/site-packages")), tmp_path / "bin" / "python"
    zipfile.ZipFile(wheel).extractall(packages)
    if origin:
        (next(packages.glob("*.dist-info")) / "direct_url.json").write_text(json.dumps(origin))
    # All else that the package needs is borrowed.
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if not re.match(r"gymnasium|inspect_ai|mcp|middleham|.*\.pth$", entry.name):
            (packages / entry.name).symlink_to(entry)
    args = {"gym": ["-c", "import middleham.gym"], "inspect": ["-c", "import middleham.inspect_tasks"]}
    done = subprocess.run(
        [python, *args.get(extra, ["-m", "middleham", "mcp"])], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == (2 if extra == "mcp" else 1)
    command = shlex.split(done.stderr.partition("Install it with: ")[2])
    assert {str(python), "install"} < set(command)
    assert command[-1].startswith(wanted)
