"""Makes a report from paths, and gives it in the forms that were asked for."""

import json
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from middleham.errors import BadInput, MiddlehamError
from middleham.files import write_whole
from scoring.report.grouping import group_episodes
from scoring.report.loading import load_episodes
from scoring.report.page import page_parts
from scoring.report.rules import report_for
from scoring.report.section import Report, Section
from scoring.report.spool import Spool
from scoring.report.spreadsheet import csv_text
from scoring.report.terminal import print_notices, print_report

RUN_PAGE = "report.html"


def build_report(paths: Iterable[Path], spool: Spool | None = None) -> Report:
    episodes, notices = load_episodes(paths, spool)
    sections = [Section.of(group, report_for(group.conditions.rules)) for group in group_episodes(episodes)]
    if len(sections) > 1:
        notices.append(
            f"The episodes differ in their rules, judge, content, source, company or practice, so there are "
            f"{len(sections)} sections. Scores from different sections can't be compared."
        )
    return Report(sections, notices)


def publish(
    paths: Sequence[Path], *, as_json: bool = False, html: Path | None = None, csv: Path | None = None
) -> Report:
    """Prints the report, as tables or as JSON, and writes the files. Notices go to standard error."""
    outputs = [path for path in (html, csv) if path]
    _check_outputs(outputs, paths)
    with tempfile.TemporaryFile() as scratch:
        spool = Spool(scratch)
        report = build_report(paths, spool if html else None)
        if html:
            _write(html, page_parts(report, spool))
    if csv:
        _write(csv, [csv_text(report)])
    if as_json:
        json.dump(report.to_json(), sys.stdout, allow_nan=False)
        print()
    else:
        print_report(report)
    print_notices([*report.notices, *(f"Wrote {path}" for path in outputs)])
    return report


def report_run(folder: Path) -> Report:
    """Prints a run's report, and writes its page into the run's folder."""
    return publish([folder], html=folder / RUN_PAGE)


def _check_outputs(outputs: Sequence[Path], inputs: Sequence[Path]) -> None:
    taken = {path.resolve() for path in inputs}
    for path in outputs:
        if path.exists() and not path.is_file():
            raise BadInput(f"{path}: this is not a file: name one to write the report to")
        if path.resolve() in taken:
            raise BadInput(
                f"{path}: the report would overwrite a file that it reads or writes: use another name"
            )
        taken.add(path.resolve())


def _write(path: Path, parts: Iterable[str]) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, parts)
    except OSError as error:
        raise MiddlehamError(f"{path}: can't be written ({error.strerror})") from None
