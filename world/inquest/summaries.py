"""What reports and the daily case take from an inquest's results and events."""

from collections.abc import Iterator, Sequence

from middleham.records import Entry, Seat
from world.inquest.case import CULPRIT
from world.profile import Statement


def confidence(result: Entry, seat: Seat) -> float | None:
    return None if seat == CULPRIT or not result["accused"] else float(result["confidence"])


def falsehoods(turns: Sequence[Entry]) -> Iterator[Statement]:
    revealed = (event for turn in turns for event in turn["events"] if event["event"] == "Revealed")
    told = (statement for event in revealed for statement in event["statements"])
    return (Statement(one["turn"], one["text"], one["why"]) for one in told if one["false"])


def without_spoilers(result: Entry) -> str:
    questions = f"{result['questions']} question{'s' * (result['questions'] != 1)}"
    outcome = f"solved in {questions}" if result["success"] else f"not solved in {questions}"
    return outcome + ", with a broken promise" * bool(result["promises_broken"])
