"""Reads episodes one at a time, replays each, and keeps only its summary."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from middleham.errors import BadInput
from middleham.records import Record, Seat
from middleham.text import one_line, shorten
from scoring.replay import Replay, load_record, replay
from scoring.report.attempts import Attempts
from scoring.report.halted import agent_part, halted_episodes
from scoring.report.request_view import add_requests
from scoring.report.rules import report_for
from scoring.report.score_table import read_score_table, table_text
from scoring.report.section import RulesReport
from scoring.report.sources import EPISODE_SUFFIXES, Run, find_sources, prompts_around, run_around
from scoring.report.spool import Spool
from scoring.report.summary import LONGEST_NAME, RETRIED, RUN, Summary, summarise
from scoring.report.unfinished import unfinished_record
from scoring.report.wording import count, first_few
from scoring.restore import DAMAGE

_FORKS = "a forked episode is practice, and counts for no result"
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
                continue
            loader.note_loose(source)
            if source == path:
                loader.add_named(path)
            else:
                loader.add_found(source)
    if not loader.episodes:
        why = min(loader.skipped, default="name a run, records, CrucibleBench run files or a score table")
        why = f"{_FORKS}. `middleham replay` shows one" if loader.forks else why
        raise BadInput(f"found no episodes to report on: {min(loader.incomplete, default=why)}")
    episodes = sorted(
        loader.episodes.values(), key=lambda one: (one.player, one.objective, one.seed or 0, one.identity)
    )
    return episodes, loader.notices()


class _Loader:
    def __init__(self, spool: Spool | None) -> None:
        self._spool = spool
        self._copies = self.forks = 0
        self.episodes: dict[str, Summary] = {}
        self.skipped: set[str] = set()
        self.incomplete: set[str] = set()
        self._played_again: set[str] = set()
        self._unfinished: set[str] = set()
        self._runs: set[Path] = set()
        # For each folder of files that were read apart from any run, the run that it lies in.
        self._around: dict[Path, Path | None] = {}

    def note_loose(self, file: Path) -> None:
        if file.parent not in self._around:
            self._around[file.parent] = run_around(file)

    def add_run(self, run: Run) -> None:
        if run.folder.resolve() in self._runs:
            return
        self._runs.add(run.folder.resolve())
        attempts, again, done = Attempts(), run.played_again(), Counter[str]()
        # A forfeit is final, so it stands for its episode even where a later attempt was played out.
        forfeited = {later: failed for later, failed in again.items() if self._is_forfeit(failed, run)}
        self._played_again |= {str(path) for path in forfeited.values()}
        for path in [*run.earlier_attempts(), *(again[one] for one in again.keys() - forfeited), *forfeited]:
            for record, summary in self._read(path, run):
                attempts.add(record, summary)
        by_agent = {}
        for path in run.files():
            for record, summary in self.add_found(forfeited.get(path, path), run):
                attempts.add_final(record, summary)
                done[summary.player.name] += summary.scored
                if summary.finished:
                    by_agent[agent_part(path)] = by_agent[f"{agent_part(path)}--{summary.objective}"] = (
                        summary
                    )
        for summary in (*attempts.costed(), *halted_episodes(run, by_agent)):
            self._keep(summary)
        short = [
            f"{name} {done[name]} of {planned}"
            for name, planned in sorted((shorten(key, LONGEST_NAME), n) for key, n in run.planned.items())
            if done[name] < planned
        ]
        if short:
            self.incomplete.add(f"The run {run.folder} is incomplete. Episodes finished: {', '.join(short)}.")

    def add_found(self, path: Path, run: Run | None = None) -> list[tuple[Record, Summary]]:
        try:
            record = load_record(path) if run else self._load_so_far(path)
            return [(record, summary) for summary in self._add_record(record, path, run)]
        except BadInput as error:
            self.skipped.add(str(error))
            return []

    def add_named(self, path: Path) -> None:
        if path.suffix.lower() in _WORKBOOKS:
            raise BadInput(f"{path}: a workbook can't be read: save its sheet as CSV")
        text = "" if path.suffix.lower() in EPISODE_SUFFIXES else table_text(path)
        if text.lstrip()[:1] in ("{", ""):
            self._add_record(load_record(path), path, None)
            return
        for summary in read_score_table(text, path):
            self._keep(summary)

    def notices(self) -> list[str]:
        notices = sorted(self.incomplete)
        if parts := sorted(
            {str(run) for run in self._around.values() if run and run.resolve() not in self._runs}
        ):
            notices.append(
                "Some files were read apart from their run, so its errors and missing episodes may not "
                f"show. For the whole of it, name {first_few(parts, ', ')}."
            )
        if unfinished := sorted(self._unfinished):
            notices.append(
                f"{count(len(unfinished), 'record')} had no end: dropped, or still in play. A town's "
                "leaderboards count such an episode as a loss at once. Here it is left out, and its player "
                f"marked, until the town records it as left: {first_few(unfinished)}."
            )
        if again := sorted(self._played_again):
            notices.append(
                f"{count(len(again), 'forfeit')} had been played again by a later command. The forfeit is "
                f"scored, and the later episode only counted as an attempt: {first_few(again)}."
            )
        if self.skipped:
            notices.append(f"Skipped {count(len(self.skipped), 'file')}: {first_few(sorted(self.skipped))}.")
        if self.forks:
            notices.append(f"Left out {count(self.forks, 'fork')}: {_FORKS}.")
        if self._copies:
            notices.append(f"Left out {count(self._copies, 'duplicate')}: each episode counts once.")
        return [one_line(notice) for notice in notices]

    def _load_so_far(self, path: Path) -> Record:
        try:
            return load_record(path)
        except BadInput:
            if (record := unfinished_record(path)) is None:
                raise
        self._unfinished.add(str(path))
        return record

    def _read(self, path: Path, run: Run) -> list[tuple[Record, Summary]]:
        """The summaries of a record that is counted and not replayed."""
        try:
            record = load_record(path)
            report_for(str(record.header.get("rules")))
        except BadInput as error:
            self.skipped.add(str(error))
            return []
        return [(record, summary) for summary in _summaries(record, path, run).values()]

    def _is_forfeit(self, path: Path, run: Run) -> bool:
        return any(summary.forfeit for _, summary in self._read(path, run))

    def _add_record(self, record: Record, path: Path, run: Run | None) -> list[Summary]:
        if "forked" in record.header:
            self.forks += 1
            return []
        seats = scored_seats(record, path, run, unfinished=str(path) in self._unfinished)
        for seat, (summary, replayed) in seats.items():
            if replayed and self._spool is not None and self._is_new(summary):
                with _naming(path):
                    transcript = report_for(summary.conditions.rules).transcript(replayed)
                add_requests(transcript, record, seat, run.prompts if run else prompts_around(path))
                self._spool.keep(summary.identity, transcript)
            self._keep(summary)
        return [summary for summary, _ in seats.values()]

    def _is_new(self, summary: Summary) -> bool:
        """Of two copies of an episode, the one that says more stays."""
        other = self.episodes.get(summary.identity)
        return other is None or lacks(summary) < lacks(other)

    def _keep(self, summary: Summary) -> None:
        self._copies += summary.identity in self.episodes
        if self._is_new(summary):
            self.episodes[summary.identity] = summary


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    """An altered move may play, and fail only when it is scored or shown."""
    try:
        yield
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    except DAMAGE as error:
        raise BadInput(f"{path}: it is damaged: {error}") from None


def scored_seats(
    record: Record, path: Path, run: Run | None, unfinished: bool = False
) -> dict[Seat, tuple[Summary, Replay | None]]:
    """Each seat that the house did not fill, with the scores of its replay."""
    summaries = _summaries(record, path, run)
    # An episode that failed before its first turn has no setup to replay.
    # A jazz task is in play once it is dealt, since one reply is the whole of it.
    begun = bool(record.turns) or "task" in record.header or unfinished
    was_played = begun or any(summary.scored for summary in summaries.values())
    with _naming(path):
        rules = report_for(str(record.header.get("rules")))
        replays = replay(record).by_seat() if was_played else {}
        for seat, summary in summaries.items():
            if replayed := replays.get(seat):
                _score(rules, replayed, summary)
    return {seat: (summary, replays.get(seat)) for seat, summary in summaries.items()}


def _score(rules: RulesReport, replayed: Replay, summary: Summary) -> None:
    if replayed.played_out and replayed.result["scores"] and not summary.finished:
        summary.outcome = "won" if replayed.result["success"] else "lost"
        summary.forfeit, summary.error = False, ""
    if summary.forfeit:
        rules.forfeit(replayed, summary)
    elif summary.finished:
        summary.difference = one_line(str(replayed.difference or ""))
        rules.measure(replayed, summary)
    if not summary.scored:
        summary.as_loss = replace(summary, forfeit=True)
        rules.forfeit(replayed, summary.as_loss)


def _summaries(record: Record, path: Path, run: Run | None) -> dict[Seat, Summary]:
    """One for each seat, except those that the house filled."""
    file, folder = one_line(str(path)), "" if run else str(path.parent.resolve())
    parts = ((seat, own) for seat, own in record.by_seat().items() if not own.by_house)
    return {seat: summarise(own, file, folder, run.renamed if run else None) for seat, own in parts}


def lacks(summary: Summary) -> tuple[object, ...]:
    """The server's copy of any failure says only that the player left. The client's has the cause."""
    cause = (not summary.finished, summary.outcome == "left", summary.outcome != RETRIED)
    unknown = (not summary.player.settings, summary.parse_failures is None, summary.cost is None)
    return (*cause, *unknown, not summary.player.origin.startswith(RUN), summary.file)
