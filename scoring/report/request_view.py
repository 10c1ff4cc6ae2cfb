"""What a model was sent in each turn, as the viewer takes it: only what differs from the turn before."""

import json
from collections.abc import Iterable

from middleham.errors import BadInput
from middleham.records import Entry, Record, Seat
from middleham.text import one_line, printable
from scoring.recorded_chat import Asked, requests_of


def add_requests(transcript: Entry, record: Record, seat: Seat, prompts: Iterable[str]) -> None:
    """Gives each of the transcript's `turns` in which a model was asked a `request`."""
    agent = record.head_of(seat).get("agent")
    if not (isinstance(agent, dict) and agent.keys() & {"settings", "harness"}):
        return
    turns, last = dict(enumerate(transcript.get("turns", ()), 1)), list[str]()
    try:
        for asked in requests_of(record, seat, prompts):
            if asked.played and asked.turn in turns:
                lines = _text(asked).splitlines()
                kept = _shared(last, lines)
                turns[asked.turn]["request"], last = (kept, printable("\n".join(lines[kept:]))), lines
    except BadInput as unsettled:
        for (mover, number), move in record.moves().items():
            if mover == seat and move.get("calls") and number in turns:
                turns[number].setdefault("request", one_line(f"The record doesn't settle it: {unsettled}."))


def _text(asked: Asked) -> str:
    parts = [f"[tools]\n{json.dumps(asked.tools)}"] if asked.tools else []
    for message in asked.messages:
        calls = (
            f"{one['function']['name']} {one['function']['arguments']}"
            for one in message.get("tool_calls", ())
        )
        parts.append("\n".join(filter(None, [f"[{message['role']}]", message["content"], *calls])))
    return "\n\n".join(parts)


def _shared(last: list[str], lines: list[str]) -> int:
    """How many lines the two begin with, short of all."""
    most = min(len(last), len(lines) - 1)
    return next((index for index in range(most) if last[index] != lines[index]), most)
