"""Prints text for whoever ran the command."""

import shutil
import sys

from middleham.text import wrapped


def show(text: str) -> None:
    """Prints game text."""
    if text:
        print(as_shown(text), flush=True)


def as_shown(text: str) -> str:
    """Game text, wrapped if a person is watching."""
    return wrapped(text, min(shutil.get_terminal_size().columns - 1, 100)) if sys.stdout.isatty() else text
