"""The little that a report keeps of each episode, whatever its rules."""

import hashlib
import json
import math
from dataclasses import dataclass, field
from sys import intern
from typing import Any, NamedTuple

from middleham.records import FINISHED, Record
from middleham.text import shorten

# The outcome of a record that says it finished, but whose moves don't lead to an end.
UNREPLAYABLE = "unreplayable"
SCORE_TABLE = "score table"
LONGEST_NAME = 200


class Conditions(NamedTuple):
    """Episodes are pooled only where all of this is the same. An empty field is one that is not known."""

    rules: str
    judge: str = ""
    content: str = ""
    source: str = ""
    practice: bool = False
    # At a table: `house` if it had every other seat, or else `players`.
    against: str = ""


class Player(NamedTuple):
    """`settings` is the header's `agent` as canonical JSON, or empty."""

    name: str
    kind: str = "agent"
    settings: str = ""


@dataclass(slots=True)
class Summary:
    """`identity` is the same for two copies of one episode. A count or cost of None is unknown, not 0."""

    identity: str
    file: str
    conditions: Conditions
    player: Player
    objective: str
    seed: int | None
    outcome: str
    error: str = ""
    cost: float | None = None
    parse_failures: int | None = None
    turns: int | None = None
    scores: dict[str, float] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    failures: dict[str, list[int]] = field(default_factory=dict)
    difference: str = ""
    # Empty in a game for one.
    seat: str = ""
    # Whether a jazz task was moved from its recorded key. None without a task.
    transposed: bool | None = None
    # Whatever else the report for its rules keeps of a scored episode.
    details: Any = None

    @property
    def scored(self) -> bool:
        return self.outcome in FINISHED


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def summarise(record: Record, file: str, in_run: bool) -> Summary:
    """What the record says of itself. Scores are added from its replay."""
    header, end = record.header, record.end
    # Only the client sees a player's calls, so the server's own copy can't tell free from unknown.
    saw_calls = in_run or "agent" in header or "repeat" in header
    player = _player(header.get("player"), header.get("agent"))
    moves = [(turn.get("action"), turn.get("signal")) for turn in record.turns]
    summary = Summary(
        identity=fingerprint(
            [header.get(key) for key in ("id", "started", "objective", "seed", "seat")], player.name, moves
        ),
        file=file,
        conditions=Conditions(
            _label(header.get("rules")),
            _label(header.get("judge")),
            _label(header.get("content")),
            _label(header.get("source")),
            header.get("practice") is True,
            _label(header.get("against")),
        ),
        player=player,
        objective=_label(header.get("objective")),
        seed=header["seed"] if type(header.get("seed")) is int else None,
        outcome=intern(end["outcome"]),
        turns=len(record.turns),
        seat=_label(header.get("seat")),
    )
    if isinstance(task := header.get("task"), dict):
        summary.transposed = bool(task.get("shift"))
    if summary.outcome == "error":
        summary.error = _label(end.get("error")) or "no cause was recorded"
    calls = calls_of(*record.turns, end)
    if isinstance(header.get("agent"), dict) and "program" in header["agent"]:
        # What a user's own program spends is not seen.
        return summary
    if "source" in header:
        summary.cost = _dollars(end.get("published_cost"))
        failures = end.get("published_parse_failures")
        summary.parse_failures = failures if type(failures) is int else None
    elif saw_calls or player.kind == "person" or any(call.get("role") == "player" for call in calls):
        costs = [cost for call in calls if (cost := _dollars(call.get("cost"))) is not None]
        summary.cost = math.fsum(costs) if len(costs) == len(calls) else None
        summary.parse_failures = sum(bool(turn.get("parse_failure")) for turn in record.turns)
    return summary


def calls_of(*entries: dict[str, Any]) -> list[dict[str, Any]]:
    """The entries' model calls. Replay doesn't check them, so a damaged one is a call that says nothing."""
    lists = (entry.get("calls") or [] for entry in entries)
    calls = (call for found in lists for call in (found if isinstance(found, list) else [None]))
    return [call if isinstance(call, dict) else {} for call in calls]


def _player(player: Any, agent: Any) -> Player:
    known = player if isinstance(player, dict) else {}
    return Player(
        _label(known.get("name")) or "unnamed",
        "person" if known.get("kind") == "person" else "agent",
        intern(json.dumps(agent, sort_keys=True)) if agent else "",
    )


def _label(value: Any) -> str:
    # Interned, since thousands of episodes repeat the same few.
    return "" if value is None else intern(shorten(str(value), LONGEST_NAME))


def _dollars(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < 1e12 else None
