"""Plays one episode for `middleham agent`, showing it as it goes."""

import asyncio
import secrets
import signal
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import typer

from agents.entrant import Caller, Entrant
from agents.journal import Journal
from agents.models import close_connections
from cli.showing import show
from middleham.connection import Connection, Reply
from middleham.driver import Driver
from middleham.errors import BadInput, MiddlehamError
from middleham.places import new_record_name, records_folder
from middleham.records import Entry, Record
from middleham.replies import ParsedReply
from middleham.setups import start_line
from middleham.wire import Address

_LEAVE_SECONDS = 5


class ServerAccess(NamedTuple):
    """Where to play. The token and the judge are for a server of our own."""

    address: Address
    token: str | None
    judge: Caller | None
    watchable: bool = False


def record_path(chosen: Path | None) -> Path:
    """Checked before the first paid call, so that the record has somewhere to go."""
    path = chosen or records_folder() / new_record_name()
    if path.is_dir():
        raise BadInput(f"--out names a file, but {path} is a folder")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        trial = path.with_name(f".{path.name}.trial")
        trial.touch()
        trial.unlink()
    except OSError as error:
        raise BadInput(f"can't write {path}: {error.strerror}") from None
    return path


def play_episode(access: ServerAccess, entrant: Entrant, setup: Entry, path: Path) -> None:
    # Each try has a journal of its own: playing the same seed again is a new sample, not a resume.
    journal = Journal(path.with_name(f"{path.name}.{secrets.token_hex(3)}.calls"))
    try:
        record = asyncio.run(_play(access, entrant, setup, journal))
        _keep_earlier(path)
        record.save(path)
        journal.discard()
    finally:
        if journal.path.exists():
            print(f"The model's replies so far are kept in {journal.path}.", file=sys.stderr)
    print(f"{_spending(record)}The record is {path}", file=sys.stderr)
    if record.end["outcome"] == "error":
        raise MiddlehamError(f"the episode ended in an error, and is not scored: {record.end['error']}")
    if record.end["outcome"] == "left":
        raise typer.Exit(130)


async def _play(access: ServerAccess, entrant: Entrant, setup: Entry, journal: Journal) -> Record:
    async with await Connection.open(access.address) as connection:
        await connection.hello(
            entrant.name, access.token, access.judge.as_judge(journal) if access.judge else None
        )
        own_seed = secrets.token_hex() if setup["seed"] is None else f"{setup['seed']} 0"
        if access.watchable:
            await connection.send("episode watch on")
        driver = Driver(connection, entrant.agent(setup["objective"], own_seed, journal), journal, _show_turn)
        game = asyncio.create_task(driver.play(start_line(setup)))
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, game.cancel)
        try:
            record = await game
        except asyncio.CancelledError:
            record = await asyncio.wait_for(driver.leave(), _LEAVE_SECONDS)
        finally:
            await close_connections()
    record.head_of(driver.seat).update(entrant.header_fields())
    return record


def _show_turn(move: ParsedReply, reply: Reply) -> None:
    unusable = f"  [the model's reply was unusable: {move.failure}]" if move.failure else ""
    show(f"> {move.line}{unusable}\n{reply.text}\n")


def _keep_earlier(path: Path) -> None:
    """A file of this name may be a record that was paid for."""
    if path.is_file() and path.stat().st_size:
        aside = path.with_name(f"{path.name}.{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.old")
        path.rename(aside)
        print(f"The earlier {path.name} is now {aside.name}.", file=sys.stderr)


def _spending(record: Record) -> str:
    calls = record.calls()
    if not calls:
        return ""
    tokens = sum((call["prompt_tokens"] or 0) + (call["completion_tokens"] or 0) for call in calls)
    costs = [call["cost"] for call in calls]
    cost = "cost unknown" if None in costs else f"${sum(costs):.4f}"
    return f"{len(calls)} calls, {tokens:,} tokens, {cost}. "
