"""A run's folder: its plan, its records, and the journals of the episodes that are not finished."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from agents.journal import Journal, read_journal
from middleham.errors import BadInput
from middleham.files import read_text, write_whole
from middleham.places import claim
from middleham.records import Entry, Record, read_record
from scoring.report.sources import RUN_FILE, RUN_FORMAT, read_run


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    lock = claim(folder)
    if lock is None:
        raise BadInput(f"another process is already working in {folder}: wait for it, or stop it")
    try:
        yield
    finally:
        os.close(lock)


@dataclass(frozen=True)
class RunFolder:
    path: Path

    def manifest(self) -> Entry | None:
        """The stored plan. A folder with other things in it and no plan is somebody else's."""
        if read_run(self.path):
            stored: Entry = json.loads(read_text(self.path / RUN_FILE))
            return stored
        if self.path.is_dir() and any(
            (self.path / name).exists() for name in (RUN_FILE, "episodes", "journal")
        ):
            raise BadInput(
                f"{self.path} holds results, but no {RUN_FILE} of a {RUN_FORMAT}: choose another --out"
            )
        return None

    def begin(self, manifest: Entry) -> None:
        write_whole(self.path / RUN_FILE, json.dumps(manifest, indent=2) + "\n")
        for part in ("episodes", "errors", "journal"):
            (self.path / part).mkdir(exist_ok=True)
            for draft in (self.path / part).glob(".*.tmp"):
                draft.unlink()
        # The first release kept forfeits among the errors.
        for name in self.finished() - self._names("episodes"):
            self._file("errors", name).rename(self._file("episodes", name))
        # A crash may have come between saving a record and clearing up after it.
        for name in self.finished() & (self._names("journal") | self._names("errors")):
            self._clear_up(name)

    def finished(self) -> set[str]:
        """The episodes that are never played again: those with scores, and forfeits."""
        return self._names("episodes") | self._forfeits_in("errors")

    def forfeited(self) -> set[str]:
        return self._forfeits_in("episodes") | self._forfeits_in("errors")

    def begun(self) -> set[str]:
        """The episodes that hold results or paid calls."""
        return self.finished() | self._names("journal")

    def journal(self, name: str) -> Journal:
        return Journal(self._file("journal", name))

    def unfinished_calls(self) -> Iterator[Entry]:
        for name in self._names("journal") - self.finished():
            yield from (call.to_json() for _, call in read_journal(self._file("journal", name)))

    def paid_calls(self) -> Iterator[Entry]:
        """Each call once. An errored episode's calls are in its journal too, so its record is not read."""
        played = self._names("episodes")
        for name in self.finished():
            try:
                yield from read_record(self._file("episodes" if name in played else "errors", name)).calls()
            except BadInput as error:
                raise BadInput(f"{error}. Delete the file to have that episode played again") from None
        yield from self.unfinished_calls()

    def keep(self, name: str, record: Record) -> None:
        """An errored episode keeps its journal, so that trying it again goes on from its last paid call."""
        if record.end["outcome"] == "error" and not record.forfeits():
            self._retire_error(name)
            record.save(self._file("errors", name))
        else:
            record.save(self._file("episodes", name))
            self._clear_up(name)

    def drop_errors(self, prefix: str) -> None:
        for name in self._names("errors"):
            if name.startswith(prefix):
                self._file("errors", name).unlink()

    def _clear_up(self, name: str) -> None:
        self._retire_error(name)
        self._file("journal", name).unlink(missing_ok=True)

    def _retire_error(self, name: str) -> None:
        """The next attempt has all of its calls, by the journal, so `paid_calls` doesn't read it."""
        if (path := self._file("errors", name)).exists():
            kept = self._file("attempts", f"{name}--{sha256(path.read_bytes()).hexdigest()[:8]}")
            kept.parent.mkdir(exist_ok=True)
            path.rename(kept)

    def _forfeits_in(self, part: str) -> set[str]:
        found = set()
        for name in self._names(part):
            path = self._file(part, name)
            # Most records have no error, and parsing them all would slow a large run's resume.
            with suppress(BadInput, OSError):
                if b'"error"' in path.read_bytes() and read_record(path).forfeits():
                    found.add(name)
        return found

    def _file(self, part: str, name: str) -> Path:
        return self.path / part / f"{name}.jsonl"

    def _names(self, part: str) -> set[str]:
        return {path.stem for path in (self.path / part).glob("[!.]*.jsonl")}
