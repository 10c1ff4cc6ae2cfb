"""Keeps track of unfinished episodes, so that one outlives its connection and its Server.

The record is all the state there is. A note beside it says who may take the episode up again.
"""

import hashlib
import json
import secrets
import time
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from evennia.utils import logger

from jazz import Horn
from middleham.errors import MiddlehamError
from middleham.files import write_whole
from runtime.limits import Limits, OverLimit
from runtime.recorded_episode import RecordedEpisode

if TYPE_CHECKING:
    from runtime.player import Player

VERSION = 1
_BLOCK = 4096


@dataclass
class Claim:
    """An account, or the hash of a key. With neither, an episode ends with its connection."""

    account: str | None = None
    key_hash: str | None = None


class UnfinishedEpisodes:
    """Episodes go by the names of their records. `playing` has those whose player is connected."""

    def __init__(self, records: Path, notes: Path, limits: Limits) -> None:
        self.playing: dict[str, Player] = {}
        self._records, self._notes, self._limits = records, notes, limits
        self._claims = {path.stem: _read_note(path) for path in notes.glob("*.json")}
        self._held_since = dict.fromkeys(self._claims, time.monotonic())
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

    def add(self, player: "Player", account: str | None) -> None:
        assert player.episode
        name = player.episode.path.stem
        self.playing[name], self._claims[name] = player, Claim(account)
        if not player.is_owner:
            self._write_note(name)

    def new_key(self, episode: RecordedEpisode) -> str:
        key = secrets.token_hex(10)
        self._claims[episode.path.stem].key_hash = _hashed(key)
        self._write_note(episode.path.stem)
        return key

    def of_account(self, account: str) -> str | None:
        return next((name for name, claim in self._claims.items() if claim.account == account), None)

    def of_key(self, key: str) -> str | None:
        wanted = _hashed(key)
        return next((name for name, claim in self._claims.items() if claim.key_hash == wanted), None)

    def hold(self, episode: RecordedEpisode) -> bool:
        """Keeps the episode of a player who is gone, if they have a way back to it."""
        name = episode.path.stem
        if self._claims[name] == Claim():
            return False
        del self.playing[name]
        self._held_since[name] = time.monotonic()
        return True

    def take_up(self, name: str, player: "Player") -> RecordedEpisode | None:
        """The episode, played again from its record, or None if it can't go on."""
        episode = self._reopen(name, player.horn)
        if episode:
            self._held_since.pop(name, None)
            self._claims.setdefault(name, Claim())
            self.playing[name] = player
        else:
            self.remove(name)
        return episode

    def remove(self, name: str) -> None:
        """For an episode whose record is closed."""
        for table in (self.playing, self._claims, self._held_since):
            table.pop(name, None)
        self._stored_bytes += _size(self._records / f"{name}.jsonl")
        (self._notes / f"{name}.json").unlink(missing_ok=True)

    def close_forsaken(self) -> None:
        """Records as left those that nobody has come back to, or can."""
        longest = self._limits.held_episode_minutes * 60
        for name, since in list(self._held_since.items()):
            if self._claims[name] == Claim() or time.monotonic() - since > longest:
                try:
                    if episode := self._reopen(name):
                        episode.close()
                except OSError:
                    logger.log_trace()
                self.remove(name)

    def _reopen(self, name: str, horn: Horn = "C") -> RecordedEpisode | None:
        try:
            return RecordedEpisode.reopened(self._records / f"{name}.jsonl", horn)
        except (OSError, MiddlehamError) as error:
            logger.log_warn(f"The episode {name} can't be taken up again: {error}")
            return None

    def _write_note(self, name: str) -> None:
        write_whole(
            self._notes / f"{name}.json", json.dumps({"version": VERSION, **asdict(self._claims[name])})
        )


def _read_note(path: Path) -> Claim:
    try:
        note = json.loads(path.read_bytes())
        return Claim(note["account"], note["key_hash"])
    except (OSError, ValueError, LookupError, TypeError):
        return Claim()


def _hashed(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def _size(path: Path) -> int:
    """What a file takes on disk, where even the smallest has a block."""
    return -(-path.stat().st_size // _BLOCK) * _BLOCK if path.exists() else 0
