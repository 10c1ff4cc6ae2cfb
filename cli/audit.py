"""`middleham audit`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from cli import options


def audit(
    run: Annotated[
        Path, typer.Argument(metavar="RUN", help="A run folder, or records or published run files.")
    ],
    judge: Annotated[
        str, typer.Option(metavar="MODEL", help="A litellm model, or words-1, the built-in judge.")
    ],
    api_base: options.ApiBase = None,
    timeout: options.Timeout = None,
    budget: options.Budget = None,
    concurrency: Annotated[int, typer.Option(metavar="N", min=1, max=500, help="Calls at once.")] = 8,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Have a second judge label a run's speech, and see how far the results depend on the first."""
    from cli.showing import show
    from harness.audit import Audit
    from middleham.errors import MiddlehamError
    from middleham.text import one_line
    from scoring.second_opinion import compare, describe

    work = Audit(run, options.judge_settings(judge, api_base, timeout), budget)
    for warning in work.warnings:
        print(one_line(warning), file=sys.stderr)
    work.run(concurrency)
    options.exit_if_interrupted(work.meter.halt)
    if work.meter.halt:
        raise work.meter.halt
    if work.episodes:
        judges = {"first_judge": work.first_judge, "second_judge": work.second_judge}
        comparison = judges | compare(work.episodes) | {"warnings": work.warnings, "failures": work.failures}
        heading = one_line(f"First judge: {work.first_judge}. Second judge: {work.second_judge}.")
        if as_json:
            print(json.dumps(comparison))
        else:
            show(f"{heading}\n\n{describe(comparison)}")
    if work.failures:
        raise MiddlehamError(
            f"{len(work.failures)} of the episodes could not be audited: the same command tries them again"
        )
