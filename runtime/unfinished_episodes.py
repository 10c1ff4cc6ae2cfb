"""Keeps track of unfinished episodes, so that one outlives its connections and its Server.

The record is all the state there is. A note beside it says who may take each seat up again.
"""

import json
import secrets
import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic

from evennia.utils import logger

from middleham.errors import MiddlehamError
from middleham.files import write_whole
from middleham.records import SOLO, Seat
from runtime.credentials import digest
from runtime.limits import Limits, OverLimit
from runtime.live_episode import LiveEpisode, PlayerT
from runtime.saving import NotSaved

_BLOCK = 4096


@dataclass
class Claim:
    """Who may come back to a seat: an account, or whoever has a key. With neither, nobody can.

    `watchable` is the player's consent to watchers, which lasts while they are away.
    """

    account: str | None = None
    key_hash: str | None = None
    away_since: float | None = field(default=None, compare=False)
    watchable: bool = field(default=False, compare=False)


class UnfinishedEpisodes(Generic[PlayerT]):
    """Episodes go by the names of their records. `live` has those in which somebody is connected."""

    def __init__(self, records: Path, notes: Path, limits: Limits) -> None:
        self.live: dict[str, LiveEpisode[PlayerT]] = {}
        self._records, self._notes, self._limits = records, notes, limits
        self._claims = {path.stem: _read_note(path) for path in notes.glob("*.json")}
        self._stored_bytes = sum(map(_size, records.glob("*.jsonl")))

    def check_room(self) -> None:
        limits = self._limits
        if len(self._claims) >= limits.episodes:
            raise OverLimit(f"This server's limit is {limits.episodes} episodes at once. Try again later.")
        if self._stored_bytes >= limits.records_megabytes * 1e6:
            raise OverLimit(
                f"This server's limit is {limits.records_megabytes:g} MB of records, and it has reached it. "
                "No episode can begin until its host makes room."
            )

    def add(self, episode: LiveEpisode[PlayerT], accounts: Mapping[Seat, str | None], lasting: bool) -> None:
        """One that is not `lasting` gets no note, and so ends with its Server."""
        self.live[episode.name] = episode
        self._claims[episode.name] = {seat: Claim(account) for seat, account in accounts.items()}
        try:
            if lasting:
                self._write_note(episode.name)
        except NotSaved:
            episode.path.unlink()
            self.remove(episode.name)
            raise

    def new_key(self, name: str, seat: Seat) -> str:
        key = secrets.token_hex(10)
        self._claims[name][seat].key_hash = digest(key)
        # Unwritten, it still works until the Server stops.
        with suppress(NotSaved):
            self._write_note(name)
        return key

    def allow_watching(self, name: str, seat: Seat, allowed: bool) -> None:
        claim = self._claims[name][seat]
        was_allowed, claim.watchable = claim.watchable, allowed
        if allowed != was_allowed:
            self._update_note(name)

    def is_watchable(self, name: str) -> bool:
        claims = self._claims.get(name, {}).values()
        return bool(claims) and all(claim.watchable for claim in claims)

    def names(self) -> set[str]:
        return set(self._claims)

    def keep_open(self, name: str, seat: Seat) -> None:
        """Has the seat held for a player who comes back by a page's token. The key goes to nobody."""
        if self._claims[name][seat] == Claim():
            self.new_key(name, seat)

    def awaits(self, name: str, seat: Seat) -> bool:
        return seat in self._claims.get(name, {})

    def of_account(self, account: str) -> tuple[str, Seat] | None:
        return next(((name, seat) for name, seat, claim in self._all() if claim.account == account), None)

    def of_key(self, key: str) -> tuple[str, Seat] | None:
        wanted = digest(key)
        return next(((name, seat) for name, seat, claim in self._all() if claim.key_hash == wanted), None)

    def hold(self, name: str, seat: Seat) -> bool:
        """Keeps the seat of a player who is gone, if they have a way back to it."""
        claim = self._claims[name][seat]
        claim.away_since = time.monotonic()
        return claim != Claim()

    def take_up(self, name: str, seat: Seat) -> None:
        self._claims.setdefault(name, {}).setdefault(seat, Claim()).away_since = None

    def load(self, name: str, preferences: Mapping[str, Any]) -> LiveEpisode[PlayerT] | None:
        """The episode, played again from its record unless it is live. None if it can't go on."""
        if name not in self.live:
            try:
                episode = LiveEpisode[PlayerT].reopened(self._records / f"{name}.jsonl", preferences)
            except NotSaved:
                raise
            except (OSError, MiddlehamError) as error:
                logger.log_warn(f"The episode {name} can't be taken up again: {error}")
                episode = None
            if episode is None:
                self.remove(name)
                return None
            self.live[name] = episode
        return self.live[name]

    def release(self, name: str, seat: Seat) -> None:
        """For a seat whose player is done with it."""
        claims = self._claims.get(name, {})
        if claims.pop(seat, None) and not claims:
            self.remove(name)
        elif claims:
            self._update_note(name)

    def remove(self, name: str) -> None:
        self.live.pop(name, None)
        self._claims.pop(name, None)
        self._stored_bytes += _size(self._records / f"{name}.jsonl")
        (self._notes / f"{name}.json").unlink(missing_ok=True)

    def forsaken(self) -> list[tuple[str, Seat]]:
        """The seats that nobody has come back to in time, or can."""
        too_early = time.monotonic() - self._limits.held_episode_minutes * 60
        return [
            (name, seat)
            for name, seat, claim in self._all()
            if claim.away_since is not None and (claim == Claim() or claim.away_since < too_early)
        ]

    def _all(self) -> Iterator[tuple[str, Seat, Claim]]:
        return ((name, *claimed) for name, claims in self._claims.items() for claimed in claims.items())

    def _update_note(self, name: str) -> None:
        """What can't be written still holds until the Server stops."""
        if (self._notes / f"{name}.json").exists():
            with suppress(NotSaved):
                self._write_note(name)

    def _write_note(self, name: str) -> None:
        claims = self._claims[name].items()
        seats = {
            seat: {"account": claim.account, "key_hash": claim.key_hash, "watchable": claim.watchable}
            for seat, claim in claims
        }
        note = {"version": 1, **seats[SOLO]} if SOLO in seats else {"version": 2, "seats": seats}
        try:
            write_whole(self._notes / f"{name}.json", json.dumps(note))
        except OSError as error:
            raise NotSaved(error.strerror) from None


def _read_note(path: Path) -> dict[Seat, Claim]:
    now = time.monotonic()
    try:
        note = json.loads(path.read_bytes())
        seats = note.get("seats", {SOLO: note})
        return {
            seat: Claim(own["account"], own["key_hash"], now, own.get("watchable", False))
            for seat, own in seats.items()
        }
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return {SOLO: Claim(away_since=now)}


def _size(path: Path) -> int:
    """What a file takes on disk, where even the smallest has a block."""
    return -(-path.stat().st_size // _BLOCK) * _BLOCK if path.exists() else 0
