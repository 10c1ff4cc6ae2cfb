"""`middleham replay`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer


def replay(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Records, or CrucibleBench run files.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print one line of JSON for each file.")] = False,
) -> None:
    """Play recorded episodes through the rules again, with no model, and check them."""
    from cli.showing import show
    from harness.call_checks import check_calls
    from middleham.errors import BadInput
    from middleham.text import one_line
    from scoring.replay import replay_file
    from scoring.transcript import summary, transcript

    status = 0
    for path in files:
        try:
            replayed = replay_file(path, check_calls)
        except BadInput as error:
            status = 2
            print(f"middleham: {one_line(str(error))}", file=sys.stderr)
            if as_json:
                print(json.dumps({"file": str(path), "matches": False, "error": str(error)}))
            continue
        if as_json:
            print(json.dumps({"file": str(path), **summary(replayed)}))
        else:
            show(f"{one_line(str(path))}\n{transcript(replayed)}\n")
        if replayed.difference:
            status = max(status, 1)
            if as_json:
                print(f"middleham: {one_line(str(path))}: {replayed.difference}", file=sys.stderr)
    raise typer.Exit(status)
