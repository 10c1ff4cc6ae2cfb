"""The tokens by which a play page comes back, and where each one leads.

Each has a file, named by its hash. They are in no backup, and a restore deletes them.
"""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Literal

from evennia.utils import logger
from pydantic import TypeAdapter

from jazz import Horn
from middleham.files import write_whole
from middleham.records import SOLO, Seat
from runtime.credentials import digest
from runtime.limits import Limits
from runtime.live_episode import PlayerT
from runtime.tables import Table
from runtime.trading import Trading


@dataclass
class Bookmark:
    """Who a page's player is, and what they had that an account would not keep.

    `account` may be a guest's, or none for an episode begun at the gate. `episode` may have ended since.
    """

    version: Literal[1] = 1
    account: str | None = None
    password_stamp: str | None = None
    display: dict[str, Any] = field(default_factory=dict)
    horn: Horn | None = None
    watchable: bool = False
    episode: str | None = None
    seat: Seat = SOLO
    away_since: float | None = None
    asked_password: list[str] | None = None


_BOOKMARK = TypeAdapter(Bookmark)


@dataclass
class KeptPlace(Generic[PlayerT]):
    """What a token leads to. `table` had not started: with it are the player's turn and chosen seat there."""

    token_hash: str
    bookmark: Bookmark
    holder: PlayerT | None = None
    table: tuple[Table[PlayerT], int, Seat | None] | None = None
    trading: Trading | None = None


class ReturnTokens(Generic[PlayerT]):
    """An account or a guest has at most one."""

    def __init__(self, folder: Path, limits: Limits) -> None:
        self._folder, self._limits = folder, limits
        self.by_hash: dict[str, KeptPlace[PlayerT]] = {}
        self.by_account: dict[str, KeptPlace[PlayerT]] = {}
        folder.mkdir(mode=0o700, exist_ok=True)
        for path in folder.glob("*.json"):
            try:
                bookmark = _BOOKMARK.validate_json(path.read_bytes())
            except (OSError, ValueError):
                path.unlink()
                continue
            bookmark.away_since = bookmark.away_since or time.time()
            self._add(KeptPlace(path.stem, bookmark))

    def issue(self, bookmark: Bookmark) -> tuple[str, KeptPlace[PlayerT]]:
        token = secrets.token_urlsafe(32)
        self._add(place := KeptPlace[PlayerT](digest(token), bookmark))
        self._write(place)
        return token, place

    def update(self, place: KeptPlace[PlayerT], bookmark: Bookmark) -> None:
        if bookmark != place.bookmark and place.token_hash in self.by_hash:
            place.bookmark = bookmark
            self._write(place)

    def end(self, place: KeptPlace[PlayerT]) -> None:
        if self.by_hash.pop(place.token_hash, None):
            self.by_account.pop(place.bookmark.account or "", None)
            with suppress(OSError):
                self._path(place).unlink()

    def overdue(self) -> list[KeptPlace[PlayerT]]:
        """Those whose players have been away too long, or longest when too many are away."""
        away = [(since, key) for key, one in self.by_hash.items() if (since := one.bookmark.away_since)]
        too_early = time.time() - self._limits.away_minutes * 60
        return [
            self.by_hash[key]
            for rank, (since, key) in enumerate(sorted(away, reverse=True))
            if since < too_early or rank >= self._limits.away_players
        ]

    def _add(self, place: KeptPlace[PlayerT]) -> None:
        if account := place.bookmark.account:
            if earlier := self.by_account.get(account):
                self.end(earlier)
            self.by_account[account] = place
        self.by_hash[place.token_hash] = place

    def _write(self, place: KeptPlace[PlayerT]) -> None:
        try:
            write_whole(self._path(place), _BOOKMARK.dump_json(place.bookmark), mode=0o600)
        except OSError as error:
            logger.log_warn(f"A page's place will not outlast a restart: {error.strerror}")

    def _path(self, place: KeptPlace[PlayerT]) -> Path:
        return self._folder / f"{place.token_hash}.json"
