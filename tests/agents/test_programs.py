"""Own agents, as child processes that play on a real server."""

import asyncio
import os
import shlex
import textwrap

import psutil
import pytest

from agents.journal import Journal
from agents.program_agent import ProgramAgent
from agents.programs import Program
from middleham.connection import Connection
from middleham.driver import Driver
from middleham.errors import BadInput
from middleham.records import read_record
from middleham.wire import Address
from tests.shared_data import CHECKOUT
from tests.support.processes import alive, middleham, start, wait_until

CLASSIC, JAZZ = "episode start gain_watch_trust", "episode start next_notes"
# Starts a child that lasts as long as its file `pid`, and waits until the child has written it.
LEAVE_A_CHILD = (
    "sh -c 'echo $$ > pid; while [ -e pid ]; do sleep 1; done' & until [ -s pid ]; do sleep 0.01; done"
)


def write(folder, source, name="bot.py"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(textwrap.dedent(source))


def shell(script):
    return f"exec:sh -c {shlex.quote(script)}"


def noted_process(folder):
    """The process whose id the agent wrote down, or None if it has gone."""
    pid = int(wait_until(lambda: (folder / "pid").exists() and (folder / "pid").read_text().strip()))
    return psutil.Process(pid) if psutil.pid_exists(pid) else None


@pytest.fixture
def play(private, tmp_path):
    async def episode(agent, line=JAZZ, timeout=60):
        program = ProgramAgent(Program.named(agent, timeout, tmp_path))
        async with await Connection.open(Address.parse(private.address)) as connection:
            return await Driver(connection, program, Journal(tmp_path / "calls")).play(line)

    return lambda *args, **options: asyncio.run(episode(*args, **options))


def test_prints_slips_and_free_commands_cost_nothing(play, tmp_path, capsys):
    source = """
        import os, sys
        print('{"line": "quit"}')

        class Noisy:
            lines = iter(["help", "play H", "x" * 5000, "play C E G", "D | E | F"])
            errors = []

            async def act(self, seen):
                os.write(1, b'\\x1b[2J\\xff{"line": "quit"}\\n')
                assert sys.stdin.read() == ""
                self.errors.append(seen.error)
                return next(self.lines)

            def finish(self, seen):
                print(self.errors, seen.done, seen.scores["jaccard"], "record" in seen.state)
        """
    write(tmp_path, source)
    record = play("bot.py:Noisy")
    assert [turn["line"] for turn in record.turns] == ["play C E G", "D | E | F"]
    shown = capsys.readouterr().err
    assert f"[None, None, 'refused', 'too_long', None] True {record.end['scores']['jaccard']} False" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("is_package", [True, False])
def test_an_agent_has_its_own_agents_and_server(play, tmp_path, monkeypatch, is_package):
    # As an editable install has it.
    monkeypatch.setenv("PYTHONPATH", str(CHECKOUT))
    if is_package:
        write(tmp_path, "", "agents/__init__.py")
    write(tmp_path, "FIRST = 'C | D'", "agents/notes.py")
    write(tmp_path, "LAST = 'E | F'", "server/notes.py")
    source = f"""
        import importlib.util, middleham, server.notes
        from {"." if is_package else "agents."}notes import FIRST

        def act(seen):
            assert isinstance(seen, middleham.Observation) and not importlib.util.find_spec("world")
            return FIRST + " | " + server.notes.LAST
        """
    write(tmp_path, source, "agents/my bot.py")
    record = play("agents/my bot.py:act")
    assert record.end.get("error") is None
    assert record.turns[0]["line"] == "C | D | E | F"


def test_any_program_may_chatter_and_answer_ahead(play, tmp_path):
    lines = [
        "starting",
        "[1]",
        '{"line": 4}',
        "x" * 3_000_000,
        '\ufeff{"line": "C | D"}\r',
        '{"line": "E | F"}',
    ]
    (tmp_path / "moves").write_text("\n".join(lines))
    assert [turn["line"] for turn in play("exec:cat moves").turns] == ["C | D", "E | F"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (
            "raise KeyError(os.environ['MY_API_KEY'])",
            "status 1 before the end. Its last output: KeyError: '[key]'",
        ),
        ("os.kill(os.getpid(), 9)", "killed by signal 9"),
        ("return None", "act must return the line to type, and returned None"),
        ("return 'inventory'", "20 lines in a row spent no turn"),
        ("return 'quit'", "left before the end"),
        ("return 'episode leave'", "left before the end"),
    ],
)
def test_a_failure_is_an_error_and_no_score(play, tmp_path, monkeypatch, capsys, body, cause):
    monkeypatch.setenv("MY_API_KEY", "sk-a-very-secret-key")
    write(
        tmp_path, f"import os\ndef act(seen):\n if not seen.state['episode']['turns']: return 'look'\n {body}"
    )
    record = play("bot.py:act", CLASSIC)
    assert (record.end["outcome"], record.end["scores"], len(record.turns)) == ("error", None, 1)
    assert cause in record.end["error"]
    assert record.end["fault"] == "agent"
    assert "sk-a-very" not in record.text() + capsys.readouterr().err


@pytest.mark.parametrize(
    ("ending", "timeout", "cause"),
    [("wait", 2, 'sent no {"line": ...} in 2 s. Its last output: look'), ("exit 3", 60, "status 3")],
)
def test_a_hung_or_dead_program_leaves_no_children(play, tmp_path, ending, timeout, cause):
    record = play(shell(f"{LEAVE_A_CHILD}; echo look; {ending}"), timeout=timeout)
    assert cause in record.end["error"]
    assert record.end["fault"] == "agent"
    wait_until(lambda: not ((child := noted_process(tmp_path)) and alive(child)))


@pytest.mark.parametrize("agent", ["exec:./no-interpreter", shell("no-such-program")])
def test_a_program_that_could_not_be_started_forfeits_nothing(play, tmp_path, agent):
    write(tmp_path, "#!/no/such/interpreter", "no-interpreter")
    (tmp_path / "no-interpreter").chmod(0o700)
    record = play(agent)
    assert "could not be started" in record.end["error"]
    assert (record.end["fault"], record.forfeits()) == ("ours", {})


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("none.py:Bot", "none.py can't be read"),
        ("bot.py", "as in bot.py:MyAgent"),
        ("bot.py:Other", "has no Other"),
        ("bot.py:Bot", "needs a method act"),
        ("broken.py:Bot", "No module named 'nowhere'"),
        ("exec:", "give the command"),
        ("exec:no-such-program", "was not found"),
        ("exec:./bot.py", "is not executable"),
        ("exec:sh -c 'x", "no closing quotation"),
        ("exec:sh sk-a-very-secret-key", "can't hold a key"),
    ],
)
def test_an_agent_that_cannot_run_is_refused_at_once(tmp_path, monkeypatch, agent, cause):
    monkeypatch.setenv("MY_API_KEY", "sk-a-very-secret-key")
    write(tmp_path, "class Bot: pass")
    write(tmp_path, "import nowhere", "broken.py")
    with pytest.raises(BadInput, match=cause):
        Program.named(agent, 60, tmp_path).checked()


def test_the_trial_import_leaves_nothing_running(tmp_path):
    write(tmp_path, f"import os\nos.system({LEAVE_A_CHILD!r})\nact = repr")
    Program.named("bot.py:act", 600, tmp_path).checked()
    wait_until(lambda: not ((child := noted_process(tmp_path)) and alive(child)))


def test_a_file_that_changes_during_a_run_stops_it(tmp_path):
    write(tmp_path, "act = repr")
    program = Program.named("bot.py:act", 60, tmp_path)
    program.require_unchanged()
    write(tmp_path, "act = str")
    with pytest.raises(BadInput, match="changed during the run"):
        program.require_unchanged()


def test_the_agent_command_plays_one_and_its_death_ends_a_hung_one(town, tmp_path):
    common = ("agent", "--connect", town.address, "--rules", "jazz", "--out", tmp_path / "one.jsonl")
    done = middleham(*common, "--agent", "examples/own_agent.py:Greeter")
    assert done.returncode == 0, done.stderr
    assert read_record(tmp_path / "one.jsonl").header["agent"]["program"] == "examples/own_agent.py:Greeter"
    command = start(*common, "--agent", shell(f"echo $$ > {tmp_path}/pid; exec sleep 300"))
    hung = noted_process(tmp_path)
    assert alive(hung)
    command.kill()
    command.communicate()
    wait_until(lambda: not alive(hung))


def test_a_crash_forfeits_one_episode_of_a_run_for_good(tmp_path):
    source = """
        import os, pathlib

        def act(seen):
            episode = seen.state["episode"]
            if episode["turns"] == 0:
                print(episode["objective"], file=open("begun", "a"))
            if episode["objective"] == "gain_watch_trust" and episode["turns"] == 3 and "CRASH" in os.environ:
                raise RuntimeError("on purpose")
            return "look"
        """
    write(tmp_path, source)
    write(tmp_path, 'agents = ["bot.py:act"]\nseeds = 1\nrepeats = 1\nout = "run"', "plan.toml")
    crashed = middleham("bench", tmp_path / "plan.toml", env=os.environ | {"CRASH": "1"})
    assert crashed.returncode == 1
    assert "RuntimeError: on purpose" in crashed.stderr
    (path,) = tmp_path.glob("run/episodes/*gain_watch_trust*")
    record = read_record(path)
    assert (record.end["outcome"], record.end["fault"], len(record.turns)) == ("error", "agent", 3)
    # As the first release kept it.
    del record.end["fault"]
    record.save(tmp_path / "run" / "errors" / path.name)
    path.unlink()
    resumed = middleham("bench", tmp_path / "plan.toml")
    assert resumed.returncode == 0, resumed.stderr
    for done in (crashed, resumed):
        assert "1 of the episodes ended by an agent's own fault. Such a forfeit is final" in done.stderr
    assert sorted((tmp_path / "begun").read_text().split()) == ["gain_watch_trust", "identify_marked_contact"]
    assert (read_record(path), list(tmp_path.glob("run/errors/*"))) == (record, [])
    write(tmp_path, "act = repr")
    changed = middleham("bench", tmp_path / "plan.toml")
    assert changed.returncode == 2
    assert "bot.py:act's source was" in changed.stderr
