"""`middleham jazz`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cli import options

if TYPE_CHECKING:
    from jazz.install import Progress

jazz = typer.Typer(help="The jazz club's corpus.", no_args_is_help=True, rich_markup_mode=None)
_NEXT_START = "A server that is running deals them from its next start."


class Published(StrEnum):
    OMNIBOOK = "omnibook"
    WEIMAR = "weimar"


@jazz.command()
def fetch(
    corpus: Annotated[
        Published,
        typer.Argument(case_sensitive=False, help="Charlie Parker's 50 solos, or 456 by 78 players."),
    ] = Published.OMNIBOOK,
    source: Annotated[
        Path | None,
        typer.Option("--from", metavar="PATH", help="Install this zip or folder, and download nothing."),
    ] = None,
    url: Annotated[str | None, typer.Option(help="Download from a mirror instead of the publisher.")] = None,
    data: options.Data = None,
) -> None:
    """Show a corpus's licence, then download, check and install it."""
    from middleham.places import data_folder

    (_fetch_weimar if corpus is Published.WEIMAR else _fetch_omnibook)(data_folder(data), source, url)


def _fetch_omnibook(folder: Path, source: Path | None, url: str | None) -> None:
    from jazz import install
    from middleham.text import one_line

    print(install.LICENCE, flush=True)
    if source:
        corpus = install.install_omnibook(folder, source)
    else:
        with _downloading() as progress:
            corpus = install.fetch_omnibook(folder, url or install.OMNIBOOK_URL, progress)
    print(
        one_line(f"Installed {len(corpus.tunes)} solos, which give {len(corpus.tasks)} tasks, in {folder}.")
    )
    print(_NEXT_START, file=sys.stderr)


def _fetch_weimar(folder: Path, source: Path | None, url: str | None) -> None:
    from jazz import corpus_in_use, weimar, weimar_install
    from jazz.lines.book import book_in_use
    from middleham.text import one_line

    print(weimar.LICENCE, flush=True)
    if source:
        tables = weimar_install.local_tables(source)
    else:
        with _downloading() as progress:
            tables = weimar_install.downloaded_tables(url or weimar_install.URL, progress)
    tell = partial(print, file=sys.stderr)
    tell("This has four steps, and takes a few minutes. Stopping it does no harm.")
    path = weimar_install.install_weimar(folder, tables, tell)
    corpus, book = corpus_in_use(folder, path), book_in_use(folder, path)
    players = {tune.player for tune in corpus.tunes}
    print(one_line(f"Installed {len(corpus.tunes)} solos by {len(players)} players in {folder}."))
    sizes = " and ".join(f"{len(tasks):,} {level}" for level, tasks in book.tasks.items())
    print(f"With --corpus weimar, jazz has {len(corpus.tasks):,} tasks.")
    print(f"The lines rules now use them too, and have {sizes} tasks.")
    print(_NEXT_START, file=sys.stderr)


@contextmanager
def _downloading() -> Iterator["Progress"]:
    """A download that fails is not bad input."""
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress

    from jazz import InstallError
    from middleham.errors import MiddlehamError

    with Progress("Downloading", BarColumn(), DownloadColumn(), console=Console(stderr=True)) as bar:
        task = bar.add_task("", total=None)
        try:
            yield lambda done, total: bar.update(task, completed=done, total=total)
        except InstallError as error:
            raise MiddlehamError(str(error)) from None
