"""Keeps what is slow to work out about a corpus, under the hash of its files."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from jazz import metrics
from jazz.baselines import BaselineScores
from jazz.files import File
from jazz.pitch import parse_key
from jazz.tunes import Segment, Skipped, Tune
from middleham.files import write_whole

VERSION = 1
"""Raise it with any change to how files are read, tasks are cut or baselines are scored."""

_TEXT_FIELDS = ("title", "name", "group", "credit", "remark")


class Entry(NamedTuple):
    hash: str
    tunes: tuple[Tune, ...]
    task_ids: list[list[str]]
    """For each tune."""
    baselines: dict[str, BaselineScores]
    skipped: tuple[Skipped, ...]


def entry_path(folder: Path, files: Sequence[File]) -> Path:
    digest = hashlib.sha256()
    if added := [name for name in metrics.METRICS if name not in metrics.RELEASED_METRICS]:
        # These may still change, so entries are kept apart for each edit of their file.
        digest.update(json.dumps(added).encode() + Path(metrics.__file__).read_bytes())
    for file in files:
        digest.update(json.dumps([file.name, file.problem, len(file.data)]).encode())
        digest.update(file.data)
    return folder / f"corpus-v{VERSION}-{digest.hexdigest()[:32]}.jsonl"


def read_entry(path: Path) -> Entry | None:
    """None if it is missing or damaged."""
    try:
        header, _, body = path.read_bytes().partition(b"\n")
    except OSError:
        return None
    if header != _header(body):
        return None
    data = json.loads(body)
    tunes = tuple(map(_tune_from_json, data["tunes"]))
    return Entry(**data | {"tunes": tunes, "skipped": tuple(Skipped(*each) for each in data["skipped"])})


def write_entry(path: Path, entry: Entry) -> None:
    data = entry._asdict() | {"tunes": [_tune_to_json(tune) for tune in entry.tunes]}
    body = json.dumps(data, separators=(",", ":")).encode()
    # A full or read-only disk costs time on the next load, and nothing else.
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, _header(body) + b"\n" + body)


def _header(body: bytes) -> bytes:
    return json.dumps({"version": VERSION, "sha256": hashlib.sha256(body).hexdigest()}).encode()


def _tune_to_json(tune: Tune) -> dict[str, Any]:
    text = {name: getattr(tune, name) for name in _TEXT_FIELDS}
    return text | {"key": str(tune.key), "segments": [segment.to_json() for segment in tune.segments]}


def _tune_from_json(data: dict[str, Any]) -> Tune:
    segments = tuple(map(Segment.from_json, data["segments"]))
    return Tune(key=parse_key(data["key"]), segments=segments, **{name: data[name] for name in _TEXT_FIELDS})
