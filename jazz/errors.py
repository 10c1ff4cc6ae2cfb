"""What can go wrong, with messages that are safe to print as they are."""

from middleham.errors import BadInput
from middleham.text import plain


class JazzError(BadInput, ValueError):
    """Bad input of any kind. The message is written for the person who gave it."""


class CorpusError(JazzError):
    """A file, folder or archive can't be used."""


class UnsafeError(CorpusError):
    """A file is too large or built to do harm, so an archive that holds it is refused whole."""


class InstallError(JazzError):
    """A corpus could not be downloaded, recognised or written."""


class AnswerError(JazzError):
    """A typed answer has a slip. The message is the hint."""


def quoted(text: str) -> str:
    """A piece of outside text, to name in a message."""
    return f'"{plain(text, 30)}"'
