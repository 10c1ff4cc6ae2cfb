"""Plays a record through the rules again, with its recorded signals, and compares the two."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from middleham.actions import Action
from middleham.errors import BadInput
from middleham.files import read_text
from middleham.records import FINISHED, Entry, Record, is_record, parse_record
from middleham.signals import Signal
from middleham.text import shorten
from scoring.episode import ScoredEpisode, open_episode
from scoring.published import is_published, published_record

TOLERANCE = 1e-9
# The published totals round a half either way, so a total is held to the mean and not to our rounding.
_ROUNDING = 0.005
_TURN_CHECKS = ("valid", "room", "standing", "events")


@dataclass(frozen=True, slots=True)
class Difference:
    """The first thing that came out otherwise. `turn` is None where only the end differs."""

    turn: int | None
    what: str

    def __str__(self) -> str:
        return f"{'the end' if self.turn is None else f'turn {self.turn}'} differs: {self.what}"


@dataclass(frozen=True, slots=True)
class Replay:
    """`setup`, `turns` and `result` are recomputed. An unfinished episode's `scores` are None."""

    record: Record
    setup: Entry
    turns: list[Entry]
    result: Entry
    difference: Difference | None


def load_record(path: Path) -> Record:
    """A record, or a published run file as one. Anything else raises `BadInput`."""
    text = read_text(path)
    if is_record(text):
        return parse_record(text, str(path))
    if not text.strip():
        raise BadInput(f"{path}: the file is empty")
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("{") and not str(error).startswith("Extra data"):
            raise BadInput(f"{path}: the file is cut off or damaged ({error})") from None
        data = None
    if not is_published(data):
        raise BadInput(f"{path}: neither a Middleham record nor a CrucibleBench run file")
    return published_record(data, str(path))


def replay_file(path: Path) -> Replay:
    record = load_record(path)
    try:
        return replay(record)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def replay(record: Record) -> Replay:
    episode = open_episode(record.header)
    setup = episode.setup()
    turns: list[Entry] = []
    differences: list[Difference] = []
    for number, recorded in enumerate(record.turns, 1):
        action, signal = recorded_move(recorded)
        if obstacle := _obstacle(episode, action, signal):
            differences.append(Difference(number, obstacle))
            break
        turns.append(episode.play(action, signal))
        checks = {key: recorded[key] for key in _TURN_CHECKS if key in recorded}
        differences += (Difference(number, what) for what in _mismatches(checks, turns[-1]))
    result = episode.result()
    if record.end["outcome"] not in FINISHED:
        result["scores"] = None
    differences += (Difference(None, what) for what in _end_mismatches(record, result, episode.over))
    return Replay(record, setup, turns, result, differences[0] if differences else None)


def recorded_move(turn: Entry) -> tuple[Action, Signal | None]:
    try:
        signal = turn.get("signal")
        return Action.from_json(turn.get("action")), None if signal is None else Signal.from_json(signal)
    except ValueError as error:
        raise BadInput(f"turn {turn['turn']} is damaged: {error}") from None


def _obstacle(episode: ScoredEpisode, action: Action, signal: Signal | None) -> str | None:
    if episode.over:
        return "the episode was already over"
    if signal is None and (npc := episode.listener(action)):
        return f"{npc} hears this line, but no signal was recorded"
    return None


def _end_mismatches(record: Record, result: Entry, over: bool) -> Iterator[str]:
    end = record.end
    recorded = {key: end[key] for key in result if key in end}
    scores, recomputed = recorded.get("scores"), result["scores"]
    if isinstance(scores, dict) and recomputed and _is_number(scores.get("total")) and "total" in recomputed:
        parts = [value for name, value in recomputed.items() if name not in ("total", "hard")]
        if abs(scores["total"] - sum(parts) / len(parts)) <= _ROUNDING + TOLERANCE:
            recorded["scores"] = scores | {"total": recomputed["total"]}
    yield from _mismatches(recorded, result)
    if end["outcome"] in FINISHED:
        yield from _mismatches(end["outcome"], "won" if result["success"] else "lost", "outcome")
        if not over and "source" not in record.header:
            yield "it was recorded as finished, but has turns left"


def _mismatches(recorded: Any, replayed: Any, where: str = "") -> Iterator[str]:
    """What the record says that the replay doesn't. A later release may say more than the record does."""
    if isinstance(recorded, dict) and isinstance(replayed, dict):
        for key, value in recorded.items():
            yield from _mismatches(value, replayed.get(key), f"{where}.{key}" if where else key)
    elif isinstance(recorded, list) and isinstance(replayed, list) and len(recorded) == len(replayed):
        for index, pair in enumerate(zip(recorded, replayed, strict=True)):
            yield from _mismatches(pair[0], pair[1], f"{where}[{index}]")
    elif not (recorded == replayed or _close(recorded, replayed)):
        was, now = (shorten(json.dumps(value), 80) for value in (recorded, replayed))
        yield f"{shorten(where, 80)} was recorded as {was}, and replays as {now}"


def _is_number(value: Any) -> bool:
    return type(value) is float or (type(value) is int and abs(value) < 2**53)


def _close(recorded: Any, replayed: Any) -> bool:
    return _is_number(recorded) and _is_number(replayed) and abs(recorded - replayed) <= TOLERANCE
