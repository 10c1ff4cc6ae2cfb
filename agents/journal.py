"""Writes down each model reply of an episode before it is played, so that none is paid for twice."""

import json
from collections import defaultdict, deque
from functools import partial
from pathlib import Path

from agents.calls import Ask, Attempt, Call, watching_failed_calls
from middleham.errors import BadInput
from middleham.files import append_text
from middleham.prompts import Messages
from middleham.records import Entry, Seat, entry_line
from middleham.text import text_hash

FORMAT = "middleham-journal"
VERSION = 2
# In place of a request's hash, so that a failed call is counted and never taken for an answer.
_FAILED = "failed"


class Journal:
    """The rules are deterministic, so a resumed episode makes the same requests, and finds them answered."""

    def __init__(self, path: Path, seat: Seat = "") -> None:
        self.path = path
        self._prefix = f"{seat} " if seat else ""
        self._unclaimed: list[Call] = []
        self._answers: dict[str, deque[Call]] = defaultdict(deque)
        for request, call in read_journal(path):
            if request.rpartition(" ")[0] == seat:
                self._answers[request].append(call)

    def of_seat(self, seat: Seat) -> "Journal":
        """One seat's share of the file, where several agents play. Two may well be asked the same."""
        return Journal(self.path, seat)

    def wrap(self, ask: Ask) -> Ask:
        async def ask_once(messages: Messages) -> Call:
            request = self._prefix + request_hash(messages)
            if self._answers[request]:
                call = self._answers[request].popleft()
            else:
                call = await self.write_down(request, partial(ask, messages))
            self._unclaimed.append(call)
            return call

        return ask_once

    async def write_down(self, request: str, get_answer: Attempt) -> Call:
        """Journals the answer, and before it each request for it that failed and may be billed."""
        with watching_failed_calls(self._keep_failed):
            call = await get_answer()
        self.append(request, call)
        return call

    def _keep_failed(self, call: Call) -> None:
        self._answers[self._prefix + _FAILED].append(call)
        self.append(self._prefix + _FAILED, call)

    def append(self, request: str, call: Call) -> None:
        entry = {"format": FORMAT, "version": VERSION, "request": request, "call": call.to_json()}
        # The blank line ends whatever a crash may have left half written.
        append_text(self.path, "\n" + entry_line(entry))

    def claim_calls(self) -> list[Entry]:
        """The calls since the last claim, for the record."""
        calls, self._unclaimed = self._unclaimed, []
        return [call.to_json() for call in calls]

    def unused_calls(self) -> list[Entry]:
        """Failed calls, and those from before a resume that were not asked for again. All are paid for."""
        return [call.to_json() for calls in self._answers.values() for call in calls]

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)


def request_hash(messages: Messages) -> str:
    return text_hash(json.dumps(messages))


def read_journal(path: Path) -> list[tuple[str, Call]]:
    """Each whole entry's request hash and call."""
    calls = []
    for line in path.read_bytes().split(b"\n") if path.exists() else ():
        try:
            entry = json.loads(line)
            if entry["version"] > VERSION:
                raise BadInput(f"{path}: written by a newer Middleham: upgrade it")
            calls.append((entry["request"], Call(**entry["call"], from_journal=True)))
        except (ValueError, TypeError, KeyError):
            continue
    return calls
