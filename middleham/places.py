"""Where Middleham keeps its state, and how one process claims a folder."""

import fcntl
import os
import re
import secrets
from datetime import UTC, datetime
from pathlib import Path

from middleham.errors import BadInput
from middleham.text import text_hash

WEIMAR = "weimar"


def data_folder(chosen: Path | None = None) -> Path:
    """The folder that the user chose, else `$MIDDLEHAM_HOME`, else the platform's."""
    import platformdirs

    folder = chosen or os.environ.get("MIDDLEHAM_HOME") or platformdirs.user_data_dir("middleham")
    return Path(folder).expanduser().absolute()


def cache_folder() -> Path:
    """For what only saves time. Anything in it may be deleted."""
    import platformdirs

    home = os.environ.get("MIDDLEHAM_HOME")
    return Path(home).expanduser().absolute() / "cache" if home else platformdirs.user_cache_path("middleham")


def weimar_path(data: Path) -> Path:
    return data / "jazz" / "weimar.solos"


def corpus_path(corpus: str | os.PathLike[str], data: Path) -> Path:
    """The word `weimar` is the database that is installed in `data`. Until it is, the word may be a path."""
    # Path.expanduser raises on an unknown user.
    path = Path(os.path.expanduser(corpus))  # noqa: PTH111
    if os.fspath(corpus) != WEIMAR:
        return path
    if weimar_path(data).exists():
        return weimar_path(data)
    if not path.exists() or any(path.glob("*.rda")):
        raise BadInput(f"the Weimar solos are not installed in {data}: run `middleham jazz fetch weimar`")
    return path


def records_folder(chosen: str | os.PathLike[str] | None = None) -> Path:
    """Where a client saves its records, made and checked before there is one to lose."""
    folder = Path(chosen or data_folder() / "agent-records").expanduser().absolute()
    _make_writable(folder)
    return folder


def new_record_name() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(6)}.jsonl"


def _make_writable(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise BadInput(f"can't write to the folder {folder}: {cause}") from None
    if not os.access(folder, os.W_OK):
        raise BadInput(f"can't write to the folder {folder}: Permission denied")


def claim(folder: Path) -> int | None:
    """Makes and locks the folder, or gives None while another process holds it.

    The lock lasts until every process with the returned descriptor has closed it or died.
    """
    _make_writable(folder)
    try:
        descriptor = os.open(folder / ".lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        raise BadInput(f"can't write to the folder {folder}: {error.strerror}") from None
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor


def file_stem(name: str) -> str:
    """A name that is safe in any file system, and that no other name shares."""
    plain = re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:60]
    return plain if plain == name else f"{plain}_{text_hash(name)[:6]}"
