"""Prints a report. Everything goes through `Text`, so no name can be read as markup."""

import rich.table
from rich import box
from rich.console import Console
from rich.text import Text

from middleham.text import one_line
from scoring.report.section import Report, Section
from scoring.report.table import Table

# In a pipe there is no screen to fit, and a name that is folded can't be searched for.
_PIPED_WIDTH = 400
# Any narrower, and the leaderboard would lose its names.
_LEAST_WIDTH = 80
_WIDEST_NOTE = 110


def print_notices(notices: list[str]) -> None:
    console = Console(stderr=True, soft_wrap=True)
    for notice in notices:
        console.print(_text(notice, "yellow"))


def print_report(report: Report) -> None:
    console = Console()
    console.width = max(console.width, _LEAST_WIDTH) if console.is_terminal else _PIPED_WIDTH
    for index, section in enumerate(report.sections):
        if index:
            console.print()
        _print_section(console, section)
    # Last, so that it is what stays on the screen.
    if overview := report.overview():
        _print_table(console, overview)


def _print_section(console: Console, section: Section) -> None:
    console.print(_text(section.title, "bold underline"))
    _print_notes(console, [" · ".join(section.facts)], "")
    _print_notes(console, section.warnings, "yellow")
    for table in section.tables().values():
        _print_table(console, table)


def _print_table(console: Console, table: Table) -> None:
    console.print()
    console.print(_text(table.title, "bold"))
    if table.rows:
        console.print(_grid(table, tight=console.width < _WIDEST_NOTE))
    _print_notes(console, table.notes, "dim")


def _print_notes(console: Console, notes: list[str], style: str) -> None:
    for note in notes:
        console.print(
            _text(note, style), width=min(console.width, _WIDEST_NOTE), soft_wrap=not console.is_terminal
        )


def _grid(table: Table, tight: bool) -> rich.table.Table:
    grid = rich.table.Table(
        box=box.SIMPLE_HEAD,
        padding=(0, 0 if tight else 1),
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    for index, column in enumerate(table.columns):
        if index in table.text_columns:
            grid.add_column(_text(column), overflow="fold")
        else:
            # A figure is never cut or folded. On a narrow screen the names and headings give way.
            widest = max(map(len, [*column.split(), *(row[index] for row in table.rows)]))
            grid.add_column(_text(column), justify="right", width=widest, overflow="fold")
    for row in table.rows:
        grid.add_row(*map(_text, row))
    return grid


def _text(text: str, style: str = "") -> Text:
    return Text(one_line(text), style)
