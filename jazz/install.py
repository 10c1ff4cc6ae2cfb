"""Puts the Omnibook in a data folder, from its publisher or from a local copy."""

import io
import zipfile
from collections.abc import Callable, Sequence
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

from jazz import omnibook
from jazz.archives import Allowance, Archive, is_archive
from jazz.corpus import Corpus, cache_folder, corpus_in_use, listed, load_entry, omnibook_path
from jazz.errors import CorpusError, InstallError
from jazz.files import LARGEST_ARCHIVE, MEGABYTE, File, describe, read_file, read_folder, typed_path
from middleham.files import write_whole
from middleham.text import plain

OMNIBOOK_URL = "https://homepages.loria.fr/evincent/omnibook/omnibook_xml.zip"

LICENCE = """\
The Charlie Parker Omnibook in MusicXML holds 50 solos. It was made by Ken
Déguernel, Emmanuel Vincent and Gérard Assayag, at Inria and the STMS Lab
(Ircam, CNRS, UPMC). Atlantic Music Corp. holds the original copyrights.

Its licence is Creative Commons Attribution-NonCommercial-ShareAlike 2.0 UK:
https://creativecommons.org/licenses/by-nc-sa/2.0/uk/
In short: credit its makers, make no commercial use of it, and share whatever
you derive from it on the same terms. Middleham's jazz records quote its
notes, so treat them that way too.

Its makers ask that publications cite their paper: Déguernel, Vincent and
Assayag, "Using Multidimensional Sequences for Improvisation in the OMax
Paradigm", 13th Sound and Music Computing Conference, 2016.
"""

Progress = Callable[[int, int | None], None]
"""Given the bytes received so far, and the total if the server states it."""

_CHUNK = 16_384
_BY_HAND = "You can download it another way and run `middleham jazz fetch --from PATH`."


def fetch_omnibook(
    data_dir: Path, url: str = OMNIBOOK_URL, progress: Progress | None = None, timeout: float = 30
) -> Corpus:
    """Downloads, checks and installs it. On InstallError an earlier installation is as it was."""
    data = download(url, progress, timeout, _BY_HAND)
    try:
        return _install(_unzipped(data), data_dir)
    except CorpusError as error:
        raise InstallError(
            f"Can't install the download from {plain(url, 300)}: {error}\n{_BY_HAND}"
        ) from error


def install_omnibook(data_dir: Path, source: str | Path) -> Corpus:
    """The same, from a local zip or folder."""
    path = typed_path(source)
    try:
        files = read_folder(path) if path.is_dir() else _unzipped(read_file(path, LARGEST_ARCHIVE))
        return _install(files, data_dir)
    except (CorpusError, OSError) as error:
        raise InstallError(f"Can't install {plain(str(path), 300)}: {error}") from error


def download(url: str, progress: Progress | None, timeout: float, advice: str) -> bytes:
    try:
        return _download(url, progress, timeout)
    except (OSError, HTTPException, ValueError) as error:
        raise InstallError(f"Could not download {plain(url, 300)}: {_cause(error)}. {advice}") from error


def write_installed(target: Path, data: bytes) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        write_whole(target, data)
    except OSError as error:
        raise InstallError(f"Could not write {target}: {describe(error)}.") from error


def _download(url: str, progress: Progress | None, timeout: float) -> bytes:
    if not url.lower().startswith(("http://", "https://")):
        raise ValueError("it is not an http or https address")
    data = bytearray()
    with urlopen(Request(url, headers={"User-Agent": "middleham"}), timeout=timeout) as response:
        stated = response.headers.get("Content-Length", "")
        total = int(stated) if stated.isdecimal() else None
        while chunk := response.read1(_CHUNK):
            data += chunk
            if max(len(data), total or 0) > LARGEST_ARCHIVE:
                raise ValueError(f"it is larger than the limit of {LARGEST_ARCHIVE // MEGABYTE} MB")
            if progress:
                progress(len(data), total)
    if total is not None and len(data) < total:
        raise ValueError(f"the connection closed after {len(data):,} of {total:,} bytes")
    return bytes(data)


def _cause(error: Exception) -> str:
    if isinstance(error, HTTPError):
        return plain(f"the server answered {error.code} {error.reason}")
    reason = error.reason if isinstance(error, URLError) else error
    return describe(reason) if isinstance(reason, OSError) else plain(str(reason))


def _unzipped(data: bytes) -> list[File]:
    if not is_archive(data):
        raise CorpusError("it is not a zip archive")
    return Archive(data, Allowance()).contents()


def _install(files: Sequence[File], data_dir: Path) -> Corpus:
    # What is checked is the very file that will be installed, which also leaves the cache warm.
    target = omnibook_path(data_dir)
    packed = _pack([file for file in files if not file.problem])
    entry = load_entry([File(target.name, packed)], cache_folder(data_dir), single=True)
    if entry.hash != omnibook.CONTENT_HASH:
        count = len(entry.tunes)
        whole = count == omnibook.SOLOS
        difference = "its music differs" if whole else f"it has {count} usable solos, not {omnibook.SOLOS}"
        raise CorpusError(
            f"it is not the published Omnibook: {difference}. "
            f"For other solos, use `--corpus PATH`.{listed(entry.skipped)}"
        )
    write_installed(target, packed)
    return corpus_in_use(data_dir)


def _pack(files: Sequence[File]) -> bytes:
    """The scores with their licence. Entries carry no date, so the same scores pack to the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for file in [*files, File("LICENCE.txt", LICENCE.encode())]:
            entry = zipfile.ZipInfo(file.name.encode(errors="replace").decode())
            archive.writestr(entry, file.data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
