"""Keeps text from players, models and files from acting on whatever shows it."""

import hashlib
import re
import textwrap
import unicodedata

# Control codes, direction overrides and lone surrogates. Tabs and line ends are handled apart.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("\r\n|[\r\n\x0b\x0c\x85\u2028\u2029]")
_ESCAPE_SEQUENCE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Listed, since `\\W` would also split words at the vowel signs of Indian scripts.
_WORD_BREAKS = re.compile(r"[!-/:-@\[-`{-~¡¿«»\u2010-\u2027\u3001-\u3011]")


def _stand_in(match: re.Match[str]) -> str:
    code = ord(match.group())
    return f"^{chr(code ^ 0x40)}" if code < 0x80 else "\ufffd"


def printable(text: str) -> str:
    """The text with control codes made visible (escape becomes `^[`) and line ends as `\\n`."""
    if text.replace("\n", " ").isprintable():
        return text
    return _UNPRINTABLE.sub(_stand_in, _BREAKS.sub("\n", text).replace("\t", " "))


def one_line(text: str) -> str:
    """Printable text with a space for each line end."""
    return printable(text).replace("\n", " ")


def shorten(text: str, limit: int) -> str:
    """One line of at most `limit` characters, for quoting in a message."""
    line = one_line(text[: limit + 1])
    return line if len(line) <= limit else line[: limit - 3] + "..."


def strip_escapes(text: str) -> str:
    """The text without a terminal's colour and cursor sequences."""
    return _ESCAPE_SEQUENCE.sub("", text)


def plain(text: str, limit: int = 120) -> str:
    """As `shorten`, but control codes and invisible marks are left out, and each run of spaces is one."""
    spaced = " ".join(strip_escapes(text).split())
    return shorten("".join(char for char in spaced if unicodedata.category(char)[0] != "C"), limit)


def folded_words(text: str) -> list[str]:
    """The words without case or accents, so that names match however they were typed or saved."""
    if not text.isascii():
        text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _WORD_BREAKS.sub(" ", text.casefold()).split()


def wrapped(text: str, width: int) -> str:
    """The text with long lines broken between words, keeping their indent."""
    if not 0 < width < len(text):
        return text
    lines = []
    for line in text.split("\n"):
        if len(line) > width:
            indent = " " * min(len(line) - len(line.lstrip()), width // 2)
            line = textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
        lines.append(line)
    return "\n".join(lines)


def text_hash(text: str) -> str:
    """Short, and enough to tell whether two prompts or two towns are the same."""
    return hashlib.sha256(text.encode()).hexdigest()[:16]
