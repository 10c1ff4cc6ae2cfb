"""A corpus: solos, the tasks cut from them, and how the baselines do on each."""

import gc
import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from jazz import cache, omnibook, weimar
from jazz.baselines import BASELINES, TOO_SMALL, BaselineScores
from jazz.errors import CorpusError, JazzError
from jazz.files import LARGEST_ARCHIVE, File, describe, read_file, read_folder, typed_path
from jazz.metrics import mean_scores
from jazz.task_format import SHOWN, TARGETS
from jazz.tasks import Task, task_id, windows
from jazz.tunes import Skipped, Tune, content_hash
from middleham.places import corpus_path
from middleham.readings import READING
from middleham.text import plain

HOUSE_BOOK = Path(__file__).parent / "house_book"
_MOST_NAMED = 20
_SLOW_BYTES = 2_000_000

Kind = Literal["omnibook", "house", "own", "weimar"]


@dataclass(frozen=True)
class Corpus:
    kind: Kind
    label: str
    """For people. An own corpus's label holds its file's name, which may be a title."""
    hash: str
    """Of the music, keys and groups. Only results with the same hash may be pooled."""
    soloist: str
    tunes: tuple[Tune, ...] = field(repr=False)
    tasks: tuple[Task, ...] = field(repr=False)
    skipped: tuple[Skipped, ...]
    _baselines: dict[str, BaselineScores] = field(repr=False, compare=False)

    def baseline_scores(self, task: Task) -> BaselineScores:
        """The same in every key: a baseline answers in the recorded key, and is moved with the task."""
        if task.corpus_hash != self.hash or task.id not in self._baselines:
            raise JazzError(f"Task {task.id} is not from this corpus, {self.label}.")
        return {name: dict(scores) for name, scores in self._baselines[task.id].items()}

    def baseline_means(self) -> BaselineScores:
        rows = list(self._baselines.values())
        return {name: mean_scores([row[name] for row in rows]) for name in rows[0]}

    @property
    def unfitted(self) -> tuple[str, ...]:
        """The baselines that the corpus is too small for."""
        return tuple(name for name in BASELINES if name not in self._baselines[self.tasks[0].id])

    @property
    def notices(self) -> list[str]:
        """Lines for whoever chose the corpus: what was left out, guessed or could not be fitted."""
        lines = [f"Skipped {each}" for each in self.skipped]
        if self.kind == "own":
            lines += [f"{tune.name}: {tune.remark}" for tune in self.tunes if tune.remark]
            lines += [f"{tune.name}: {_too_short(tune)}" for tune in self.tunes if not windows(tune)]
        return [*lines, TOO_SMALL] if self.unfitted else lines


def load_corpus(path: str | Path, cache_dir: Path | None = None, *, reading: int = READING) -> Corpus:
    """Reads a zip, folder or file. Raises CorpusError if it is unsafe or gives no task."""
    path = typed_path(path)
    with collector_paused():
        with corpus_files(path) as (files, single):
            entry = load_entry(files, cache_dir, single=single, reading=reading)
        return _assemble(entry, path.resolve())


@contextmanager
def collector_paused() -> Iterator[None]:
    """Looking for garbage among a large corpus's notes would take longer than loading them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@contextmanager
def corpus_files(path: Path) -> Iterator[tuple[list[File], bool]]:
    """Its files, and whether it is a single one. An error in using them is given the corpus's name."""
    try:
        is_folder = path.is_dir()
        files = read_folder(path) if is_folder else [File(path.name, read_file(path, LARGEST_ARCHIVE))]
        yield files, not is_folder
    except CorpusError as error:
        raise type(error)(f"Can't use {plain(str(path), 300)}: {error}") from error
    except OSError as error:
        raise CorpusError(f"Can't use {plain(str(path), 300)}: {describe(error)}") from error


def house_book(cache_dir: Path | None = None) -> Corpus:
    return load_corpus(HOUSE_BOOK, cache_dir)


def cache_folder(data_dir: Path) -> Path:
    return data_dir / "jazz" / "cache"


def omnibook_path(data_dir: Path) -> Path:
    return data_dir / "jazz" / "omnibook.zip"


def corpus_in_use(data_dir: Path, corpus: str | Path | None = None, *, reading: int = READING) -> Corpus:
    """The given corpus, else the installed Omnibook, else the house book."""
    cache_dir, installed = cache_folder(data_dir), omnibook_path(data_dir)
    if corpus is not None:
        return load_corpus(corpus_path(corpus, data_dir), cache_dir, reading=reading)
    if not installed.exists():
        return house_book(cache_dir)
    # Falling back to the house book would change what a run measures without anyone asking.
    damaged = f"The Omnibook at {installed} is damaged. Run `middleham jazz fetch` again, or delete it."
    try:
        loaded = load_corpus(installed, cache_dir, reading=reading)
    except CorpusError as error:
        raise CorpusError(damaged) from error
    if loaded.kind != "omnibook":
        raise CorpusError(damaged)
    return loaded


def load_entry(
    files: Sequence[File], cache_dir: Path | None, *, single: bool, reading: int = READING
) -> cache.Entry:
    if cache_dir is None:
        return _work_out(files, single, reading)
    path = cache.entry_path(cache_dir, files, reading)
    entry = cache.read_entry(path)
    if entry is None:
        tell_if_slow(files, "Fitting the baselines of jazz")
        entry = _work_out(files, single, reading)
        cache.write_entry(path, entry)
    return entry


def tell_if_slow(files: Sequence[File], work: str) -> None:
    """Unless a program has set up logging, this is a line on its standard error."""
    if sum(len(file.data) for file in files) > _SLOW_BYTES:
        logging.getLogger(__name__).warning("%s. That is done once, and can take a minute or more.", work)


def _work_out(files: Sequence[File], single: bool, reading: int) -> cache.Entry:
    # Imported here so that a load from the cache pays for no parser and no numpy.
    from jazz.fitting import score_baselines
    from jazz.reading import read_tunes

    tunes, skipped = read_tunes(files, single=single, reading=reading)
    ids = [[task_id(tune, index) for index in range(len(windows(tune)))] for tune in tunes]
    if not any(ids):
        reasons = [
            *skipped,
            *(Skipped(tune.name, "; ".join(filter(None, [_too_short(tune), tune.remark]))) for tune in tunes),
        ]
        raise CorpusError(f"it gives no task{listed(reasons)}" if reasons else "it holds no scores")
    return cache.Entry(corpus_hash(tunes), tuple(tunes), ids, score_baselines(tunes), tuple(skipped))


def listed(skipped: Sequence[Skipped]) -> str:
    """A line for each file, to end a message with."""
    more = [f"and {len(skipped) - _MOST_NAMED} more"] if len(skipped) > _MOST_NAMED else []
    return "".join(f"\n  {each}" for each in [*skipped[:_MOST_NAMED], *more])


def _too_short(tune: Tune) -> str:
    return (
        f"a task needs {SHOWN + TARGETS} chords with three or more different notes; it has {len(tune.usable)}"
    )


def corpus_hash(tunes: Iterable[Tune]) -> str:
    groups = defaultdict(list)
    for tune in tunes:
        groups[tune.group].append((tune.fingerprint, str(tune.key)))
    return content_hash(sorted(map(sorted, groups.values())))


def identity(tunes: Sequence[Tune], music_hash: str, path: Path) -> tuple[Kind, str, str]:
    """A corpus's kind, its label, and what its soloist is called."""
    if music_hash == omnibook.CONTENT_HASH:
        return "omnibook", omnibook.LABEL, "Parker"
    if tunes[0].player:
        return "weimar", weimar.LABEL, "the soloist"
    if path == HOUSE_BOOK.resolve():
        return "house", "House book (model-composed)", "the house soloist"
    composed = [tune.model_composed for tune in tunes]
    note = " (model-composed)" if all(composed) else " (partly model-composed)" if any(composed) else ""
    return "own", f"Own corpus: {plain(path.name, 60)}{note}".strip(), "the soloist"


def _assemble(entry: cache.Entry, path: Path) -> Corpus:
    kind, label, soloist = identity(entry.tunes, entry.hash, path)
    tasks = tuple(
        Task(
            id=name,
            group=tune.group,
            title=tune.title,
            corpus=label,
            corpus_hash=entry.hash,
            soloist=tune.player or soloist,
            model_composed=tune.model_composed,
            key=tune.key,
            shown=window[:SHOWN],
            targets=window[SHOWN:],
            style=tune.style,
        )
        for tune, names in zip(entry.tunes, entry.task_ids, strict=True)
        for name, window in zip(names, windows(tune), strict=True)
    )
    return Corpus(kind, label, entry.hash, soloist, entry.tunes, tasks, entry.skipped, entry.baselines)
