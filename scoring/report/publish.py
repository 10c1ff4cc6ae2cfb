"""Makes a report from paths, and gives it in the forms that were asked for."""

import json
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from middleham.errors import BadInput
from scoring.report.grouping import group_episodes
from scoring.report.latex import latex_parts
from scoring.report.loading import load_episodes
from scoring.report.markdown import markdown_parts
from scoring.report.output_files import check_outputs, write_output
from scoring.report.page import page_parts
from scoring.report.rules import report_for
from scoring.report.section import Report, Section
from scoring.report.spool import Spool
from scoring.report.spreadsheet import csv_text
from scoring.report.svg_files import svg_files
from scoring.report.terminal import print_notices, print_report
from scoring.report.wording import count

RUN_PAGE = "report.html"


def build_report(paths: Iterable[Path], spool: Spool | None = None) -> Report:
    episodes, notices = load_episodes(paths, spool)
    sections = [Section.of(group, report_for(group.conditions.rules)) for group in group_episodes(episodes)]
    if len(sections) > 1:
        notices.append(
            f"The episodes differ in their rules, judge, content, source, split, company or practice, "
            f"so there are {len(sections)} sections. Scores from different sections can't be compared."
        )
    return Report(sections, notices)


def publish(
    paths: Sequence[Path],
    *,
    as_json: bool = False,
    html: Path | None = None,
    csv: Path | None = None,
    markdown: Path | None = None,
    latex: Path | None = None,
    svg: Path | None = None,
) -> Report:
    """Prints the report, as tables or as JSON, and writes the files. Notices go to standard error."""
    outputs = [path for path in (html, csv, markdown, latex) if path]
    check_outputs(outputs, paths)
    if svg and (svg.is_file() or svg.resolve() in map(Path.resolve, outputs)):
        raise BadInput(f"{svg}: this is a file: name a folder for the charts")
    with tempfile.TemporaryFile() as scratch:
        spool = Spool(scratch)
        report = build_report(paths, spool if html else None)
        if html:
            write_output(html, page_parts(report, spool))
    if csv:
        write_output(csv, [csv_text(report)])
    if markdown:
        write_output(markdown, markdown_parts(report))
    if latex:
        write_output(latex, latex_parts(report))
    written = [f"Wrote {path}" for path in outputs]
    if svg:
        charts = svg_files(report)
        for name, chart in charts.items():
            write_output(svg / name, [chart])
        written.append(f"Wrote {count(len(charts), 'chart')} in {svg}")
    if as_json:
        json.dump(report.to_json(), sys.stdout, allow_nan=False)
        print()
    else:
        print_report(report)
    print_notices([*report.notices, *written])
    return report


def report_run(folder: Path) -> Report:
    """Prints a run's report, and writes its page into the run's folder."""
    return publish([folder], html=folder / RUN_PAGE)
