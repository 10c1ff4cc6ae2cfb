"""Keeps what is slow to work out about a corpus, under the hash of its files."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from jazz import metrics
from jazz.baselines import BaselineScores
from jazz.files import File
from jazz.melody import MelodyBar
from jazz.pitch import parse_key
from jazz.tunes import Segment, Skipped, Tune
from middleham.files import write_whole

VERSION = 4
"""Raise it with any change to how files are read, tasks are cut or baselines are scored."""

_TEXT_FIELDS = ("title", "name", "group", "credit", "remark", "player", "style")


class Entry(NamedTuple):
    hash: str
    tunes: tuple[Tune, ...]
    task_ids: list[list[str]]
    """For each tune."""
    baselines: dict[str, BaselineScores]
    skipped: tuple[Skipped, ...]


class _StoredMelody(Sequence[MelodyBar]):
    """Parsed at its first use, since that takes as long as all the rest and most loads never need it."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def _bars(self) -> tuple[MelodyBar, ...]:
        return tuple(map(MelodyBar.from_json, json.loads(self._text)))

    def __getitem__(self, index: Any) -> Any:
        return self._bars[index]

    def __iter__(self) -> Iterator[MelodyBar]:
        return iter(self._bars)

    def __len__(self) -> int:
        return len(self._bars)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._bars == tuple(other)

    def __hash__(self) -> int:
        return hash(self._bars)


def entry_path(folder: Path, files: Sequence[File], reading: int) -> Path:
    digest = hashlib.sha256()
    if added := [name for name in metrics.METRICS if name not in metrics.RELEASED_METRICS]:
        # These may still change, so entries are kept apart for each edit of their file.
        digest.update(json.dumps(added).encode() + Path(metrics.__file__).read_bytes())
    for file in files:
        digest.update(json.dumps([file.name, file.problem, len(file.data)]).encode())
        digest.update(file.data)
    return folder / f"corpus-v{VERSION}-r{reading}-{digest.hexdigest()[:32]}.jsonl"


def read_json(path: Path) -> Any:
    """None if it is missing or damaged."""
    try:
        header, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    return json.loads(body) if header == _header(body) else None


def read_entry(path: Path) -> Entry | None:
    if (data := read_json(path)) is None:
        return None
    tunes = tuple(map(_tune_from_json, data["tunes"]))
    return Entry(**data | {"tunes": tunes, "skipped": tuple(Skipped(*each) for each in data["skipped"])})


def write_entry(path: Path, entry: Entry) -> None:
    write_json(path, entry._asdict() | {"tunes": [_tune_to_json(tune) for tune in entry.tunes]})


def write_json(path: Path, data: object) -> None:
    body = json.dumps(data, separators=(",", ":")).encode()
    # A full or read-only disk costs time on the next load, and nothing else.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, _header(body) + b"\n" + body)


def _header(body: bytes) -> bytes:
    return json.dumps({"version": VERSION, "sha256": hashlib.sha256(body).hexdigest()}).encode()


def _tune_to_json(tune: Tune) -> dict[str, Any]:
    text = {name: getattr(tune, name) for name in _TEXT_FIELDS}
    segments = [segment.to_json() for segment in tune.segments]
    melody = json.dumps([bar.to_json() for bar in tune.melody], separators=(",", ":"))
    return text | {"key": str(tune.key), "segments": segments, "melody": melody}


def _tune_from_json(data: dict[str, Any]) -> Tune:
    segments = tuple(map(Segment.from_json, data["segments"]))
    melody = _StoredMelody(data["melody"])
    text = {name: data[name] for name in _TEXT_FIELDS}
    return Tune(key=parse_key(data["key"]), segments=segments, melody=melody, **text)
