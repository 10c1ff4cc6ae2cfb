"""Brings an episode back from its record: the one loop behind replay, resume and recovery."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from middleham.errors import BadInput
from middleham.records import SEATED_VERSION, SOLO, Entry, Record, Seat
from middleham.signals import Signal
from scoring.recording import Recording
from world.contract import Move
from world.registry import rule_set

# Is given each recorded move with its seat and round. It gives the move to play, or None to pass over it.
Revise = Callable[[Recording, Seat, int, Move], Move | None]
# Is shown each move with its seat and its recorded entry, just before it is played.
Observe = Callable[[Recording, Seat, Move, Entry], None]
# Rules trust the moves that they read themselves, so one that was altered in a file raises one of these.
DAMAGE = (ValueError, LookupError, TypeError, AttributeError)


@dataclass
class Restored:
    """`entries` are the record's as they come out today. `obstacle` says why the rest could not be played."""

    recording: Recording
    entries: list[Entry] = field(default_factory=list)
    obstacle: str | None = None
    openings: dict[Seat, str] = field(default_factory=dict)


def restore(
    record: Record,
    upto: int | None = None,
    *,
    preferences: Mapping[str, Any] | None = None,
    revise: Revise | None = None,
    observe: Observe | None = None,
) -> Restored:
    """Plays the recorded moves again, with no model and no clock: all of them, or the first `upto` rounds."""
    restored = _opened(record, preferences)
    recording = restored.recording
    for entry in record.turns:
        seat, number = (
            (entry.get("seat", SOLO), entry["round"]) if record.has_seats else (SOLO, entry["turn"])
        )
        if upto is not None and number > upto:
            break
        if entry["type"] == "leave":
            restored.entries += recording.leave(seat)
        elif entry["type"] == "round":
            if recording.round <= number and not revise:
                restored.obstacle = f"it lacks a move from {' and '.join(recording.awaited()) or 'anyone'}"
        else:
            _play(restored, seat, number, entry, revise, observe)
        if restored.obstacle:
            break
    return restored


def _opened(record: Record, preferences: Mapping[str, Any] | None) -> Restored:
    rules = rule_set(str(record.header.get("rules")))
    if record.has_seats != (rules.record_version == SEATED_VERSION):
        raise BadInput(f"the {rules.brief.name} rules are recorded in version {rules.record_version}")
    if not record.has_seats:
        return _at_the_start(Recording.of(rules, record.header), preferences)
    seats = rules.brief.seats_of(str(record.header["deal"].get("objective")))
    if set(record.header["seats"]) != set(seats):
        raise BadInput(f"the record is damaged: its seats are not {', '.join(seats)}")
    try:
        return _at_the_start(Recording.of(rules, record.header["deal"]), preferences)
    except DAMAGE as error:
        raise BadInput(f"the deal is damaged: {error}") from None


def _at_the_start(recording: Recording, preferences: Mapping[str, Any] | None) -> Restored:
    game, seats = recording.game, recording.seats
    for seat in seats if preferences else ():
        game.adapt(seat, preferences or {})
    return Restored(recording, openings={seat: game.opening(seat) for seat in seats})


def _play(
    restored: Restored, seat: Seat, number: int, entry: Entry, revise: Revise | None, observe: Observe | None
) -> None:
    recording = restored.recording
    try:
        action, signal = entry.get("action"), entry.get("signal")
        if not isinstance(action, dict) and not (action is None and entry["type"] == "move"):
            raise ValueError("an action needs a verb")
        recorded = Move(action, None if signal is None else Signal.from_json(signal))
        if move := revise(recording, seat, number, recorded) if revise else recorded:
            restored.obstacle = _obstacle(recording, seat, move)
            if not restored.obstacle:
                if observe:
                    observe(recording, seat, move, entry)
                restored.entries += recording.move(seat, move)
    except DAMAGE as error:
        raise BadInput(f"turn {number} is damaged: {error}") from None


def _obstacle(recording: Recording, seat: Seat, move: Move) -> str | None:
    if recording.over:
        return "the episode was already over"
    if not recording.awaits(seat):
        return f"it was not {seat}'s move"
    if move.signal is None and (speech := recording.speech(seat, move)):
        return f"{speech.listener} hears this line, but no signal was recorded"
    return None
