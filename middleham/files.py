"""Reads text as editors save it, and writes files whole or not at all."""

import os
import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Any

from middleham.decoding import decode
from middleham.errors import BadInput

# Python's TOML reader takes time and memory in the square of the number of a dotted key's parts.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_ENDLESS_KEY = re.compile(rf"(?:^[ \t\[]*+|[{{,][ \t]*+)(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{200}}", re.MULTILINE)


def read_text(path: Path, code_pages: Collection[str] = ()) -> str:
    """The file's text, as `decode` reads it, with any line end as a line feed."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise BadInput(f"{path}: can't be read ({error.strerror})") from None
    except ValueError:
        raise BadInput(f"{str(path)!r}: no file can have this name") from None
    try:
        text = decode(data, code_pages)
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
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


def write_whole(path: Path, text: str | bytes | Iterable[str | bytes], mode: int = 0o666) -> None:
    """Replaces the file in one step, so that a crash leaves the old one or the new one."""
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            for part in [text] if isinstance(text, str | bytes) else text:
                file.write(part if isinstance(part, bytes) else part.encode())
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def append_text(path: Path, text: str) -> None:
    """Adds all of the text or none. It is done for every turn, and `open` is slow."""
    data, descriptor = text.encode(), os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o666)
    written = 0
    try:
        while written < len(data):
            written += os.write(descriptor, data[written:])
    except OSError:
        os.ftruncate(descriptor, os.fstat(descriptor).st_size - written)
        raise
    finally:
        os.close(descriptor)
