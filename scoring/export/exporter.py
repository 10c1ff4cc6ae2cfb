"""Reads records one at a time, and writes the rows of those that are selected."""

import math
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from middleham.chat import check_mode
from middleham.errors import BadInput, MiddlehamError
from middleham.records import Entry
from middleham.text import one_line
from scoring.export.row_spool import RowSpool
from scoring.export.rows import Part, chat_rows, episode_rows, turn_rows
from scoring.replay import load_record
from scoring.report.loading import lacks, scored_seats
from scoring.report.output_files import check_outputs, write_output
from scoring.report.sources import Run, find_sources, prompts_around
from scoring.report.wording import count, first_few

_ENDINGS = (".jsonl", ".csv")

Rows = Callable[[Part], Iterator[Entry]]


class Selection(NamedTuple):
    wins: bool = False
    min_score: float | None = None
    agents: Sequence[str] = ()

    def why_not(self, part: Part) -> str | None:
        if self.agents and part.summary.player.name not in self.agents:
            return "by other agents"
        if self.wins and part.summary.outcome != "won":
            return "not won"
        if self.min_score is not None and (part.score is None or part.score < self.min_score):
            return f"with no score of {self.min_score:g} or more"
        return None


def export_to(
    out: Path, paths: Sequence[Path], shape: str, selection: Selection, mode: str | None = None
) -> list[str]:
    """Gives notices. The file is written whole or not at all."""
    if out.suffix.lower() not in _ENDINGS:
        raise BadInput(f"{out}: its name must end in {' or '.join(_ENDINGS)}, which chooses the format")
    if selection.min_score is not None and not math.isfinite(selection.min_score):
        raise BadInput("--min-score must be a number")
    if mode is not None and check_mode(mode) and shape != "chat":
        raise BadInput("--mode is only for --as chat")
    check_outputs([out], paths)
    shapes: dict[str, Rows] = {
        "episodes": episode_rows,
        "turns": turn_rows,
        "chat": partial(chat_rows, mode=mode),
    }
    try:
        # Beside the output, since the usual temporary folder may be in memory.
        with tempfile.TemporaryFile(
            dir=next(one for one in out.absolute().parents if one.exists())
        ) as scratch:
            spool = RowSpool(scratch, as_csv=out.suffix.lower() == ".csv")
            reader = _Reader(spool, shapes[shape], selection, finished_only=shape == "chat", out=out)
            for path in dict.fromkeys(paths):
                reader.add(path)
            rows, episodes = spool.counts()
            if not rows:
                raise BadInput(" ".join(["found nothing to export.", *reader.notices()]))
            write_output(out, spool.parts())
    except OSError as error:
        raise MiddlehamError(f"{out}: can't be written ({error.strerror})") from None
    return [*reader.notices(), f"Wrote {count(rows, 'row')} of {count(episodes, 'episode')} to {out}"]


def _is_forfeit(path: Path) -> bool:
    with suppress(BadInput):
        return bool(load_record(path).forfeits())
    return False


class _Reader:
    def __init__(
        self,
        spool: RowSpool,
        rows: Rows,
        selection: Selection,
        finished_only: bool,
        out: Path,
    ) -> None:
        self._spool, self._rows, self._selection = spool, rows, selection
        self._finished_only, self._out = finished_only, out
        # What the kept copy of each episode lacks.
        self._lacking: dict[str, tuple[object, ...]] = {}
        self._left_out = Counter[str]()
        self._skipped: list[str] = []
        self._rules: set[str] = set()

    def add(self, path: Path) -> None:
        """A file that was named must be readable. One that was only found in a folder is skipped."""
        for source in find_sources(path):
            if isinstance(source, Run):
                self._add_run(source)
            elif source == path:
                self._add_file(path, None)
            elif not (self._out.exists() and source.samefile(self._out)):
                self._add_found(source, None)

    def _add_run(self, run: Run) -> None:
        again = run.played_again()
        for path in run.files():
            # A forfeit is final, even where a later attempt was played out.
            self._add_found(again[path] if path in again and _is_forfeit(again[path]) else path, run)
        self._left_out["that a run has yet to finish"] += len(run.journals_without_records())

    def _add_found(self, path: Path, run: Run | None) -> None:
        try:
            self._add_file(path, run)
        except BadInput as error:
            self._skipped.append(str(error))

    def _add_file(self, path: Path, run: Run | None) -> None:
        record, prompts = load_record(path), run.prompts if run else prompts_around(path)
        for seat, (summary, replayed) in scored_seats(record, path, run).items():
            # Without the file's name, so that the first of two equal copies stays.
            lacking, earlier = lacks(summary)[:-1], self._lacking.get(summary.identity)
            self._left_out["given twice"] += earlier is not None
            if earlier is None or lacking < earlier:
                self._lacking[summary.identity] = lacking
                self._spool.drop(summary.identity)
                self._add_part(Part(record, seat, summary, replayed, prompts))

    def _add_part(self, part: Part) -> None:
        summary = part.summary
        if why := self._selection.why_not(part):
            self._left_out[why] += 1
        elif self._finished_only and not summary.finished:
            self._left_out["not played to the end"] += 1
        else:
            try:
                self._spool.keep(summary.identity, self._rows(part))
                self._rules.add(summary.conditions.rules)
            except BadInput as unsettled:
                self._skipped.append(f"{summary.file}: {unsettled}")

    def notices(self) -> list[str]:
        notices = []
        if left_out := [f"{number:,} {why}" for why, number in self._left_out.items() if number]:
            notices.append(f"Episodes left out: {', '.join(left_out)}.")
        if self._skipped:
            notices.append(f"Skipped {len(self._skipped):,}: {first_few(self._skipped)}.")
        if self._selection.min_score is not None and len(self._rules) > 1:
            notices.append(
                f"One bar was set for scores on different scales: {', '.join(sorted(self._rules))}."
            )
        return [one_line(notice) for notice in notices]
