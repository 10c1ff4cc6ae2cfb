"""A run's money, when the provider fails."""

import pytest

from agents import models
from agents.calls import OutOfCredit
from harness.bench import Bench
from harness.plan import make_plan
from middleham.records import read_record
from scoring.replay import replay
from tests.support.providers import error, openai
from tests.support.stub_model import move


def test_failed_requests_count_against_the_budget_and_the_record_through_two_resumes(
    stub, tmp_path, monkeypatch
):
    """The model has no price but OpenRouter's own figures: a cent a request, and every second one fails."""
    monkeypatch.setattr(models, "FIRST_BACKOFF", 0.001)

    def bench(budget):
        flags = {
            "agents": ["openrouter/a/b"],
            "objectives": ["identify_marked_contact"],
            "seeds": 1,
            "repeats": 1,
        }
        run = Bench(make_plan(None, flags | {"out": tmp_path, "budget": budget}, {"api_base": stub.url}))
        assert run.run() == 0
        return run.meter

    def respond(request):
        if len(stub.requests) == 31:
            return error(402, "Insufficient credits", code=402)
        return openai(move("look"), "abort" if len(stub.requests) % 2 else "stop", {"cost": 0.01})

    stub.respond = respond
    meter = bench(0.145)
    assert "budget" in str(meter.halt)
    assert (len(stub.requests), meter.spent) == (15, pytest.approx(0.15))

    meter = bench(5)
    assert isinstance(meter.halt, OutOfCredit)
    assert "no credit left" in str(meter.halt)
    assert (len(stub.requests), meter.spent) == (31, pytest.approx(0.30))

    meter = bench(5)
    record = read_record(next(tmp_path.glob("episodes/*")))
    assert (meter.halt, len(stub.requests), replay(record).difference) == (None, 100, None)
    assert sum(call["cost"] for call in record.calls()) == pytest.approx(meter.spent) == 0.99
    assert [len(turn["calls"]) for turn in record.turns] == [1] * 50
    assert {call["native_finish_reason"] for call in record.end["calls"]} == {"abort"}
