"""A town as one zip file, and the way back. Both work while the town is running.

A restore is first unpacked into the data folder's `restoring/`, and applied from there while no Server
runs. Applying can be repeated, so the next start finishes one that was cut short.
"""

import json
import math
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
import zipfile
import zlib
from collections import Counter
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from middleham.errors import BadInput, MiddlehamError
from server.data_folder import VERSION as FOLDER_VERSION
from server.data_folder import DataFolder

FORMAT = "middleham-backup"
VERSION = 1
_MANIFEST, _SQLITE, _POSTGRESQL = "backup.json", "town.db", "town.pgdump"
_FILES = ("town.json", "admins.json")
# Notes come before records: a note whose record has since ended does no harm.
_FOLDERS = ("unfinished", "records")
_IN_A_FOLDER = re.compile(rf"({'|'.join(_FOLDERS)})/\w[\w.-]*")
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# What the smallest file takes on disk, and more than the note of any unfinished episode needs.
_BLOCK = 4096
# For each member that is neither the database nor in a folder.
_LARGEST_FILE = 1_000_000


def write_backup(data: DataFolder, target: Path) -> None:
    if not data.stamp():
        raise BadInput(f"there is no town in {data.path}: name its folder with --data")
    if target.exists():
        raise BadInput(f"{target} already exists: choose another name")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as scratch:
            draft = Path(scratch) / "draft.zip"
            draft.touch(mode=0o600)
            with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                _fill(archive, data, Path(scratch))
            with draft.open("rb") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    except OSError as error:
        raise BadInput(f"can't write the backup {target}: {error.strerror}") from None


def dated_backup(data: DataFolder, label: str) -> Path:
    return data.path / "backups" / f"{label}-{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.zip"


def _fill(archive: zipfile.ZipFile, data: DataFolder, scratch: Path) -> None:
    made = datetime.now(UTC).isoformat(timespec="seconds")
    archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, "version": VERSION, "made": made}))
    dump = scratch / _dump_name(data)
    if postgresql := data.settings().postgresql():
        _run_postgresql(postgresql, "pg_dump", "--format=custom", f"--file={dump}")
    else:
        _copy_sqlite(data.database, dump)
    archive.write(dump, dump.name)
    inside = (path for folder in _FOLDERS for path in sorted((data.path / folder).glob("[!.]*")))
    for path in (*(data.path / name for name in _FILES), *inside):
        with suppress(FileNotFoundError):
            archive.write(path, path.relative_to(data.path).as_posix())


def _copy_sqlite(database: Path, copy: Path) -> None:
    try:
        source = sqlite3.connect(f"{database.as_uri()}?mode=rw", uri=True)
        with closing(source), closing(sqlite3.connect(copy)) as destination:
            source.backup(destination)
    except sqlite3.Error as error:
        raise MiddlehamError(f"the town's database {database} can't be copied: {error}") from None


def stage_restore(data: DataFolder, backup: Path) -> None:
    """Checks the whole backup and unpacks it. Nothing of the town changes yet."""
    if data.restoring.exists():
        raise BadInput(
            f"another restore is waiting in {data.restoring}: start the town, or remove that folder"
        )
    data.path.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=data.path, prefix=".restore-") as scratch:
        unpacked = Path(scratch) / "unpacked"
        unpacked.mkdir(mode=0o700)
        try:
            with zipfile.ZipFile(backup) as archive:
                _check_contents(archive, data, backup)
                archive.extractall(unpacked)
            if (unpacked / _SQLITE).exists():
                with closing(sqlite3.connect(unpacked / _SQLITE)) as database:
                    database.execute("SELECT count(*) FROM objects_objectdb")
        except OSError as error:
            raise BadInput(f"{backup}: can't be unpacked ({error.strerror})") from None
        except (zipfile.BadZipFile, zlib.error, sqlite3.Error, EOFError, ValueError, LookupError, TypeError):
            raise BadInput(f"{backup}: not a Middleham backup, or one that is cut off or damaged") from None
        unpacked.rename(data.restoring)


def _check_contents(archive: zipfile.ZipFile, data: DataFolder, backup: Path) -> None:
    # Python unpacks the other kinds of compression without a bound, and can't unpack what is encrypted.
    if any(one.compress_type not in _COMPRESSIONS or one.flag_bits & 1 for one in archive.infolist()):
        raise ValueError
    _check_limits(archive, data, backup)
    manifest, names = _read_json(archive, _MANIFEST), archive.namelist()
    if manifest["version"] > VERSION or _read_json(archive, "town.json")["version"] > FOLDER_VERSION:
        raise BadInput(f"{backup} was made by a newer Middleham: upgrade it")
    known = (_MANIFEST, _SQLITE, _POSTGRESQL, *_FILES)
    if manifest["format"] != FORMAT or not all(
        name in known or _IN_A_FOLDER.fullmatch(name) for name in names
    ):
        raise ValueError
    if _dump_name(data) not in names:
        raise BadInput(
            f"{backup} is from a town on another kind of database: see `database` in settings.toml"
        )
    if sum(member.file_size for member in archive.infolist()) * 2 > shutil.disk_usage(data.path).free:
        raise BadInput(f"{backup}: there is not enough room in {data.path} to unpack it")


def _check_limits(archive: zipfile.ZipFile, data: DataFolder, backup: Path) -> None:
    """Goes by the sizes that the zip file declares, past which nothing is unpacked."""
    limits, sizes = data.settings().limits, Counter[str]()
    for member in archive.infolist():
        folder = member.filename.partition("/")[0]
        sizes["database" if folder in (_SQLITE, _POSTGRESQL) else folder] += max(member.file_size, _BLOCK)
    for limit, found, what in (
        ("records_megabytes", sizes.pop("records", 0) / 1e6, "MB of records"),
        ("database_megabytes", sizes.pop("database", 0) / 1e6, "MB of database"),
        ("episodes", sizes.pop("unfinished", 0) / _BLOCK, "unfinished episodes, by the size of their notes"),
    ):
        if found > (most := getattr(limits, limit)):
            raise BadInput(
                f"{backup} holds {math.ceil(found):,} {what}, and this town's limit is {limit} = {most:g}: "
                f"to restore it, raise that under [limits] in {data.path / 'settings.toml'}"
            )
    for name, size in sizes.items():
        if size > _LARGEST_FILE:
            raise BadInput(f"{backup}: its {name!r} is over the limit of {_LARGEST_FILE / 1e6:g} MB")


def _read_json(archive: zipfile.ZipFile, name: str) -> Any:
    with archive.open(name) as member:
        return json.loads(member.read(_LARGEST_FILE))


def apply_restore(data: DataFolder) -> None:
    """For whoever holds the data folder, while no Server runs. The town as it was goes to `backups/`."""
    staged = data.restoring
    saved = staged / "saved"
    try:
        if data.stamp() and not saved.exists():
            _save_present_town(data)
        saved.touch()
        if postgresql := data.settings().postgresql():
            flags = ("--clean", "--if-exists", "--no-owner", "--no-privileges", "--single-transaction")
            _run_postgresql(postgresql, "pg_restore", *flags, str(staged / _POSTGRESQL))
    except MiddlehamError:
        shutil.rmtree(staged)
        raise
    # In the restored town a name may be someone else's.
    shutil.rmtree(data.tokens, ignore_errors=True)
    for name in (f"{_SQLITE}-wal", f"{_SQLITE}-shm") * (not postgresql):
        (data.path / name).unlink(missing_ok=True)
    for name in _FILES if postgresql else (_SQLITE, *_FILES):
        (data.path / name).unlink(missing_ok=True)
        if (staged / name).exists():
            (data.path / name).touch(mode=0o600)
            shutil.copyfile(staged / name, data.path / name)
    for name in _FOLDERS:
        shutil.rmtree(data.path / name, ignore_errors=True)
        (staged / name).mkdir(exist_ok=True)
        (staged / name).chmod(0o700)
        shutil.copytree(staged / name, data.path / name)
    # Renaming is one step. A folder that was half removed would be applied again.
    shutil.rmtree(staged.rename(tempfile.mkdtemp(dir=data.path, prefix=".restore-")))


def _save_present_town(data: DataFolder) -> None:
    target = dated_backup(data, "before-restore")
    try:
        write_backup(data, target)
    except BadInput:
        raise
    except MiddlehamError:
        if data.settings().database:
            raise
        # A damaged database is a common reason to restore, so the files are kept as they are.
        kept = target.with_suffix("")
        kept.mkdir(mode=0o700)
        for name in (_SQLITE, f"{_SQLITE}-wal", *_FILES, *_FOLDERS):
            with suppress(FileNotFoundError):
                (data.path / name).rename(kept / name)


def _dump_name(data: DataFolder) -> str:
    return _POSTGRESQL if data.settings().database else _SQLITE


def _run_postgresql(database: dict[str, Any], program: str, *arguments: str) -> None:
    fields = {"dbname": "NAME", "user": "USER", "host": "HOST", "port": "PORT"}
    parts = {name: database[key] for name, key in fields.items() if database[key]} | database["OPTIONS"]
    # Other users can read a command line, so the password goes in the environment.
    password = parts.pop("password", database["PASSWORD"])
    escaped = {name: re.sub(r"(['\\])", r"\\\1", value) for name, value in parts.items()}
    where = " ".join(f"{name}='{value}'" for name, value in escaped.items())
    try:
        done = subprocess.run(
            [program, "--no-password", f"--dbname={where}", *arguments],
            env=os.environ | ({"PGPASSWORD": password} if password else {}),
            capture_output=True,
            text=True,
        )
    except FileNotFoundError:
        raise BadInput(f"{program} is not on the PATH: install PostgreSQL's client programs") from None
    if done.returncode:
        raise MiddlehamError(f"{program} failed: {' '.join(done.stderr.split())[:300]}")
