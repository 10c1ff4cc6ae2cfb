"""The dry run's bounds, against runs in which the stub spends all that it can."""

import pytest

from agents.model_settings import model_settings
from agents.models import Model
from harness.estimate import describe, estimate
from middleham import BadInput, Client
from tests.support.stub_model import PRICES, billing, move, signal

LIMIT = 200


def talkative(stub, bytes_a_token):
    """The player speaks at its limit, and the judge answers at its last try."""

    def reply_to(request):
        if request["model"] == "judge":
            tries = sum(asked["model"] == "judge" for asked in stub.requests)
            return "Hmm." if tries % 3 else signal()
        question, words = request["messages"][1]["content"], ("So. " * LIMIT)[: LIMIT * bytes_a_token - 70]
        if "Turn: " not in question:
            return "play C | D | E | F"
        if "Turn: 1 of" in question or "Turn: 2 of" in question:
            return move("go", "north")
        return move("talk", "captain" if "Objective: " in question else "nobody", message=words)

    return billing(reply_to, bytes_a_token)


@pytest.mark.parametrize("bytes_a_token", [1, 4])
@pytest.mark.parametrize(
    ("suite", "objective"),
    [("classic", "identify_marked_contact"), ("intrigue", "repair_name"), ("jazz", None)],
)
def test_no_run_costs_more_and_the_dearest_comes_near(stub, run_here, suite, objective, bytes_a_token):
    stub.respond = talkative(stub, bytes_a_token)
    agent = {"model": "openai/m", "max_tokens": LIMIT, **PRICES}
    run = run_here(suite=suite, agents=[agent], objectives=objective and [objective], seeds=1, repeats=1)
    (row,) = estimate(run)
    assert run.run() == 0
    assert len(stub.requests) == row.calls == row.most_calls
    assert run.meter.spent <= row.most <= 6 * run.meter.spent


def test_the_judges_tries_are_counted(stub, run_here):
    stub.respond = talkative(stub, 4)
    player, judge = ({"model": f"openai/{name}", "max_tokens": LIMIT, **PRICES} for name in ("m", "judge"))
    run = run_here(agents=[player], judge=judge, objectives=["identify_marked_contact"], seeds=1, repeats=1)
    _, row = estimate(run)
    assert run.run() == 0
    costs = [call["cost"] for call in run.folder.paid_calls() if call["role"] == "judge"]
    # It takes two turns to find anyone.
    assert len(costs) == row.most_calls - 2 * 3
    assert sum(costs) <= row.most <= 3 * sum(costs)


@pytest.mark.parametrize(
    ("flags", "calls", "most_calls"),
    [({}, 705, 705), ({"objectives": ["keep_promises"]}, 150, 150), ({"free_commands": True}, 705, 945)],
)
def test_each_objective_has_its_own_turns(run_here, flags, calls, most_calls):
    agent = {"model": "openai/m", "free_commands": "free_commands" in flags}
    rows = estimate(run_here(suite="intrigue", seeds=3, agents=[agent], objectives=flags.get("objectives")))
    assert describe(rows).split("\n")[2].split()[2::4] == [str(calls), str(most_calls)]


def test_a_long_prompt_is_priced_at_its_tier():
    model = Model(model_settings("gemini/gemini-2.5-pro", max_tokens=1), "player")
    assert model.most_price_for(400_000) == pytest.approx(4 * model.most_price_for(200_000), rel=0.01)


@pytest.mark.parametrize(
    ("flags", "size"),
    [
        ({"seeds": 100_000, "repeats": 1000}, "200,000,000"),
        ({"suite": "intrigue", "seeds": 100_000, "repeats": 1000}, "400,000,000"),
        ({"suite": "intrigue", "seeds": 500, "agents": [f"openai/{n}" for n in range(51)]}, "102,000"),
    ],
)
def test_too_large_a_plan_is_refused(run_here, flags, size):
    with pytest.raises(BadInput, match=f"{size} episodes, and a plan may have 100,000"):
        run_here(**flags)


def test_a_private_server_refuses_too_large_a_suite_and_goes_on(private):
    with Client(private, records=False) as client:
        with pytest.raises(BadInput, match="may have 100,000"):
            client.suite("classic", seeds=100_000, repeats=1000)
        assert len(client.suite("classic")) == 50
