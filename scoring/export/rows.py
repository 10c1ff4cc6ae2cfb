"""The rows of an export. Each shape has the same columns under every rule set, and each column one type."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from middleham.records import Entry, Record, Seat
from scoring.recorded_chat import Asked, requests_of
from scoring.replay import Replay
from scoring.report.rules import report_for
from scoring.report.summary import Summary, calls_of, cost_of, turnless_lines
from scoring.transcript import typed_line

_TOKENS = ("prompt_tokens", "completion_tokens", "reasoning_tokens", "cached_tokens")
_LARGEST = 2**63


@dataclass(frozen=True)
class Part:
    """One seat's part in an episode. `replayed` is None if it failed before play began."""

    record: Record
    seat: Seat
    summary: Summary
    replayed: Replay | None
    prompts: Sequence[str]

    @property
    def own(self) -> Record:
        return self.replayed.record if self.replayed else self.record.by_seat()[self.seat]

    @property
    def agent(self) -> Entry:
        return _table(self.record.head_of(self.seat).get("agent"))

    @property
    def is_model(self) -> bool:
        return bool(self.agent.keys() & {"settings", "harness"})

    @property
    def score_name(self) -> str:
        return next(iter(report_for(self.summary.conditions.rules).measures.values())).key

    @property
    def score(self) -> float | None:
        return _number(self.summary.scores.get(self.score_name)) if self.summary.scored else None

    @property
    def copied_turns(self) -> int:
        """A fork begins with turns that belong to another episode."""
        return _whole(_table(self.record.header.get("forked")).get("turn")) or 0


def _about(part: Part) -> Entry:
    """The columns that every shape begins with."""
    summary = part.summary
    return {
        "episode": _text(part.record.header.get("id")) or summary.identity,
        "seat": part.seat,
        "agent": summary.player.name,
        "rules": summary.conditions.rules,
        "objective": _text(summary.objective),
        "level": _text(summary.level),
        # With one null in the column, pandas would make floats of the rest, and round the large ones.
        "seed": _whole(summary.seed) or 0,
        "outcome": summary.outcome,
        "won": summary.outcome == "won",
        "score": part.score,
    }


def episode_rows(part: Part) -> Iterator[Entry]:
    summary, own = part.summary, part.own
    header, conditions, calls = own.header, summary.conditions, calls_of(*own.turns, own.end)
    scores = {name: _number(value) for name, value in summary.scores.items()}
    yield _about(part) | {
        "score_name": part.score_name,
        "scores": _json(scores) if summary.scored else None,
        "scored": summary.scored,
        "forfeit": summary.forfeit,
        "error": _text(summary.error),
        "ending": _text(part.replayed and part.replayed.result.get("ending")),
        "turns": _whole(summary.turns),
        "invalid_turns": sum(not turn["valid"] for turn in part.replayed.turns) if part.replayed else 0,
        "unusable_replies": summary.parse_failures,
        "turnless_lines": summary.turnless,
        "kind": summary.player.kind,
        "model": _text(_table(part.agent.get("settings")).get("model")),
        "mode": summary.player.mode if part.is_model else None,
        "settings": _json(part.agent or None),
        **_spending(calls),
        "cost": summary.cost,
        "task": _text(_table(header.get("task") or _table(header.get("deal")).get("task")).get("id")),
        "repeat": _whole(header.get("repeat")),
        "split": _text(header.get("split")),
        "judge": _text(conditions.judge),
        "content": _text(conditions.content),
        "against": _text(conditions.against),
        "practice": conditions.practice,
        "forked_from": _text(_table(header.get("forked")).get("from")),
        "forked_at": part.copied_turns if "forked" in header else None,
        "mismatch": _text(summary.difference),
        "started": _text(header.get("started")),
        "file": Path(summary.file).name,
    }


def turn_rows(part: Part) -> Iterator[Entry]:
    if not part.replayed:
        return
    about, entries = _about(part), part.record.turns
    states = [entry.get("state") for entry in entries if entry["type"] == "round"]
    leavings = (one["round"] for one in entries if one["type"] == "leave" and one["seat"] == part.seat)
    # A published run has only a total, and the server's copy none of a player's calls.
    has_calls = part.summary.cost is not None and "source" not in part.record.header
    left_in = min(leavings, default=math.inf)
    for recorded, replayed in zip(part.own.turns, part.replayed.turns, strict=False):
        number, calls = replayed["turn"], calls_of(recorded)
        if number <= part.copied_turns:
            continue
        answer = next((one for one in calls[::-1] if one.get("role") == "player"), {})
        moved = replayed["action"] is not None and number < left_in
        in_town = {key: replayed[key] for key in ("room", "standing") if key in replayed}
        yield about | {
            "turn": number,
            "moved": moved,
            "line": _text(typed_line(recorded, replayed)) if moved else None,
            "action": _json(replayed["action"]) if moved else None,
            "valid": replayed["valid"] if moved else None,
            "unusable": _text(recorded.get("parse_failure")),
            "turnless_lines": turnless_lines(recorded),
            "text": _text(recorded.get("text") or replayed["text"]),
            "signal": _json(replayed["signal"]),
            "events": _json(replayed["events"]),
            "state": _json((states[number - 1] if part.record.has_seats else in_town) or None),
            "reply": _text(answer.get("reply")),
            "reasoning": _text(answer.get("reasoning")),
            "finish_reason": _text(answer.get("finish_reason")),
            **_spending(calls),
            "cost": cost_of(calls) if calls or has_calls else None,
        }


def chat_rows(part: Part, mode: str | None) -> Iterator[Entry]:
    """Each ends with a reply that was played as it stood. A growing conversation is one row."""
    as_if = mode or (None if part.is_model else "prompt")
    about = _about(part) | {"mode": as_if or part.summary.player.mode, "as_sent": as_if is None}
    # Written as if a model had chosen it, the line that stood in for an unusable reply would look meant.
    unusable = {
        number
        for (seat, number), move in part.record.moves().items()
        if seat == part.seat and move.get("parse_failure")
    }
    unusable.update(part.record.header.get("api_error_turns", ()) if "source" in part.record.header else ())
    last: Asked | None = None

    def row(asked: Asked) -> Entry:
        tools = {"tools": asked.tools} if asked.tools else {}
        return {"messages": [*asked.messages, asked.reply], **tools, **about, "turn": asked.turn}

    for asked in requests_of(part.record, part.seat, part.prompts, as_if):
        if asked.played and asked.turn not in unusable and asked.turn > part.copied_turns:
            if last and asked.messages[: len(last.messages) + 1] != [*last.messages, last.reply]:
                yield row(last)
            last = asked
    if last:
        yield row(last)


def _spending(calls: Sequence[Entry]) -> Entry:
    """Of the player's own calls. A count that no call states is unknown."""
    own = [call for call in calls if call.get("role") == "player"]
    spending: Entry = {"calls": len(own)}
    for name in _TOKENS:
        counts = [count for call in own if (count := _whole(call.get(name))) is not None]
        spending[name] = _whole(sum(counts)) if counts else None
    waits = [wait for call in own if (wait := _number(call.get("latency"))) is not None]
    return spending | {"latency": _number(round(sum(waits), 4)) if waits else None}


def _table(value: Any) -> Entry:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str | None:
    return None if value in (None, "") else str(value)


def _whole(value: Any) -> int | None:
    return value if type(value) is int and abs(value) < _LARGEST else None


def _number(value: Any) -> float | None:
    return float(value) if isinstance(value, int | float) and abs(value) < _LARGEST else None


def _json(value: Any) -> str | None:
    """What differs in shape between rule sets is text, so that its column has one type."""
    return None if value is None else json.dumps(value, separators=(",", ":"))
