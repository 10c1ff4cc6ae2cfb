"""`middleham export`: records as a table or as chats."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Shape(StrEnum):
    episodes = "episodes"
    turns = "turns"
    chat = "chat"


def export(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Runs, records, CrucibleBench run files, or folders of them."),
    ],
    shape: Annotated[Shape, typer.Option("--as", help="A row for each episode, each turn, or each chat.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="It ends in .jsonl or .csv.")],
    wins: Annotated[bool, typer.Option("--wins", help="Only episodes that were won.")] = False,
    min_score: Annotated[
        float | None, typer.Option(metavar="X", help="Only episodes whose main score is at least this.")
    ] = None,
    agents: Annotated[
        list[str] | None, typer.Option("--agent", metavar="NAME", help="Only this agent. Repeatable.")
    ] = None,
    mode: Annotated[
        str | None,
        typer.Option(
            metavar="M", help="Write every chat as if played in this mode: prompt, conversation or tools."
        ),
    ] = None,
) -> None:
    """Write episodes, turns or chats to a file, for pandas, datasets or tuning."""
    from scoring.export.exporter import Selection, export_to
    from scoring.report.terminal import print_notices

    print_notices(export_to(out, paths, shape.value, Selection(wins, min_score, agents or ()), mode))
