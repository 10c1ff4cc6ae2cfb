"""The little that a report keeps of each episode, whatever its rules."""

import hashlib
import json
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from sys import intern
from typing import Any, NamedTuple

from middleham.chat import mode_of
from middleham.records import FINISHED, SOLO, Record, is_forfeit
from middleham.text import shorten

# The outcome of a record that says it finished, but whose moves don't lead to an end.
UNREPLAYABLE = "unreplayable"
# The outcome of an attempt that failed, at an episode that a run then tried again.
RETRIED = "retried"
# The outcome of an episode that a run began, and has yet to finish.
HALTED = "halted"
SCORE_TABLE = "score table"
# The origin of a run's players.
RUN = "a run"
ACCOUNT = "the account "
UNUSABLE_KINDS = (
    "empty",
    "cut_off",
    "no_command",
    "too_long",
    "incomplete",
    "refused",
    "filtered",
    "tool_call",
    "other",
)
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
    split: str = ""


class Player(NamedTuple):
    """`settings` is the header's `agent` as canonical JSON, or empty.

    A name alone says nothing of who played, so `origin` keeps namesakes apart. It is `RUN`, with the
    built-in agent that a plan renamed; or a folder's `ACCOUNT`; or, where no settings were recorded,
    the folder or the table. A program that is `unverified` gave its own name, with no account or settings.
    """

    name: str
    kind: str = "agent"
    settings: str = ""
    origin: str = ""
    unverified: bool = False

    @property
    def mode(self) -> str:
        """How its model was asked. It is part of `settings`, so no row pools two."""
        return _label(mode_of({"agent": json.loads(self.settings or "null")}))

    @property
    def came_from(self) -> str:
        """The origin without the rest of its path, since reports get passed on."""
        return Path(self.origin).name or "records outside any run"


class Conducted(NamedTuple):
    """How many chances a seat had to do something, and the turn of each that it took."""

    chances: int
    turns: tuple[int, ...]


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
    # Whether its own player ended it, so that it is scored as a loss whatever its outcome.
    forfeit: bool = False
    parse_failures: int | None = None
    # How many moves the player sent, and how many of each kind were unusable.
    replies: int = 0
    unusable: tuple[tuple[str, int], ...] = ()
    # A model's further lines, which were refused or free.
    turnless: int = 0
    # The role and the version of each model that answered.
    versions: frozenset[tuple[str, str]] = frozenset()
    turns: int | None = None
    scores: dict[str, float] = field(default_factory=dict)
    counts: dict[str, int] = field(default_factory=dict)
    failures: dict[str, list[int]] = field(default_factory=dict)
    conduct: dict[str, Conducted] = field(default_factory=dict)
    difference: str = ""
    # Empty in a game for one.
    seat: str = ""
    # Empty in a game without levels.
    level: str = ""
    # The odds that the player put on its answer, in a game that asks for them.
    confidence: float | None = None
    # The episode's id, where other players had seats in it.
    table: str = ""
    # Whether a jazz task was moved from its recorded key. None without a task.
    transposed: bool | None = None
    # Whatever else the report for its rules keeps of a scored episode.
    details: Any = None
    # For one that was left out after play had begun: the same episode, scored as a forfeit.
    as_loss: "Summary | None" = None

    @property
    def game(self) -> str:
        """What was played, but for the seed and the seat."""
        return f"{self.objective}, level {self.level}" if self.level else self.objective

    @property
    def finished(self) -> bool:
        return self.outcome in FINISHED

    @property
    def scored(self) -> bool:
        return self.finished or self.forfeit


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


def summarise(record: Record, file: str, folder: str, built_in: Mapping[str, str] | None) -> Summary:
    """What the record says of itself. Scores are added from its replay.

    `built_in` is None outside a run, and in one gives the agent behind each name that a plan changed.
    """
    header, end = record.header, record.end
    # Only the client sees a player's calls, so the server's own copy can't tell free from unknown.
    in_run = built_in is not None or "repeat" in header
    saw_calls = in_run or "agent" in header
    player = _player(header.get("player"), header.get("agent"))
    who = header.get("player")
    account = _label(who.get("account")) if isinstance(who, dict) else ""
    if in_run:
        renamed = (built_in or {}).get(player.name)
        player = player._replace(origin=intern(f"{RUN} of {renamed}") if renamed else RUN)
    elif account:
        player = player._replace(name=account, origin=intern(f"{folder}/{ACCOUNT}{account}"))
    elif not (player.settings or "source" in header):
        player = player._replace(origin=intern(folder), unverified=player.kind == "agent" and not saw_calls)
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
            _label(header.get("split")),
        ),
        player=player,
        objective=_label(header.get("objective")),
        seed=header["seed"] if type(header.get("seed")) is int else None,
        outcome=intern(end["outcome"]),
        turns=len(record.turns),
        seat="" if header.get("seat") == SOLO else _label(header.get("seat")),
        level=_label(header.get("level") or None),
        table=fingerprint(header.get("id")) if header.get("against") == "players" else "",
        forfeit=is_forfeit(end),
        replies=_replies(record),
        unusable=_unusable(record.turns),
        turnless=turnless_lines(*record.turns, end),
    )
    if isinstance(task := header.get("task"), dict):
        summary.transposed = bool(task.get("shift"))
    if summary.outcome == "error":
        summary.error = _label(end.get("error")) or "no cause was recorded"
    calls = calls_of(*record.turns, end)
    summary.versions = _shared(frozenset(_versions(calls)))
    if isinstance(header.get("agent"), dict) and "program" in header["agent"]:
        # What a user's own program spends is not seen.
        return summary
    if "source" in header:
        summary.cost = _dollars(end.get("published_cost"))
        failures = end.get("published_parse_failures")
        summary.parse_failures = failures if type(failures) is int else None
        summary.unusable = (("other", summary.parse_failures),) if summary.parse_failures else ()
    elif saw_calls or player.kind == "person" or any(call.get("role") == "player" for call in calls):
        summary.cost = cost_of(calls)
        summary.parse_failures = sum(number for _, number in summary.unusable)
    return summary


def calls_of(*entries: dict[str, Any]) -> list[dict[str, Any]]:
    """The entries' model calls. Replay doesn't check them, so a damaged one is a call that says nothing."""
    lists = [found for entry in entries if (found := entry.get("calls"))]
    calls = (call for found in lists for call in (found if isinstance(found, list) else [None]))
    return [call if isinstance(call, dict) else {} for call in calls]


def turnless_lines(*entries: dict[str, Any]) -> int:
    return sum(len(found) for entry in entries if isinstance(found := entry.get("asides"), list))


def cost_of(calls: Sequence[dict[str, Any]]) -> float | None:
    """Unknown if any call's is."""
    costs = [cost for call in calls if (cost := _dollars(call.get("cost"))) is not None]
    return math.fsum(costs) if len(costs) == len(calls) else None


def _replies(record: Record) -> int:
    """The house plays on in a seat whose model was stopped, and its moves are not the model's."""
    asked = [turn for turn in record.turns if turn.get("calls") or turn.get("parse_failure")]
    if asked and "seat" in record.header and record.end["outcome"] not in FINISHED:
        return len(asked)
    return sum(turn.get("action") is not None for turn in record.turns)


def _unusable(turns: Sequence[dict[str, Any]]) -> tuple[tuple[str, int], ...]:
    kinds = [kind for turn in turns if (kind := turn.get("parse_failure"))]
    return tuple(Counter(intern(kind) if kind in UNUSABLE_KINDS else "other" for kind in kinds).items())


def _versions(calls: Sequence[dict[str, Any]]) -> set[tuple[str, str]]:
    """A call names a version only where it is not the model that was asked for."""
    answered = (call for call in calls if not call.get("failure"))
    found = {
        (str(one.get("role")), str(one.get("answered_by") or one.get("model") or "")) for one in answered
    }
    return {(role, _label(version)) for role, version in found if version}


@lru_cache(maxsize=256)
def _shared(versions: frozenset[tuple[str, str]]) -> frozenset[tuple[str, str]]:
    """One copy for all the episodes that have the same."""
    return versions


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
