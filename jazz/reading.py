"""Turns the files of a corpus into tunes, and says which could not be used."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from jazz.archives import Allowance, Archive, is_archive
from jazz.errors import CorpusError, UnsafeError
from jazz.files import LARGEST_SCORE, MUSICXML_SUFFIXES, File, score_text, suffix_problem, too_large
from jazz.first_reading.musicxml import read_musicxml as read_as_first
from jazz.musicxml import read_musicxml
from jazz.notation import read_notation
from jazz.omnibook import corrected
from jazz.tunes import Skipped, Tune, group_of
from jazz.weimar.solos import is_weimar, tune_of, unpack
from middleham.readings import FIRST_READING, READING
from middleham.text import plain


def _is_collection(file: File) -> bool:
    """Whether a file given by itself is a zip of scores rather than one score."""
    name = file.name.lower()
    return name.endswith(".zip") or (is_archive(file.data) and not name.endswith(MUSICXML_SUFFIXES))


def read_tunes(
    files: Sequence[File], *, single: bool, reading: int = READING
) -> tuple[list[Tune], list[Skipped]]:
    """From a folder's files, or from a single file, which may be a zip."""
    if single and is_weimar(files[0].data):
        return [*map(tune_of, unpack(files[0].data))], []
    allowance = Allowance()
    zipped = single and _is_collection(files[0])
    if zipped:
        files = Archive(files[0].data, allowance).contents()
    tunes: dict[object, Tune] = {}
    skipped = []
    for file in files:
        try:
            tune = _read_tune(file, allowance, reading)
        except CorpusError as error:
            if single and not zipped:
                raise
            if zipped and isinstance(error, UnsafeError):
                raise UnsafeError(f"{plain(file.name)}: {error}") from error
            skipped.append(Skipped(plain(file.name), str(error)))
            continue
        # A second copy, even in another key, would teach the baselines the first one's answers.
        original = tunes.setdefault(_outline(tune), tune)
        if original is not tune:
            skipped.append(Skipped(tune.name, f"it is the same solo as {original.name}"))
    return list(tunes.values()), skipped


def _read_tune(file: File, allowance: Allowance, reading: int) -> Tune:
    if file.problem:
        raise CorpusError(file.problem)
    if len(file.data) > LARGEST_SCORE:
        raise too_large("it", LARGEST_SCORE)
    data = Archive(file.data, allowance).score() if is_archive(file.data) else file.data
    try:
        text = score_text(data)
    except CorpusError as error:
        raise CorpusError(suffix_problem(file.name) or str(error)) from None
    path = PurePosixPath(file.name)
    stem = plain(path.stem)
    title = stem.replace("_", " ")
    if not text.strip():
        raise CorpusError("it is empty")
    if text.lstrip().startswith("<") or path.suffix.lower() in MUSICXML_SUFFIXES:
        tune = (read_as_first if reading == FIRST_READING else read_musicxml)(text, title)
    elif problem := suffix_problem(file.name):
        raise CorpusError(problem)
    else:
        tune = read_notation(text, title)
    return corrected(replace(tune, name=plain(file.name), group=group_of(stem)))


def _outline(tune: Tune) -> object:
    first = tune.segments[0].chord.root
    return tuple(
        (
            (each.chord.root - first) % 12,
            each.chord.kind,
            frozenset((pitch - first) % 12 for pitch in each.pcs),
        )
        for each in tune.segments
    )
