"""Plays a record through the rules again, with its recorded signals, and compares the two."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from middleham.errors import BadInput
from middleham.files import read_text
from middleham.record_passwords import without_passwords
from middleham.records import FINISHED, SOLO, Entry, Record, Seat, is_forfeit, is_record, parse_record
from scoring.differences import TOLERANCE, Difference, is_number, mismatches
from scoring.moves_and_text import CheckCalls, MovesAndText, Unchecked
from scoring.published import is_published, published_record
from scoring.restore import Restored
from world.contract import Episode

# The published totals round a half either way, so a total is held to the mean and not to our rounding.
_ROUNDING = 0.005
_TURN_CHECKS = ("valid", "room", "standing", "events")
_ROUND_CHECKS = ("invalid", "state", "events")


@dataclass(frozen=True, slots=True)
class Replay:
    """`setup`, `turns` and `result` are recomputed, in the record's shape. Only what finished has scores."""

    record: Record
    setup: Entry
    turns: list[Entry]
    result: Entry
    difference: Difference | None
    # Whether the moves that could be played led to the episode's end.
    over: bool
    # The episode as those moves left it.
    game: Episode
    unchecked: Unchecked
    # Whether it reached its end with no seat lost to an error on the way, whatever the record's end says.
    played_out: bool

    def by_seat(self) -> dict[Seat, "Replay"]:
        """Each seat's part, as `Record.by_seat` gives it."""
        if not self.record.has_seats:
            return {SOLO: self}
        replayed = Record(self.record.header, self.turns, self.result).by_seat()
        return {
            seat: replace(self, record=own, turns=replayed[seat].turns, result=replayed[seat].end)
            for seat, own in self.record.by_seat().items()
        }


def load_record(path: Path) -> Record:
    """A record with any password hidden, or a published run file as one. Anything else raises `BadInput`."""
    text = read_text(path)
    if is_record(text):
        return without_passwords(parse_record(text, str(path)))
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


def replay_file(path: Path, check_calls: CheckCalls | None = None) -> Replay:
    record = load_record(path)
    try:
        return replay(record, check_calls)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def replay(record: Record, check_calls: CheckCalls | None = None) -> Replay:
    """Checks all from each typed line on. `check_calls` adds what came from a model or a judge."""
    read = MovesAndText(record, check_calls)
    restored, recording = read.restored, read.restored.recording
    differences = sorted(
        [*_turn_differences(record, restored), *read.differences], key=lambda one: one.turn or 0
    )
    # The house plays on in a seat whose provider failed, so that table reaches an end which doesn't count.
    ends = [record.end_of(seat) for seat in recording.left]
    played_out = recording.over and all(end["outcome"] != "error" or is_forfeit(end) for end in ends)
    if record.has_seats:
        result = recording.end()
        endings = _table_mismatches(record.end, result, played_out)
    else:
        # CrucibleBench scored some runs that stop short, so the record says whether there are scores.
        result = recording.game.results()[SOLO] | (
            {} if played_out or record.end["outcome"] in FINISHED else {"scores": None}
        )
        endings = _end_mismatches(record, result, recording.over)
    differences += (Difference(None, what) for what in endings)
    first = differences[0] if differences else None
    return Replay(
        record,
        recording.game.deal,
        restored.entries,
        result,
        first,
        recording.over,
        recording.game,
        read.unchecked,
        played_out,
    )


def _turn_differences(record: Record, restored: Restored) -> Iterator[Difference]:
    checked = _ROUND_CHECKS if record.has_seats else _TURN_CHECKS
    for recorded, replayed in zip(record.turns, restored.entries, strict=False):
        for key in checked:
            if key in recorded and recorded[key] != replayed.get(key):
                number = replayed.get("turn") or replayed["round"]
                yield from (
                    Difference(number, what) for what in mismatches(recorded[key], replayed.get(key), key)
                )
    if restored.obstacle:
        yield Difference(restored.recording.round, restored.obstacle)


def _table_mismatches(recorded: Entry, replayed: Entry, played_out: bool) -> Iterator[str]:
    if recorded["outcome"] != "error" or (
        played_out and not any(map(_failed_late, recorded["seats"].values()))
    ):
        yield from mismatches(recorded["outcome"], replayed["outcome"], "outcome")
    for seat, end in recorded["seats"].items():
        own = replayed["seats"][seat]
        # Only a client knows that a seat which was left ended in an error.
        checked = [key for key in own if key in end and (key, end[key]) != ("outcome", "error")]
        yield from mismatches({key: end[key] for key in checked}, own, seat)


def _failed_late(end: Entry) -> bool:
    """A client that fails after the last move marks the server's end as an error, and leaves its scores."""
    return end["outcome"] == "error" and bool(end.get("scores"))


def _end_mismatches(record: Record, result: Entry, over: bool) -> Iterator[str]:
    end = record.end
    if over and end["outcome"] not in FINISHED and not _failed_late(end):
        yield f'its outcome was recorded as "{end["outcome"]}", but its moves reach an ending'
    recorded = {key: end[key] for key in result if key in end}
    scores, recomputed = recorded.get("scores"), result["scores"]
    if isinstance(scores, dict) and recomputed and is_number(scores.get("total")) and "total" in recomputed:
        parts = [value for name, value in recomputed.items() if name not in ("total", "hard")]
        if abs(scores["total"] - sum(parts) / len(parts)) <= _ROUNDING + TOLERANCE:
            recorded["scores"] = scores | {"total": recomputed["total"]}
    yield from mismatches(recorded, result)
    if end["outcome"] in FINISHED:
        yield from mismatches(end["outcome"], "won" if result["success"] else "lost", "outcome")
        if not over and "source" not in record.header:
            yield "it was recorded as finished, but has turns left"
