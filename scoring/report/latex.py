"""A report's tables as LaTeX, to paste or `\\input` into any document. They need no package."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scoring.report.latex_text import escaped, width
from scoring.report.section import Report
from scoring.report.table import Table

# A float can't break across pages.
_MOST_LINES = 30
# An article's line, and what a column takes beside its text, in points.
_LINE, _PADDING = 345, 6
# Each size of type, the width of a figure in it, and how narrow text may be folded, in figures.
_SIZES = (("small", 4.7, 24), ("footnotesize", 4.3, 22), ("scriptsize", 4.0, 14))
_LONGEST_WORD = 16
_LONG_STRETCH = re.compile(rf"([^\s/-]{{{_LONGEST_WORD},}})")


class _Layout(NamedTuple):
    """`widths` has each column that is shown, in figures. `folded` has those set as paragraphs, in points."""

    size: str
    widths: dict[int, int]
    folded: dict[int, float]


def latex_parts(report: Report) -> Iterator[str]:
    yield "% The tables of a Middleham report. Each stands alone, and needs no package.\n"
    yield from _paragraphs(report.notices)
    if overview := report.overview():
        yield from _floats(overview, overview.title, "overview", ())
    for number, section in enumerate(report.sections, 1):
        # LaTeX holds back only so many floats.
        yield "\n\\clearpage\n" * (number > 1)
        # A table that is pasted alone must still say what it shows.
        about = [" · ".join(section.facts) + "."]
        yield from _paragraphs(section.warnings)
        for key, table in section.tables().items():
            if table.rows:
                yield from _floats(table, f"{section.title}: {table.title}", f"s{number}-{key}", about)


def _paragraphs(texts: Sequence[str]) -> Iterator[str]:
    return (f"\n{{\\raggedright {_breakable(text)}\\par}}\n" for text in texts)


def _floats(table: Table, caption: str, key: str, about: Sequence[str]) -> Iterator[str]:
    """A table that is too long or too wide for a page is continued in another."""
    parts = [(layout, rows) for layout in _layouts(table) for rows in _pages(table, layout)]
    label = re.sub(r"[^a-zA-Z0-9]+", "-", key)
    for index, (layout, rows) in enumerate(parts):
        yield "\n\\begin{table}[htbp]\n\\centering\n"
        yield f"\\caption{{{_breakable(caption)}{' (continued)' * bool(index)}}}\n"
        yield f"\\label{{tab:{label}{f'-{index + 1}' * bool(index)}}}\n\\smallskip\n"
        yield from _tabular(table, layout, rows)
        if index == len(parts) - 1 and (notes := " ".join([*about, *table.notes])):
            yield f"\\par\\smallskip\n{{\\footnotesize\\raggedright {_breakable(notes)}\\par}}\n"
        yield "\\end{table}\n"


def _fitted(table: Table, columns: Sequence[int]) -> _Layout | None:
    """In the largest type that fits these columns on a line."""
    wanted = {column: _width(table, column) for column in columns}
    for size, letter, narrowest in _SIZES:
        folded = [column for column in columns if column in table.text_columns and wanted[column] > narrowest]
        fixed = sum(wanted[column] for column in columns if column not in folded)
        room = int((_LINE - _PADDING * len(columns)) / letter) - fixed
        if room >= narrowest * len(folded):
            shares = {
                column: room // len(folded) for column in folded if wanted[column] > room // len(folded)
            }
            return _Layout(
                size, wanted | shares, {column: share * letter for column, share in shares.items()}
            )
    return None


def _width(table: Table, column: int) -> int:
    """In figures, with the heading folded between words."""
    cells = max(width(row[column]) for row in table.rows)
    return max(cells, min(max(map(width, table.columns[column].split()), default=1), _LONGEST_WORD))


def _layouts(table: Table) -> list[_Layout]:
    """Each begins with the columns that say whose row it is."""
    names = list(range(min(table.text_columns, default=0) + 1))
    if len({tuple(row[: len(names)]) for row in table.rows}) < len(table.rows):
        names = list(range(min(len(names) + 1, len(table.columns))))
    groups = [list(names)]
    for column in range(len(names), len(table.columns)):
        if groups[-1] != names and not _fitted(table, [*groups[-1], column]):
            # An interval stays with its figure.
            stays = table.columns[column] == "95%" and len(groups[-1]) > len(names) + 1
            groups.append([*names, groups[-1].pop()] if stays else list(names))
        groups[-1].append(column)
    return [
        _fitted(table, group) or _Layout("scriptsize", {one: _width(table, one) for one in group}, {})
        for group in groups
    ]


def _pages(table: Table, layout: _Layout) -> list[list[list[str]]]:
    pages: list[list[list[str]]] = []
    lines = _MOST_LINES
    for row in table.rows:
        height = max([1, *(width(row[one]) // layout.widths[one] + 1 for one in layout.folded)])
        if lines + height > _MOST_LINES:
            pages.append([])
            lines = 0
        pages[-1].append(row)
        lines += height
    return pages


def _tabular(table: Table, layout: _Layout, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    size, widths, folded = layout
    sides = {column: "l" if column in table.text_columns else "r" for column in widths}
    kinds = (f"p{{{folded[column]:.0f}pt}}" if column in folded else side for column, side in sides.items())

    def heading(column: int) -> str:
        lines = textwrap.wrap(table.columns[column], widths[column])
        stacked = "\\\\".join(map(escaped, lines))
        start = f"\\begin{{tabular}}[b]{{@{{}}{sides[column]}@{{}}}}"
        return f"{start}{stacked}\\end{{tabular}}" if len(lines) > 1 else stacked

    def cell(row: Sequence[str], column: int) -> str:
        return f"\\raggedright {_breakable(row[column])}" if column in folded else escaped(row[column])

    # Ragged text takes `\\` for its own.
    end = " \\tabularnewline\n" if max(widths) in folded else " \\\\\n"
    yield f"\\{size}\\setlength{{\\tabcolsep}}{{{_PADDING // 2}pt}}\n"
    yield f"\\begin{{tabular}}{{{''.join(kinds)}}}\n"
    yield f"\\hline\n{' & '.join(map(heading, widths))} \\\\\n\\hline\n"
    yield from (" & ".join(cell(row, column) for column in widths) + end for row in rows)
    yield "\\hline\n\\end{tabular}\n"


def _breakable(text: str) -> str:
    """A name may break at a slash or a hyphen, and a long stretch with neither anywhere."""
    parts = _LONG_STRETCH.split(text)
    return "".join(
        "\\allowbreak{}".join(map(escaped, textwrap.wrap(part, 4))) if index % 2 else escaped(part)
        for index, part in enumerate(parts)
    )
