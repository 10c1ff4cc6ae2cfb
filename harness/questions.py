"""What a private server tells its owner on request: things that the `middleham` package can't import."""

from dataclasses import asdict
from typing import Any

from agents.jazz.players import JAZZ_PROMPT, chart_request, parse_jazz_reply
from harness.plan import make_plan
from harness.suites import suite_for
from middleham.errors import BadInput
from middleham.text import shorten
from server.options import ServeOptions

_SUITE_OPTIONS = ("suite", "seeds", "repeats", "objectives", "transpose")


def answer(question: str, details: dict[str, Any], server: ServeOptions) -> Any:
    """The answer as JSON data."""
    if question == "suite":
        flags = {name: details.get(name) for name in _SUITE_OPTIONS}
        content = {"jazz": {"corpus": server.corpus}, "intrigue": {"scenario": server.scenario}}
        plan = make_plan(None, flags | content.get(str(flags["suite"]), {}), {})
        return [asdict(case) for case in suite_for(plan).cases]
    if question == "jazz_request":
        return chart_request(JAZZ_PROMPT, str(details.get("chart")))
    if question == "jazz_move":
        return asdict(parse_jazz_reply(str(details.get("reply")), bool(details.get("cut_off"))))
    raise BadInput(f"there is no question '{shorten(question, 40)}'")
