"""`middleham backup` and `middleham restore`."""

import os
import shutil
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli import options

if TYPE_CHECKING:
    from server.data_folder import DataFolder


def backup(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="Default: a dated file in the data folder's backups/."),
    ] = None,
    data: options.Data = None,
) -> None:
    """Save the town, its accounts and its records as one zip file. The town may be running."""
    from middleham.places import data_folder
    from server.data_folder import DataFolder
    from server.launcher.backups import dated_backup, write_backup

    folder = DataFolder(data_folder(data))
    target = file or dated_backup(folder, "town")
    write_backup(folder, target)
    print(target)


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that backup wrote.")],
    data: options.Data = None,
) -> None:
    """Put the town back as a backup has it, running or not. The town as it is now is saved first."""
    from middleham.places import data_folder
    from server.data_folder import DataFolder
    from server.launcher.backups import stage_restore

    folder = DataFolder(data_folder(data))
    had_a_town = bool(folder.stamp())
    stage_restore(folder, file)
    _see_applied(folder)
    print(f"Restored {file} into {folder.path}.")
    if had_a_town:
        print(f"The town as it was is in {folder.path / 'backups'}.", file=sys.stderr)


def _see_applied(folder: "DataFolder") -> None:
    """`serve` applies what it finds waiting. With no server, this process does."""
    from middleham.errors import BadInput, MiddlehamError
    from middleham.places import claim
    from server.launcher.backups import apply_restore

    while folder.restoring.exists() or folder.restore_under_way():
        if (lock := claim(folder.path)) is not None:
            try:
                if folder.restoring.exists():
                    apply_restore(folder)
                return
            finally:
                os.close(lock)
        if folder.running() and not folder.is_tended():
            shutil.rmtree(folder.restoring)
            raise BadInput("this town was opened by `middleham play`: quit that first")
        time.sleep(0.1)
    if failure := folder.restore_failure():
        raise MiddlehamError(f"nothing was restored: {failure}")
