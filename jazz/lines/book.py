"""A book: the `lines` tasks of one corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jazz import cache
from jazz.corpus import (
    HOUSE_BOOK,
    cache_folder,
    collector_paused,
    corpus_files,
    corpus_hash,
    identity,
    listed,
    omnibook_path,
    tell_if_slow,
)
from jazz.errors import CorpusError
from jazz.files import File
from jazz.tunes import Skipped, content_hash
from middleham.places import corpus_path, weimar_path
from middleham.readings import READING

VERSION = 2
"""Raise it with any change to how the tasks are made or spelled, or how their baselines are scored."""


@dataclass(frozen=True)
class Book:
    """`tasks` has each level's in their stored form, in the order of their ids, which is a random one."""

    kind: str
    label: str
    hash: str
    tasks: dict[str, list[dict[str, Any]]] = field(repr=False)
    lacks: dict[str, str]
    """For a level with no task."""
    skipped: list[list[str]]
    remarks: list[str]

    def tasks_at(self, level: str) -> list[dict[str, Any]]:
        """Raises CorpusError if there are none."""
        if level in self.lacks:
            raise CorpusError(self.too_small(level) + listed([Skipped(*each) for each in self.skipped]))
        return self.tasks[level]

    def too_small(self, level: str) -> str:
        return f"{self.label} gives no {level} task: {self.lacks[level]}."

    @property
    def notices(self) -> list[str]:
        return [*(f"Skipped {Skipped(*each)}" for each in self.skipped), *self.remarks]


def book_path(data_dir: Path, corpus: str | Path | None = None) -> Path:
    """The given corpus, else the largest that is installed."""
    if corpus is not None:
        return corpus_path(corpus, data_dir)
    return next(
        path for path in (weimar_path(data_dir), omnibook_path(data_dir), HOUSE_BOOK) if path.exists()
    )


def book_in_use(data_dir: Path, corpus: str | Path | None = None) -> Book:
    """Raises CorpusError if the corpus can't be read."""
    path = book_path(data_dir, corpus)
    with corpus_files(path) as (files, single):
        return load_book(files, path, data_dir, single=single)


def load_book(files: Sequence[File], path: Path, data_dir: Path, *, single: bool) -> Book:
    """From the cache, or into it. The files need not be at `path` yet."""
    # An own corpus is labelled by its name.
    named = [*files, File(path.resolve().name)]
    kept = cache.entry_path(cache_folder(data_dir), named, READING).with_suffix(f".lines-v{VERSION}")
    if (fields := cache.read_json(kept)) is None:
        tell_if_slow(files, "Making the tasks of lines")
        with collector_paused():
            fields = vars(_made(files, single, path.resolve()))
        cache.write_json(kept, fields)
    return Book(**fields)


def _made(files: Sequence[File], single: bool, path: Path) -> Book:
    # Imported here so that a load from the cache pays for no parser and no numpy.
    from jazz.lines.making import make_tasks
    from jazz.reading import read_tunes

    tunes, skipped = read_tunes(files, single=single)
    if not tunes:
        raise CorpusError(f"none of it can be read{listed(skipped)}" if skipped else "it holds no scores")
    kind, label, _ = identity(tunes, corpus_hash(tunes), path)
    tasks, lacks = make_tasks(tunes)
    # Titles are left out, so that renaming a file doesn't make another test.
    music = [[task | {"sources": None, "baselines": None} for task in own] for own in tasks.values()]
    remarks = [f"{tune.name}: {tune.remark}" for tune in tunes if tune.remark and kind == "own"]
    return Book(kind, label, content_hash(music), tasks, lacks, [*map(list, skipped)], remarks)
