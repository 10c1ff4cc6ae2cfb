"""`middleham compare`: the paired difference between two agents."""

import json
from typing import Annotated

import typer

from cli.report import Paths


def compare(
    paths: Paths,
    a: Annotated[str, typer.Option("--a", metavar="NAME", help="An agent, as the report names it.")],
    b: Annotated[str, typer.Option("--b", metavar="NAME", help="The agent whose score is taken from it.")],
    score: Annotated[
        str | None,
        typer.Option(metavar="S", help="Such as hard, full or jaccard. Default: the report's first."),
    ] = None,
    section: Annotated[
        int | None,
        typer.Option(metavar="N", help="Which section of the report, from 0, if both are in several."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Compare two agents on the cells that both played."""
    from middleham.text import one_line
    from scoring.report import compare as pairs
    from scoring.report.terminal import print_notices

    pair = pairs.compare(paths, a, b, score, section)
    print(json.dumps(pair, allow_nan=False) if as_json else "\n".join(map(one_line, pairs.in_words(pair))))
    print_notices(pair["notices"])
