"""Where Middleham keeps its state, and how one process claims a folder."""

import fcntl
import os
from pathlib import Path

import platformdirs

from middleham.errors import BadInput


def data_folder(chosen: Path | None = None) -> Path:
    """The folder that the user chose, else `$MIDDLEHAM_HOME`, else the platform's."""
    folder = chosen or os.environ.get("MIDDLEHAM_HOME") or platformdirs.user_data_dir("middleham")
    return Path(folder).expanduser().absolute()


def cache_folder() -> Path:
    """For what only saves time. Anything in it may be deleted."""
    home = os.environ.get("MIDDLEHAM_HOME")
    return Path(home).expanduser().absolute() / "cache" if home else platformdirs.user_cache_path("middleham")


def claim(folder: Path) -> int | None:
    """Makes and locks the folder, or gives None while another process holds it.

    The lock lasts until every process with the returned descriptor has closed it or died.
    """
    try:
        folder.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(folder / ".lock", os.O_RDWR | os.O_CREAT, 0o600)
    except OSError as error:
        cause = "it is a file" if isinstance(error, FileExistsError) else error.strerror
        raise BadInput(f"can't write to the folder {folder}: {cause}") from None
    if not os.access(folder, os.W_OK):
        os.close(descriptor)
        raise BadInput(f"can't write to the folder {folder}: Permission denied")
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
