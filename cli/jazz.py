"""`middleham jazz`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cli import options

jazz = typer.Typer(help="The jazz club's corpus.", no_args_is_help=True, rich_markup_mode=None)


@jazz.command()
def fetch(
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help="Install this zip or folder, and download nothing."),
    ] = None,
    url: Annotated[str | None, typer.Option(help="Download from a mirror instead of the publisher.")] = None,
    data: options.Data = None,
) -> None:
    """Show the Omnibook's licence, then download, check and install it."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    from jazz import InstallError, install
    from middleham.errors import MiddlehamError
    from middleham.places import data_folder
    from middleham.text import one_line

    print(install.LICENCE, flush=True)
    folder = data_folder(data)
    if source:
        corpus = install.install_omnibook(folder, source)
    else:
        with Progress("Downloading", BarColumn(), DownloadColumn(), console=Console(stderr=True)) as bar:
            task = bar.add_task("", total=None)
            try:
                corpus = install.fetch_omnibook(
                    folder,
                    url or install.OMNIBOOK_URL,
                    lambda done, total: bar.update(task, completed=done, total=total),
                )
            except InstallError as error:
                raise MiddlehamError(str(error)) from None
    print(
        one_line(f"Installed {len(corpus.tunes)} solos, which give {len(corpus.tasks)} tasks, in {folder}.")
    )
    print("A server that is running deals them from its next start.", file=sys.stderr)
