"""`middleham report`: a leaderboard with its uncertainty, from runs, records or a score table."""

from pathlib import Path
from typing import Annotated

import typer

Paths = Annotated[
    list[Path],
    typer.Argument(
        metavar="PATH...", help="Runs, records, CrucibleBench run files, folders of them, or score tables."
    ),
]


def report(
    paths: Paths,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print one JSON object in place of the tables.")
    ] = False,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write one page, with charts and every transcript."),
    ] = None,
    csv: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a row for each agent.")] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the tables as Markdown.")
    ] = None,
    latex: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the tables as LaTeX.")
    ] = None,
    svg: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also write each chart as an SVG file in this folder.")
    ] = None,
) -> None:
    """Rank agents, with intervals, pairwise tests, failure modes and cost."""
    from scoring.report.publish import publish

    publish(paths, as_json=as_json, html=html, csv=csv, markdown=markdown, latex=latex, svg=svg)
