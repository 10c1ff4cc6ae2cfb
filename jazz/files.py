"""Finds and reads the files of a corpus, within limits."""

import os
import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from jazz.errors import CorpusError, UnsafeError
from jazz.xml_tree import declared_encodings
from middleham.decoding import WINDOWS, decode
from middleham.errors import BadInput
from middleham.text import plain

MEGABYTE = 1_000_000
LARGEST_SCORE = 20 * MEGABYTE
LARGEST_ARCHIVE = 50 * MEGABYTE
LARGEST_CORPUS = 250 * MEGABYTE
MOST_FILES = 5_000

MUSICXML_SUFFIXES = (".xml", ".musicxml", ".mxl")
NOTATION_SUFFIXES = (".solo", ".txt")
_LITTER = re.compile(
    r"(?i)\..*|__MACOSX|META-INF|thumbs\.db|desktop\.ini|(readme|licen[cs]e|copying)(\.\w+)?"
)


class File(NamedTuple):
    name: str
    """Its path within the corpus."""
    data: bytes = b""
    problem: str = ""
    """Why it was not read."""


def is_litter(name: str) -> bool:
    """What systems and publishers leave beside the music. It is passed over in silence."""
    return any(_LITTER.fullmatch(part) for part in PurePosixPath(name).parts)


def suffix_problem(name: str) -> str:
    suffix = PurePosixPath(name).suffix.lower()
    if suffix in MUSICXML_SUFFIXES + NOTATION_SUFFIXES:
        return ""
    if suffix == ".zip":
        return "it is an archive inside the corpus: unpack it, or give it as the corpus itself"
    if suffix == ".rda":
        return "it is an R table: if it is Weimar's, run `middleham jazz fetch weimar --from FOLDER`"
    return "it is not MusicXML (.musicxml, .xml, .mxl) or text notation (.solo, .txt): export it as one"


def too_large(what: str, limit: int) -> UnsafeError:
    return UnsafeError(f"{what} is larger than the limit of {limit // MEGABYTE} MB")


def describe(error: OSError) -> str:
    return plain(error.strerror or str(error))


def typed_path(path: str | Path) -> Path:
    """Shells leave the tilde of --corpus=~/solos as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on an unknown user


def read_file(path: Path, limit: int) -> bytes:
    try:
        # Opening a pipe would wait for ever.
        if not path.is_file():
            raise CorpusError("it is not an ordinary file" if path.exists() else "it does not exist")
        if path.stat().st_size > limit:
            raise too_large("it", limit)
        return path.read_bytes()
    except OSError as error:
        raise CorpusError(f"it can't be read ({describe(error)})") from error


def read_folder(folder: Path) -> list[File]:
    files: list[File] = []
    total = 0
    for file in _walk(folder, ""):
        files.append(file)
        total += len(file.data)
        if len(files) > MOST_FILES:
            raise UnsafeError(f"it holds more than the limit of {MOST_FILES:,} files")
        if total > LARGEST_CORPUS:
            raise too_large("it", LARGEST_CORPUS)
    return files


def _walk(folder: Path, prefix: str) -> Iterator[File]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield File(prefix or ".", problem=f"it can't be read ({describe(error)})")
        return
    for path in paths:
        name = prefix + path.name
        if is_litter(path.name):
            continue
        if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where permission is lacking
            yield _file(path, name)
        elif path.is_symlink():
            yield File(name, problem="it is a link to a folder, and those are not followed")
        else:
            yield from _walk(path, name + "/")


def _file(path: Path, name: str) -> File:
    if problem := suffix_problem(name):
        return File(name, problem=problem)
    try:
        return File(name, read_file(path, LARGEST_SCORE))
    except CorpusError as error:
        return File(name, problem=str(error))


def score_text(data: bytes) -> str:
    """The text of a score. A character that can't be read, as in a title, doesn't cost the music."""
    try:
        return decode(data, [WINDOWS, *declared_encodings(data)], "replace")
    except BadInput as error:
        raise CorpusError(str(error)) from None
