"""A table of a report, as the terminal and the page both take it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Table:
    """Plain text for both the terminal and the page. With no rows, only its notes are shown.

    `text_columns` are set to the left. `links` gives, by row and column, a filter for the page's episodes.
    """

    title: str
    columns: list[str]
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    text_columns: tuple[int, ...] = (0,)
    links: dict[tuple[int, int], dict[str, str]] = field(default_factory=dict)
