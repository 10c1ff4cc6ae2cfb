"""All that a seat of a record read before each of its moves, and what its model replied."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from middleham.actions import Action
from middleham.briefs import Brief
from middleham.chat import Chat, ChatSettings, Exchange
from middleham.errors import BadInput
from middleham.play_tool import tool_call_for
from middleham.records import SOLO, Entry, Record, Seat
from middleham.replies import NO_TURN, ParsedReply
from middleham.speech import taken_notice
from middleham.text import one_line, printable, shorten
from scoring.recording import Recording
from scoring.restore import Observe, Restored, restore
from world.contract import Episode, Move


class Unsettled(BadInput):
    """The record doesn't say what was sent."""


def head_of(record: Record, seat: Seat) -> Entry:
    seats = list(record.header["seats"]) if record.has_seats else [SOLO]
    if seat not in seats:
        raise BadInput(f"the record has no seat '{shorten(seat, 40)}': choose {', '.join(seats)}")
    return record.head_of(seat)


def first_words(game: Episode, seat: Seat, at_a_table: bool, practice: bool) -> str:
    """What a program reads before its opening."""
    where = f"at a table. Your seat is {seat}." if at_a_table else f"in {game.setting} of your own."
    return f"{'A practice' if practice else 'An'} episode begins, {where}"


class _Seen(NamedTuple):
    """One of the seat's moves: its round, its entry, and the view before it."""

    turn: int
    entry: Entry
    view: Entry


class SeatsPast:
    """Restores the record, or its first `upto` rounds. `observe` is as for `restore`.

    The texts are the record's own, unless it is `for_a_fork`: then they are as an owner reads them today.
    """

    def __init__(
        self,
        record: Record,
        seat: Seat,
        upto: int | None = None,
        observe: Observe | None = None,
        for_a_fork: bool = False,
    ) -> None:
        self._record, self._seat, self._also_observe = record, seat, observe
        self._seen: list[_Seen] = []
        # The move that the seat's player did not live to make. Its entry is the seat's end.
        self._unmade: _Seen | None = None
        self.restored: Restored = restore(record, upto, observe=self._observe)
        if self.restored.recording.awaits(seat):
            self._note_unmade(self.restored.recording)
        self._texts = self._all_texts(for_a_fork)

    def exchanges(
        self, settings: ChatSettings, as_if: bool, unanswered: bool = False
    ) -> Iterator[tuple[Exchange, bool]]:
        """Each with whether it spent the turn. `as_if` writes each move as a reply, and reads no call.

        With `unanswered`, the last is the request that got no answer, with no line.
        """
        rules, before = self.restored.recording.rules, None
        reader = Chat(rules.brief, settings)
        for seen in [*self._seen, self._unmade] if unanswered and self._unmade else self._seen:
            (turn, entry, view), is_end = seen, seen is self._unmade
            if not as_if:
                self._check_settled(before, seen)
            text, before = self._read_between(before, turn), seen
            if as_if:
                line = _line_of(entry) if entry.get("action") else rules.brief.prompting.fallback
                call = _as_a_reply(rules.brief, settings.mode, line, entry)
                yield Exchange(turn, text, view, call, line, None), True
                continue
            calls, asides = _answers_in(entry, turn, not is_end and entry.get("parse_failure") != NO_TURN)
            for call, answer in zip(calls, asides, strict=False):
                move = reader.read(call, rules.read_reply)
                yield Exchange(turn, text, view, call, move.line, move.failure), False
                text = answer
            if is_end:
                yield Exchange(turn, text, view, None, "", None), False
                return
            last = calls[-1] if len(calls) > len(asides) else None
            move = ParsedReply(_line_of(entry), entry.get("parse_failure"))
            # The history shows a line as it was read, with any spaces that the server took off.
            if last and one_line(line := reader.read(last, rules.read_reply).line).strip() == move.line:
                move = ParsedReply(line, move.failure)
            yield Exchange(turn, text, view, last, move.line, move.failure), True
        if self.restored.obstacle:
            raise Unsettled(f"the record does not replay: {self.restored.obstacle}")

    def unread(self) -> str:
        """What the seat has been told since its last move."""
        return self._read_between(self._seen[-1] if self._seen else None, len(self._texts))

    def _read_between(self, before: _Seen | None, turn: int) -> str:
        heard = before and before.entry.get("heard")
        notice = taken_notice(str(heard.get("taken_as"))) if isinstance(heard, dict) else ""
        texts = [notice, *self._texts[before.turn if before else 0 : turn]]
        return printable("\n".join(filter(None, texts))).strip("\n")

    def _check_settled(self, before: _Seen | None, seen: _Seen) -> None:
        if seen.entry.get("action") is None and seen is not self._unmade:
            raise Unsettled(f"time ran out in turn {seen.turn}, so it is not known what was read when")
        if seen.entry.get("hidden"):
            raise Unsettled(f"turn {seen.turn} had a password, which is now hidden")
        if before and before.entry.get("heard") and self._has_company():
            raise Unsettled(
                f"the model may or may not have read how its words in turn {before.turn} were taken"
            )

    def _has_company(self) -> bool:
        others = (head for seat, head in self._record.header.get("seats", {}).items() if seat != self._seat)
        return not all(Record(head).by_house for head in others)

    def _observe(self, recording: Recording, seat: Seat, move: Move, entry: Entry) -> None:
        if self._also_observe:
            self._also_observe(recording, seat, move, entry)
        if seat == self._seat and seat in recording.left:
            self._note_unmade(recording)
        elif seat == self._seat:
            self._seen.append(_Seen(recording.round, entry, recording.game.view(seat)))

    def _note_unmade(self, recording: Recording) -> None:
        end, view = self._record.end_of(self._seat), recording.game.view(self._seat)
        self._unmade = self._unmade or _Seen(recording.round, end, view)

    def _all_texts(self, for_a_fork: bool) -> list[str]:
        """The opening, and the text of each round."""
        record, seat, restored = self._record, self._seat, self.restored
        texts = [
            restored.openings[seat],
            *(played.texts.get(seat, "") for played in restored.recording.rounds),
        ]
        if not for_a_fork:
            rounds = (entry for entry in record.turns if entry["type"] in ("turn", "round"))
            recorded = [
                record.head_of(seat).get("opening"),
                *(
                    entry["texts"].get(seat, "") if record.has_seats else entry.get("text")
                    for entry in rounds
                ),
            ]
            texts = [
                own if isinstance(own, str) else text for own, text in zip(recorded, texts, strict=False)
            ]
        # A fork opens as its original did, so that a model is asked the same.
        practice = bool(record.header.get("practice")) and not (for_a_fork or "forked" in record.header)
        begins = first_words(restored.recording.game, seat, len(restored.openings) > 1, practice)
        return [f"{begins}\n{texts[0]}", *texts[1:]]


def _answers_in(entry: Entry, turn: int, was_asked: bool) -> tuple[list[Entry], list[str]]:
    """The player's answered calls, and the game's replies to those that spent no turn."""
    listed: Any = entry.get("calls")
    calls = [
        call
        for call in (listed if isinstance(listed, list) else ())
        if isinstance(call, dict) and call.get("role") == "player" and not call.get("failure")
    ]
    asides = entry.get("asides", [])
    if not all(isinstance(call.get("reply"), str) for call in calls) or (was_asked and not calls):
        raise Unsettled(f"the record lacks the model's reply in turn {turn}")
    is_text = isinstance(asides, list) and all(isinstance(text, str) for text in asides)
    if not is_text or len(calls) != len(asides) + was_asked:
        raise Unsettled(f"the record lacks what the game said to a line that did not spend turn {turn}")
    return calls, asides


def _line_of(entry: Entry) -> str:
    """A published run has actions, and no lines."""
    if isinstance(line := entry.get("line"), str):
        return line
    try:
        return Action.from_json(entry["action"]).line()
    except ValueError:
        raise Unsettled(f"the record lacks the line of turn {entry.get('round')}") from None


def _as_a_reply(brief: Brief, mode: str, line: str, entry: Entry) -> Entry:
    """The call of a model that makes this move in the form that it is asked for."""
    reply = line
    if brief.prompting.style in ("published", "screen"):
        action = Action.from_json(entry["action"])
        names = [name for name in (action.target, action.recipient, action.evidence) if name]
        command = {"command": action.verb, "args": names, "message": action.message}
        reply, line = json.dumps(command, ensure_ascii=False), action.line()
    return {"reply": "", "tool_calls": [tool_call_for(line)]} if mode == "tools" else {"reply": reply}
