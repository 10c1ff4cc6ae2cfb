"""Checks that a record's lines make its actions, and that its text is what the rules write."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from middleham.errors import BadInput
from middleham.records import Entry, Record, Seat
from middleham.speech import readings_from_json, taken_as
from middleham.text import shorten
from middleham.wire import MAX_LINE
from scoring.differences import OPENING, Difference, mismatches
from scoring.recording import Recording
from scoring.restore import Restored, restore
from world.contract import Move
from world.registry import rule_set


class Finding(NamedTuple):
    """Something about one move that differs, or else that can't be checked."""

    what: str
    differs: bool = True


# Is given the record, and a move with its seat and entry, just before the move is played.
CheckCalls = Callable[[Record, Recording, Seat, Move, Entry], Iterator[Finding]]
# The turns in which each thing could not be checked.
Unchecked = dict[str, list[int]]

_HIDDEN = "the line, signal and text of a turn whose password was hidden"
_PUBLISHED = "a published run's prose, and what its model typed"
_READINGS = "whether the judge read the speech so, since it is not asked again"
_ABSENT = "a line or text that the record lacks"


class MovesAndText:
    """`restored` is the record as it plays with the usual preferences."""

    def __init__(self, record: Record, check_calls: CheckCalls | None) -> None:
        self._record, self._check_calls = record, check_calls
        self._is_published = "source" in record.header
        self._hidden: set[int] = set()
        self._in_calls: list[Difference] = []
        self.unchecked: Unchecked = {}
        usual, *others = rule_set(str(record.header.get("rules"))).preferences
        self.restored, found = self._restore(usual)
        self._check_calls = None
        # Preferences may change between any two turns, and leave no trace.
        for preferences in others:
            if found:
                still = {one.turn for one in self._restore(preferences)[1]}
                found = [one for one in found if one.turn in still]
        self.differences = [*found, *self._in_calls]

    def _restore(self, preferences: Mapping[str, Any]) -> tuple[Restored, list[Difference]]:
        found: list[Difference] = []

        def observe(recording: Recording, seat: Seat, move: Move, entry: Entry) -> None:
            number = recording.round
            if entry.get("hidden"):
                self._hidden.add(number)
                self._skip(_HIDDEN, number)
            elif move.action is not None:
                if problem := self._line_problem(recording, seat, move, entry):
                    found.append(Difference(number, problem))
                if self._check_calls:
                    for what, differs in self._check_calls(self._record, recording, seat, move, entry):
                        if differs:
                            self._in_calls.append(Difference(number, what))
                        else:
                            self._skip(what, number)

        staging = {"on_stage": True} if self._record.header.get("on_stage") else {}
        restored = restore(self._record, preferences={**preferences, **staging}, observe=observe)
        return restored, [*found, *self._text_differences(restored)]

    def _line_problem(self, recording: Recording, seat: Seat, move: Move, entry: Entry) -> str | None:
        if self._is_published or "line" not in entry:
            self._skip(_PUBLISHED if self._is_published else _ABSENT, recording.round)
            return None
        line = entry["line"]
        if not isinstance(line, str) or len(line) > 2 * MAX_LINE:
            return "its line is not one that can be typed"
        try:
            if exact := taken_as(entry):
                self._skip(_READINGS, recording.round)
                if exact not in _meanings(recording, seat, entry["heard"]):
                    return f"its readings do not lead to the line {_quoted(exact)}"
            action = recording.game.read(seat, exact or line).action
        except BadInput as refusal:
            return f"the rules refuse the line {_quoted(line)}: {shorten(str(refusal), 120)}"
        if action == move.action or json.loads(json.dumps(action)) == move.action:
            return None
        return f"the line {_quoted(line)} reads as {_quoted(action)}, and not as {_quoted(move.action)}"

    def _text_differences(self, restored: Restored) -> Iterator[Difference]:
        record = self._record
        if self._is_published:
            return
        for seat, opening in restored.openings.items():
            yield from self._compared(OPENING, "opening", record.head_of(seat), {"opening": opening})
        for recorded, replayed in zip(record.turns, restored.entries, strict=False):
            number = replayed.get("turn") or replayed["round"]
            for name in ("text", "texts", "public"):
                if name in replayed and recorded.get(name) != replayed[name] and number not in self._hidden:
                    yield from self._compared(number, name, recorded, replayed)

    def _compared(self, number: int, name: str, recorded: Entry, replayed: Entry) -> Iterator[Difference]:
        if name not in recorded:
            self._skip(_ABSENT, number)
        elif recorded[name] != replayed[name]:
            what = next(mismatches(recorded[name], replayed[name], name), f"{name} lacks a seat's text")
            yield Difference(number, what)

    def _skip(self, what: str, number: int) -> None:
        if number not in (turns := self.unchecked.setdefault(what, [])):
            turns.append(number)


def _meanings(recording: Recording, seat: Seat, heard: Entry) -> tuple[str, ...]:
    message = str(heard.get("message"))[: 2 * MAX_LINE]
    if not recording.game.hearing(seat, message):
        return ()
    return recording.game.meant(seat, message, readings_from_json(heard.get("readings"))).lines


def _quoted(value: Any) -> str:
    return shorten(json.dumps(value), 100)
