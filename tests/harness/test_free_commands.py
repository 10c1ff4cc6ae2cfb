import json

import pytest

from harness.call_checks import check_calls
from middleham.errors import BadInput
from scoring.replay import replay_file
from scoring.report.publish import build_report
from tests.support.stub_model import move

LINES = [
    move("journal"),
    "inventory",
    move("go", "Hale"),
    move("go", "Hale"),
    move("say", message="Good day."),
]


def test_with_the_option_a_model_types_what_a_person_may_and_is_reported_apart(stub, run_here, tmp_path):
    flags = {"suite": "intrigue", "objectives": ["keep_promises"], "seeds": 1}
    played = {}
    for name, agent in (("plain", {}), ("free", {"free_commands": True})):
        stub.reset()
        stub.answer_with(*LINES, move("wait"))
        assert run_here(agents=[{"model": "openai/m", **agent}], out=tmp_path / name, **flags).run() == 0
        replayed = replay_file(next(tmp_path.glob(f"{name}/episodes/*")), check_calls)
        assert replayed.difference is None
        played[name] = replayed.record.turns
    assert [turn["line"] for turn in played["plain"][:5]] == ["look", "look", "go hale", "go hale", "look"]
    assert [turn["line"] for turn in played["free"][:3]] == ["go hale", "go hale", "say Good day."]
    assert (len(played["free"][0]["calls"]), played["free"][2]["signal"]["act"]) == (3, "chat")
    system, shown = (message["content"] for message in stub.requests[2]["messages"])
    assert "- journal: " in system
    assert "> journal\nYour aim: " in shown
    assert "\n> inventory\nYou " in shown
    assert json.loads((tmp_path / "free" / "run.json").read_text())["agents"]["openai/m"]["free_commands"]
    assert len({agent["name"] for agent in build_report([tmp_path]).agents()}) == 2
    with pytest.raises(BadInput, match="openai/m's"):
        run_here(agents=["openai/m"], out=tmp_path / "free", **flags)


def test_jazz_refuses_the_option(run_here):
    with pytest.raises(BadInput, match="jazz has no use for free commands"):
        run_here(suite="jazz", agents=[{"model": "openai/m", "free_commands": True}])
