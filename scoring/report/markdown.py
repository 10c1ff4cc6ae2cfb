"""A report's tables as Markdown, in GitHub's dialect."""

import re
from collections.abc import Iterable, Iterator

from middleham.text import one_line
from scoring.report.section import Report
from scoring.report.table import Table

# Markup anywhere; what makes a link or an emoji of bare text; and what begins a list or underlines a heading.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#$@^{}]|:(?=\S)|(?<=www)\.|^[-+=:]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])(?= |$)")


def markdown_parts(report: Report) -> Iterator[str]:
    yield "# Middleham report\n"
    yield from _paragraphs(report.notices)
    if overview := report.overview():
        yield from _table(overview, "##")
    for section in report.sections:
        yield f"\n## {escaped(section.title)}\n"
        yield from _paragraphs([" · ".join(section.facts), *section.warnings])
        for table in section.tables().values():
            yield from _table(table, "###")


def escaped(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", one_line(text).strip()))


def _table(table: Table, heading: str) -> Iterator[str]:
    yield f"\n{heading} {escaped(table.title)}\n"
    if table.rows:
        sides = (":--" if index in table.text_columns else "--:" for index in range(len(table.columns)))
        yield "\n"
        for cells in (map(escaped, table.columns), sides, *(map(escaped, row) for row in table.rows)):
            yield f"| {' | '.join(cells)} |\n"
    yield from _paragraphs(table.notes)


def _paragraphs(texts: Iterable[str]) -> Iterator[str]:
    return (f"\n{escaped(text)}\n" for text in texts)
