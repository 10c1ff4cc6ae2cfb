"""Reads zip and .mxl archives in memory, and refuses hostile ones. Nothing is unpacked to disk."""

import io
import re
import stat
import struct
import zipfile
import zlib

from jazz import files
from jazz.errors import CorpusError, UnsafeError
from jazz.files import File
from jazz.xml_tree import parse_xml
from middleham.text import plain

_CONTAINER = "META-INF/container.xml"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    struct.error,
    EOFError,
    ValueError,
    NotImplementedError,
    OverflowError,
)


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Allowance:
    """What a corpus may still unpack. Its .mxl files share it, so that many small bombs add up."""

    def __init__(self) -> None:
        self._left = files.LARGEST_CORPUS

    def spend(self, size: int) -> None:
        if size > self._left:
            raise files.too_large("unpacked, the corpus", files.LARGEST_CORPUS)
        self._left -= size


class Archive:
    def __init__(self, data: bytes, allowance: Allowance) -> None:
        # Counted before opening, which builds an object for each entry. Stored .mxl files add a few each.
        if data.count(b"PK\x01\x02") > 10 * files.MOST_FILES:
            raise _too_many()
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE as error:
            raise CorpusError("it is a damaged or incomplete zip archive") from error
        self._allowance = allowance
        self._members: dict[str, zipfile.ZipInfo] = {}
        for member in self._zip.infolist():
            name = _safe_name(member)
            if name in self._members:
                raise UnsafeError(f"it holds two files named {plain(name)}")
            if not name.endswith("/"):
                self._members[name] = member
        self._names = sorted(name for name in self._members if not files.is_litter(name))
        if len(self._names) > files.MOST_FILES:
            raise _too_many()

    def contents(self) -> list[File]:
        return [self._file(name) for name in self._names]

    def score(self) -> bytes:
        """The one score of an .mxl file."""
        names = [name for name in self._names if name.lower().endswith(files.MUSICXML_SUFFIXES)]
        if _CONTAINER in self._members:
            root = parse_xml(files.score_text(self._read(_CONTAINER))).find(".//rootfile")
            if root is not None and root.get("full-path") in self._members:
                names = [root.attrib["full-path"]]
        if not names:
            raise CorpusError("it is an archive with no score inside")
        data = self._read(names[0])
        if is_archive(data):
            raise UnsafeError("it holds another archive where its score should be")
        return data

    def _file(self, name: str) -> File:
        if problem := files.suffix_problem(name):
            return File(name, problem=problem)
        try:
            return File(name, self._read(name))
        except UnsafeError:
            raise
        except CorpusError as error:
            return File(name, problem=str(error))

    def _read(self, name: str) -> bytes:
        member = self._members[name]
        if member.file_size > files.LARGEST_SCORE:
            raise files.too_large(f"unpacked, {plain(name)}", files.LARGEST_SCORE)
        if member.flag_bits & 1:
            raise CorpusError("it is protected by a password")
        # Python can't bound how much the other methods unpack in one step.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise CorpusError("it is packed by an unusual method: zip it again with the default one")
        self._allowance.spend(member.file_size)
        try:
            with self._zip.open(member) as file:
                # A member that understates its size is cut off here, and then fails its checksum.
                return file.read(member.file_size + 1)
        except _DAMAGE as error:
            raise CorpusError("it is damaged") from error


def _too_many() -> UnsafeError:
    return UnsafeError(f"it holds more than the limit of {files.MOST_FILES:,} files")


def _safe_name(member: zipfile.ZipInfo) -> str:
    name = member.filename.replace("\\", "/")
    if re.match(r"/|[A-Za-z]:/", name) or ".." in name.split("/"):
        raise UnsafeError(f"it holds a path that leads outside it ({plain(name)})")
    if stat.S_ISLNK(member.external_attr >> 16):
        raise UnsafeError(f"it holds a link ({plain(name)})")
    return name
