"""Reads episodes one at a time, replays each, and keeps only its summary."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from middleham.errors import BadInput
from middleham.records import Record
from middleham.text import one_line, shorten
from scoring.replay import load_record, replay
from scoring.report.rules import report_for
from scoring.report.score_table import read_score_table, table_text
from scoring.report.sources import EPISODE_SUFFIXES, Run, find_sources
from scoring.report.spool import Spool
from scoring.report.summary import LONGEST_NAME, Summary, summarise
from scoring.report.wording import count, first_few

_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")


def load_episodes(paths: Iterable[Path], spool: Spool | None) -> tuple[list[Summary], list[str]]:
    """Every episode once, in an order that the paths don't decide, and notices about the files.

    A file that was named must be readable. One that was only found in a folder is skipped, with a notice.
    """
    loader = _Loader(spool)
    for path in sorted(set(paths)):
        for source in find_sources(path):
            if isinstance(source, Run):
                loader.add_run(source)
            elif source == path:
                loader.add_named(path)
            else:
                loader.add_found(source, in_run=False)
    if not loader.episodes:
        why = min(loader.skipped, default="name a run, records, CrucibleBench run files or a score table")
        raise BadInput(f"found no episodes to report on: {min(loader.incomplete, default=why)}")
    episodes = sorted(
        loader.episodes.values(), key=lambda one: (one.player, one.objective, one.seed or 0, one.identity)
    )
    return episodes, loader.notices()


class _Loader:
    def __init__(self, spool: Spool | None) -> None:
        self._spool = spool
        self._copies = 0
        self.episodes: dict[str, Summary] = {}
        self.skipped: set[str] = set()
        self.incomplete: set[str] = set()

    def add_run(self, run: Run) -> None:
        summaries = (summary for path in run.files() for summary in self.add_found(path, in_run=True))
        done = Counter(summary.player.name for summary in summaries if summary.scored)
        short = [
            f"{name} {done[name]} of {planned}"
            for name, planned in sorted((shorten(key, LONGEST_NAME), n) for key, n in run.planned.items())
            if done[name] < planned
        ]
        if short:
            self.incomplete.add(f"The run {run.folder} is incomplete. Episodes finished: {', '.join(short)}.")

    def add_found(self, path: Path, in_run: bool) -> list[Summary]:
        try:
            return self._add_record(load_record(path), path, in_run)
        except BadInput as error:
            self.skipped.add(str(error))
            return []

    def add_named(self, path: Path) -> None:
        if path.suffix.lower() in _WORKBOOKS:
            raise BadInput(f"{path}: a workbook can't be read: save its sheet as CSV")
        text = "" if path.suffix.lower() in EPISODE_SUFFIXES else table_text(path)
        if text.lstrip()[:1] in ("{", ""):
            self._add_record(load_record(path), path, in_run=False)
            return
        for summary in read_score_table(text, path):
            self._keep(summary)

    def notices(self) -> list[str]:
        notices = sorted(self.incomplete)
        if self.skipped:
            notices.append(f"Skipped {count(len(self.skipped), 'file')}: {first_few(sorted(self.skipped))}.")
        if self._copies:
            notices.append(f"Left out {count(self._copies, 'duplicate')}: each episode counts once.")
        return [one_line(notice) for notice in notices]

    def _add_record(self, record: Record, path: Path, in_run: bool) -> list[Summary]:
        """One summary for each seat, except those that the house filled."""
        file = one_line(str(path))
        parts = {seat: own for seat, own in record.by_seat().items() if not own.by_house}
        summaries = {seat: summarise(own, file, in_run) for seat, own in parts.items()}
        # An episode that failed before its first turn has no setup to replay.
        was_played = record.turns or any(summary.scored for summary in summaries.values())
        try:
            rules = report_for(str(record.header.get("rules")))
            replays = replay(record).by_seat() if was_played else {}
        except BadInput as error:
            raise BadInput(f"{path}: {error}") from None
        for seat, summary in summaries.items():
            replayed = replays.get(seat)
            if replayed and summary.scored:
                summary.difference = one_line(str(replayed.difference or ""))
                rules.measure(replayed, summary)
            if self._keep(summary) and replayed and self._spool is not None:
                self._spool.keep(summary.identity, rules.transcript(replayed))
        return list(summaries.values())

    def _keep(self, summary: Summary) -> bool:
        """Of two copies of an episode, the one that says more stays."""
        other = self.episodes.get(summary.identity)
        self._copies += other is not None
        if other and _lacks(other) <= _lacks(summary):
            return False
        self.episodes[summary.identity] = summary
        return True


def _lacks(summary: Summary) -> tuple[bool, bool, bool, bool, str]:
    unknown = (not summary.player.settings, summary.parse_failures is None, summary.cost is None)
    return (not summary.scored, *unknown, summary.file)
