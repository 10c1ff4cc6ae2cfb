"""What a client sends to have a private server copy an episode."""

import os
from pathlib import Path

from middleham.connection import Connection, Reply
from middleham.errors import BadInput, MiddlehamError
from middleham.private_server import StrPath
from middleham.records import Entry, Record, Seat, read_record

# A private server takes 4 MB at once, and the record is quoted once more on the way.
_LONGEST_RECORD = 3_000_000
_REPLY_FIELDS = ("role", "reply", "finish_reason", "native_finish_reason", "refusal", "tool_calls", "failure")


def record_to_fork(source: Record | StrPath) -> str:
    """The record's text, without the parts that a fork has no use for."""
    if not isinstance(source, Record | str | os.PathLike):
        raise BadInput(f"a fork is made from a record or its path, not {type(source).__name__}")
    record = source if isinstance(source, Record) else read_record(Path(source).expanduser())
    text = Record(record.header, list(map(_bare, record.turns)), record.end).text()
    if len(text) > _LONGEST_RECORD:
        raise BadInput(f"the record has {len(text):,} characters, and a fork takes {_LONGEST_RECORD:,}")
    return text


def _bare(entry: Entry) -> Entry:
    if entry.get("type") == "round":
        return entry | {"texts": {}, "public": "", "state": {}}
    calls = entry.get("calls")
    if not isinstance(calls, list):
        return entry
    whole = (call for call in calls if isinstance(call, dict))
    return entry | {"calls": [{name: call[name] for name in _REPLY_FIELDS if name in call} for call in whole]}


async def ask_for_fork(
    connection: Connection, record: str, turn: int | None, seat: Seat | None, **chat: object
) -> Reply:
    """Seats the connection in the copy. With a `chat`'s options, the answer has the seat's past exchanges."""
    if turn is not None and type(turn) is not int:
        raise BadInput(f"a turn is a whole number, not {turn!r:.40}")
    return _granted(await connection.ask("fork", {"record": record, "turn": turn, "seat": seat, **chat}))


async def ask_for_live_fork(connection: Connection, original: Connection, seat: Seat) -> Reply | None:
    """Seats it in a copy of the episode that `original` plays. None if that needs `ask_for_fork`."""
    details = {"episode": await original.answer("episode"), "seat": seat}
    reply = _granted(await connection.ask("fork_live", details))
    return reply if reply.state["answer"] else None


def _granted(reply: Reply) -> Reply:
    if reply.error:
        raise (BadInput if reply.error in ("refused", "not_owner") else MiddlehamError)(reply.text)
    return reply
