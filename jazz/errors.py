"""What can go wrong, with messages that are safe to print as they are."""

import re
import unicodedata

from middleham.errors import BadInput

_ESCAPE_SEQUENCE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]")


class JazzError(BadInput, ValueError):
    """Bad input of any kind. The message is written for the person who gave it."""


class CorpusError(JazzError):
    """A file, folder or archive can't be used."""


class UnsafeError(CorpusError):
    """A file is too large or built to do harm, so an archive that holds it is refused whole."""


class InstallError(JazzError):
    """The Omnibook could not be downloaded, recognised or written."""


class AnswerError(JazzError):
    """A typed answer has a slip. The message is the hint."""


def strip_escapes(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub("", text)


def plain(text: str, limit: int = 120) -> str:
    """Outside text as one short line, without the control codes that a terminal would obey."""
    spaced = " ".join(strip_escapes(text).split())
    line = "".join(char for char in spaced if not unicodedata.category(char).startswith("C"))
    return line if len(line) <= limit else line[: limit - 3] + "..."


def quoted(text: str) -> str:
    """A piece of outside text, to name in a message."""
    return f'"{plain(text, 30)}"'
