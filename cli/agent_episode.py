"""Plays one episode for `middleham agent`, showing it as it goes."""

import asyncio
import secrets
import signal
import sys
import time
from collections.abc import Awaitable
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import typer

from agents.entrant import Caller, Entrant
from agents.journal import Journal
from agents.models import close_connections
from cli.showing import show
from middleham.accounts import log_in
from middleham.connection import Connection, Reply
from middleham.driver import Driver
from middleham.errors import BadInput, MiddlehamError
from middleham.places import new_record_name, records_folder
from middleham.records import Entry, Record
from middleham.replies import ParsedReply
from middleham.setups import start_line
from middleham.text import one_line
from middleham.wire import Address

_LEAVE_SECONDS = 5


class ServerAccess(NamedTuple):
    """Where to play. The token and the judge are for a server of our own. `pace` is in seconds a move."""

    address: Address
    token: str | None
    judge: Caller | None
    watchable: bool = False
    account: str | None = None
    pace: float = 0
    table: str | None = None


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
        counted = "is a forfeit, which ranks as a loss" if record.forfeits() else "is not scored"
        raise MiddlehamError(f"the episode ended in an error, and {counted}: {record.end['error']}")
    if record.end["outcome"] == "left":
        raise typer.Exit(130)


async def _play(access: ServerAccess, entrant: Entrant, setup: Entry, journal: Journal) -> Record:
    async with await Connection.open(access.address) as connection:
        await connection.hello(
            entrant.name, access.token, access.judge.as_judge(journal) if access.judge else None
        )
        own_seed = secrets.token_hex() if setup["seed"] is None else f"{setup['seed']} 0"
        unfinished = await _log_in(connection, access.account, entrant, setup) if access.account else None
        if access.watchable:
            await connection.send("episode watch on")
        driver = Driver(connection, entrant.agent(setup["objective"], own_seed, journal), journal, _show_turn)
        driver.pace = _Pace(connection, access)
        driver.moves_before = unfinished or 0
        first = _join_line(access.table, setup) if access.table else start_line(setup)
        game = asyncio.create_task(driver.play(first if unfinished is None else "episode status"))
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, game.cancel)
        try:
            record = await game
        except asyncio.CancelledError:
            record = await asyncio.wait_for(driver.leave(), _LEAVE_SECONDS)
            record.end_of(driver.seat).setdefault("fault", "user")
        finally:
            await close_connections()
    record.head_of(driver.seat).update(entrant.header_fields())
    return record


def _join_line(table: str, setup: Entry) -> str:
    return f"table join {table} rules={setup['rules']}" + (f" seat={setup['seat']}" if setup["seat"] else "")


async def _log_in(connection: Connection, account: str, entrant: Entrant, setup: Entry) -> int | None:
    """The turns spent in an unfinished episode that is to be played on, since leaving it would be a loss."""
    view = (await log_in(connection, account)).state.get("episode")
    if not view:
        return None
    if "daily" in view:
        raise BadInput(
            f"{account} has an unfinished daily case: finish it with `middleham play` or the client"
        )
    chosen = setup.keys() & {"rules", "objective", "level"}
    is_wanted = setup["seed"] is None and all(view.get(key) == setup[key] for key in chosen)
    if entrant.rules.brief.closed_because and is_wanted:
        # No leaderboard counts it, and its turns need not be its lines.
        await connection.send("episode leave")
        return None
    if not is_wanted:
        raise BadInput(
            f"{account} has an unfinished episode. To play it out, give no --seed or --level, and "
            f"--rules {view['rules']} --objective {view['objective']}"
        )
    print(f"{account} has an unfinished episode, which is played on.", file=sys.stderr)
    return int(view["turns"])


class _Pace:
    """Makes each move take some time. Before the first, it says where the episode can be watched."""

    def __init__(self, connection: Connection, access: ServerAccess) -> None:
        self._connection, self._access = connection, access
        self._has_begun = False

    async def __call__(self, thought: Awaitable[ParsedReply]) -> ParsedReply:
        due = time.monotonic() + self._access.pace
        if self._access.watchable and not self._has_begun:
            self._has_begun = True
            await self._say_where()
        move = await thought
        await asyncio.sleep(due - time.monotonic())
        return move

    async def _say_where(self) -> None:
        address = self._access.address
        # A server of the first release doesn't know the question.
        where = (await self._connection.ask("watching", {})).state.get("answer", {})
        typed = one_line(f"watch {where.get('code', '')}").strip()
        print(f"To watch, run `middleham play --connect {address}` and type: {typed}", file=sys.stderr)
        if port := where.get("web_port"):
            print(
                one_line(f"Or open http://{address._replace(port=port)}/live#{where['code']}"),
                file=sys.stderr,
            )


def _show_turn(move: ParsedReply, reply: Reply) -> None:
    unusable = f"  [the model's reply was unusable: {move.failure}]" if move.failure else ""
    show(f"> {reply.state.get('masked', move.line)}{unusable}\n{reply.text}\n")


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
