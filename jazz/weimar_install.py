"""Puts the Weimar solos in a data folder, from their publisher or from a local copy."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path

from jazz.corpus import collector_paused
from jazz.errors import CorpusError, InstallError
from jazz.files import LARGEST_ARCHIVE, File, read_file, typed_path
from jazz.install import Progress, download, write_installed
from jazz.lines.book import load_book
from jazz.weimar.solos import pack
from jazz.weimar.tables import About, Beat, Played, read_rows, solos_of
from middleham.places import weimar_path
from middleham.text import plain

URL = "https://raw.githubusercontent.com/klausfrieler/jazzodata/0dc98cf9e14fdf034e86ffdfe4728cb924d750f1/data"
ABOUT, BEATS, NOTES = "wjd_meta.rda", "wjd_annotated_beat_tracks.rda", "wjd_transforms.rda"
HASHES = {
    ABOUT: "5f9ed36de698ff1eb67a105ba0590abcccef335d1356b01af78ab8bb4166228f",
    BEATS: "9d98370c160e46e7f721a2d926115fbdebe636959f60563d62900e292583cc48",
    NOTES: "d09e6dd4719dead77b32fdd54f77f9192f55007b5f8ee0abc1aae5d130c63b45",
}
_BY_HAND = (
    f"You can get {ABOUT}, {BEATS} and {NOTES} another way, and run "
    "`middleham jazz fetch weimar --from FOLDER`."
)


def downloaded_tables(url: str, progress: Progress | None = None, timeout: float = 30) -> dict[str, bytes]:
    """`url` is that of the folder that holds them."""
    places = {name: f"{url.rstrip('/')}/{name}" for name in HASHES}
    return {
        name: _checked(name, download(place, progress, timeout, _BY_HAND), place)
        for name, place in places.items()
    }


def local_tables(source: str | Path) -> dict[str, bytes]:
    """From a folder that holds them, or a copy of the whole R package."""
    folder = typed_path(source)
    if not folder.is_dir():
        raise InstallError(
            f"{plain(str(folder), 300)} is not a folder. Give one that holds {', '.join(HASHES)}."
        )
    folder = folder / "data" if (folder / "data" / ABOUT).exists() else folder
    tables = {}
    for name in HASHES:
        try:
            tables[name] = _checked(name, read_file(folder / name, LARGEST_ARCHIVE), str(folder / name))
        except CorpusError as error:
            raise InstallError(f"Can't install {plain(str(folder / name), 300)}: {error}.") from error
    return tables


def _checked(name: str, data: bytes, place: str) -> bytes:
    if (found := hashlib.sha256(data).hexdigest()) != HASHES[name]:
        raise InstallError(
            f"Can't install {plain(place, 300)}: it is not the published file. Its SHA-256 hash is {found}, "
            f"and should be {HASHES[name]}."
        )
    return data


def install_weimar(
    data_dir: Path, tables: Mapping[str, bytes], tell: Callable[[str], None] = lambda step: None
) -> Path:
    """Converts checked tables. If it fails or is stopped, an earlier installation is as it was."""
    with collector_paused():
        tell("Reading the tables.")
        about, beats = read_rows(tables[ABOUT], About), read_rows(tables[BEATS], Beat)
        notes = read_rows(tables[NOTES], Played)
        tell(f"Putting {len(notes):,} notes into bars.")
        packed = pack(solos_of(about, beats, notes))
    path = weimar_path(data_dir)
    # Every server takes up these solos once the file is there, so their tasks are made first.
    load_book([File(path.name, packed)], path, data_dir, single=True)
    write_installed(path, packed)
    return path
