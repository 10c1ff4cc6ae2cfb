"""One plan with several suites: one budget, one page, and no call paid for twice."""

import json

import pytest

from cli.app import app
from harness.suite_plans import make_plans
from middleham.errors import BadInput, MiddlehamError
from tests.support.stub_model import Answer, move

# A request costs a cent.
MODEL = 'model = "openai/player"\ninput_price = 100\noutput_price = 0'


@pytest.fixture
def plans(tmp_path):
    def make(text, *suites, **flags):
        (tmp_path / "plan.toml").write_text(text)
        return make_plans(tmp_path / "plan.toml", suites, {"out": tmp_path / "out"} | flags, {})

    return make


def test_two_suites_share_a_budget_resume_for_free_and_end_in_one_page(run_here, stub, tmp_path, capsys):
    plan, out = tmp_path / "plan.toml", tmp_path / "out"
    plan.write_text(
        f'out = "out"\nconcurrency = 1\n[[agents]]\n{MODEL}\napi_base = "{stub.url}"\n'
        '[[suites]]\nsuite = "jazz"\nseeds = 3\n'
        '[[suites]]\nsuite = "classic"\nseeds = 1\nrepeats = 1\nobjectives = ["gain_watch_trust"]\n'
    )
    stub.answer_with(*[Answer("C E G | C E G | C E G | C E G")] * 3, move("look"))

    def bench(*options):
        assert not app(["bench", str(plan), *options], standalone_mode=False)
        return capsys.readouterr().out

    rows = [line.split() for line in bench("--dry-run").splitlines()[1:4]]
    assert [row[:4] for row in rows[:2]] == [
        ["jazz-house:", "openai/player", "3", "3"],
        ["classic:", "openai/player", "1", "50"],
    ]
    assert (rows[2][:3], stub.requests, out.exists()) == (["Total", "4", "53"], [], False)

    with pytest.raises(MiddlehamError, match=r"the budget of \$0.095 is spent"):
        bench("--budget", "0.095")
    assert len(stub.requests) == 10
    # A suite that is no longer named was paid for all the same.
    with pytest.raises(MiddlehamError, match="budget"):
        bench("--budget", "0.095", "--suite", "classic")
    assert len(stub.requests) == 10

    last_table = bench("--budget", "1").rpartition("Every suite")[2]
    assert len(stub.requests) == 53
    assert [line.split()[-1] for line in last_table.splitlines() if "openai/player" in line] == ["$0.53"]
    assert [path.relative_to(out).as_posix() for path in out.rglob("*.html")] == ["report.html"]
    assert "<h3>Every suite</h3>" in (out / "report.html").read_text()

    bench("--budget", "1")
    assert len(stub.requests) == 53
    # Each is an ordinary run.
    assert json.loads((out / "jazz-house" / "run.json").read_text())["planned"] == {"openai/player": 3}
    bench_one = [
        "bench",
        "--suite",
        "jazz",
        "--seeds",
        "3",
        "--agent",
        "openai/player",
        "--api-base",
        stub.url,
    ]
    assert not app([*bench_one, "--out", str(out / "jazz-house")], standalone_mode=False)
    assert len(stub.requests) == 53


def test_a_setting_goes_to_the_suites_that_have_a_use_for_it(plans, tmp_path):
    made = plans(
        'seeds = 4\ntranspose = true\njudge = "openai/judge"\nagents = ["openai/a", "blind"]\n'
        "[defaults]\nfree_commands = true\n"
        '[[suites]]\nsuite = "classic"\nseeds = [7, 8]\n[[suites]]\nsuite = "jazz"\n'
    )
    classic, jazz = made.each
    assert (classic.seeds, classic.seed_list, jazz.seeds) == (None, [7, 8], 4)
    assert (classic.transpose, jazz.transpose, classic.judge.model, jazz.judge) == (
        False,
        True,
        "openai/judge",
        None,
    )
    assert [(agent.model, agent.free_commands) for agent in classic.agents] == [
        ("openai/a", True),
        ("blind", True),
    ]
    assert [(agent.model, agent.free_commands) for agent in jazz.agents] == [("openai/a", False)]
    assert made.notices == ["blind is not built in for jazz, so it sits that suite out."]
    assert classic.out.parent == jazz.out.parent == made.folder == tmp_path / "out"


@pytest.mark.parametrize("key", ["suite", "suites"])
def test_the_command_line_overrides_the_file(plans, key):
    text = f'{key} = ["classic", "jazz"]\nseeds = 3'
    assert [(plan.suite, plan.seeds) for plan in plans(text, seeds=2).each] == [("classic", 2), ("jazz", 2)]
    assert [plan.suite for plan in plans(text, "market", "jazz", "market").each] == ["market", "jazz"]


def test_one_suite_is_a_run_by_itself_and_several_never_enter_its_folder(plans, tmp_path):
    (only,), folder, _ = plans('suite = "classic"', "jazz")
    assert (only.suite, only.out, folder) == ("jazz", tmp_path / "out", None)
    only.out.mkdir()
    (only.out / "run.json").write_text("{}")
    with pytest.raises(BadInput, match="is the run of one suite"):
        plans("seeds = 1", "classic", "jazz")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("suites = []", "write a list of names"),
        ('suites = "classic, jazz"', "write a list of names"),
        ('[[suites]]\nname = "jazz"', "write a list of names"),
        ('suite = "jazz"\nsuites = ["jazz"]', "not both"),
        ('suites = ["classic", "jaz"]', "is no suite"),
        ('suites = ["jazz", "jazz"]', "name each suite once"),
        ('[[suites]]\nsuite = "jazz"\nbudget = 3', "budget is for the whole plan"),
        ('[[suites]]\nsuite = "jazz"\nseed = 3', "seed"),
        ('[[suites]]\nsuite = "classic"\ntranspose = true', "has no use for transpose"),
        ('suites = ["classic", "market"]\ntranspose = true', "none of these suites has a use for transpose"),
        ('suites = ["classic", "market"]\nobjectives = ["trade_well"]', "in the classic suite: there is no"),
        ('suites = ["classic", "jazz"]\nagents = ["trader"]', "can play none of these"),
        ('suites = ["classic", "jazz"]\nagents = ["blind"]', "none of the agents can play jazz"),
        (f'suites = ["classic", "jazz"]\n[[agents]]\n{MODEL}\nprompt = "Go."', "written for one game"),
    ],
)
def test_a_mistake_in_any_suite_is_named_before_anything_is_played(plans, text, cause):
    with pytest.raises(BadInput, match=cause):
        plans(text)
