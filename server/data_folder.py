"""The layout of a server's data folder."""

import json
import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from middleham.errors import BadInput
from middleham.files import write_whole
from middleham.wire import Address
from server.town_settings import TownSettings, read_settings

VERSION = 1


@dataclass(frozen=True)
class DataFolder:
    path: Path

    @property
    def database(self) -> Path:
        return self.path / "town.db"

    @property
    def records(self) -> Path:
        return self.path / "records"

    @property
    def logs(self) -> Path:
        return self.path / "logs"

    @property
    def unfinished(self) -> Path:
        return self.path / "unfinished"

    @property
    def tokens(self) -> Path:
        return self.path / "tokens"

    @property
    def admins(self) -> Path:
        return self.path / "admins.json"

    @property
    def judge_spend(self) -> Path:
        return self.path / "judge_spend.json"

    @property
    def stored_passwords(self) -> Path:
        return self.path / "stored_passwords.json"

    @property
    def restoring(self) -> Path:
        return self.path / "restoring"

    def settings(self) -> TownSettings:
        return read_settings(self.path / "settings.toml")

    def prepare(self) -> None:
        self.stamp()
        try:
            self.logs.mkdir(exist_ok=True)
            # A running episode's record holds its secrets.
            self.records.mkdir(mode=0o700, exist_ok=True)
            self.unfinished.mkdir(mode=0o700, exist_ok=True)
            self.secret_key()
            # A copy of the folder may have lost its modes.
            for path in (self.path / "secret_key", self.database, self.admins, self.records):
                if path.exists() and (mode := path.stat().st_mode) & 0o077:
                    path.chmod(mode & 0o700)
        except OSError as error:
            raise BadInput(f"can't write to {error.filename}: {error.strerror}") from None

    def secret_key(self) -> str:
        path = self.path / "secret_key"
        if not path.exists() or not path.stat().st_size:
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                file.write(secrets.token_urlsafe(48))
        return path.read_text()

    def stamp(self) -> dict[str, Any]:
        """The folder's format `version`, and the `evennia` that its database was last migrated for."""
        stamp = self._read("town.json")
        if isinstance(stamp.get("version"), int) and stamp["version"] > VERSION:
            raise BadInput(f"the data folder {self.path} was written by a newer Middleham: upgrade it")
        return stamp

    def write_stamp(self, evennia: str) -> None:
        write_whole(self.path / "town.json", json.dumps({"version": VERSION, "evennia": evennia}))

    def note_running(self, address: Address, **more: object) -> None:
        write_whole(self.path / "running.json", json.dumps({"pid": os.getpid(), "telnet": address, **more}))

    def is_tended(self) -> bool:
        """Whether the running launcher looks out for a restore."""
        return bool(self._read("running.json").get("tended"))

    def restore_under_way(self) -> bool:
        return bool(self._read("running.json").get("restoring"))

    def restore_failure(self) -> str | None:
        return self._read("running.json").get("restore_failure")

    def running(self) -> Address | None:
        """Where the server that last used this folder listens, if its launcher is still alive."""
        note = self._read("running.json")
        try:
            os.kill(note["pid"], 0)
        except PermissionError:
            pass
        except (KeyError, ProcessLookupError):
            return None
        return Address(*note["telnet"])

    def note_stopped(self) -> None:
        (self.path / "running.json").unlink(missing_ok=True)

    def _read(self, name: str) -> dict[str, Any]:
        try:
            found = json.loads((self.path / name).read_bytes())
        except (OSError, ValueError):
            return {}
        return found if isinstance(found, dict) else {}
