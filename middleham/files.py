"""Reads text as editors save it, and writes files whole or not at all."""

import codecs
import os
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from middleham.errors import BadInput

# Python's TOML reader takes time and memory in the square of the number of a dotted key's parts.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_ENDLESS_KEY = re.compile(rf"(?:^[ \t\[]*+|[{{,][ \t]*+)(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{200}}", re.MULTILINE)


def read_text(path: Path) -> str:
    """The file's text, from UTF-8, or from UTF-16 where a byte-order mark says so."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: can't be read ({error.strerror})") from None
    except ValueError:
        raise BadInput(f"{str(path)!r}: no file can have this name") from None
    utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if utf16 else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}: line {line} is not UTF-8 text") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path, *, composed: bool = False) -> dict[str, Any]:
    """`composed` joins each letter to its accents, as they are typed."""
    text = read_text(path)
    if endless := _ENDLESS_KEY.search(text):
        line = text.count("\n", 0, endless.start()) + 1
        raise BadInput(f"{path}: line {line}: a key has too many parts")
    try:
        return tomllib.loads(unicodedata.normalize("NFC", text) if composed else text)
    except tomllib.TOMLDecodeError as error:
        cause = str(error)
    except RecursionError:
        cause = "its brackets are nested too deeply"
    except ValueError:
        cause = "a number has too many digits"
    raise BadInput(f"{path}: not valid TOML: {cause}")


def write_whole(path: Path, text: str | Iterable[str], mode: int = 0o666) -> None:
    """Replaces the file in one step, so that a crash leaves the old one or the new one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.touch(mode)
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines([text] if isinstance(text, str) else text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def append_text(path: Path, text: str) -> None:
    """Once this returns, the text outlives the process. It is done for every turn, and `open` is slow."""
    data, descriptor = text.encode(), os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
    finally:
        os.close(descriptor)
