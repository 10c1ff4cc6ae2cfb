"""`middleham bench`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from cli import options


def bench(
    plan_file: Annotated[
        Path | None, typer.Argument(metavar="[PLAN.toml]", help="A plan file. Options override it.")
    ] = None,
    suite: Annotated[
        list[str] | None, typer.Option(metavar="S", help=f"{options.RULES} Give it once for each.")
    ] = None,
    agents: Annotated[
        list[str] | None,
        typer.Option("--agent", metavar="A", help=f"{options.AGENTS} Give it once for each."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="The run folder. Default: runs/SUITE in the data folder."),
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(metavar="N", help="The suite's first N seeds, or tasks.")
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(metavar="N", help="Episodes for each objective and seed.")
    ] = None,
    objectives: Annotated[
        list[str] | None, typer.Option("--objective", metavar="O", help="Only this objective.")
    ] = None,
    levels: Annotated[
        list[str] | None,
        typer.Option("--level", metavar="N", help="Only this level, in a game that has levels. Repeatable."),
    ] = None,
    split: Annotated[
        str | None, typer.Option(metavar="NAME", help="train, validation or test. They never overlap.")
    ] = None,
    salted: Annotated[
        bool, typer.Option("--salted", help="Play seeds that follow from the secret in $MIDDLEHAM_SALT.")
    ] = False,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", help="Episodes at once, in all. Default: 8 for each agent.")
    ] = None,
    budget: options.Budget = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Estimate calls, tokens and cost, and stop.")
    ] = False,
    api_base: options.ApiBase = None,
    temperature: options.Temperature = None,
    max_tokens: options.MaxTokens = None,
    timeout: options.Timeout = None,
    free_commands: options.FreeCommands = False,
    mode: options.Mode = None,
    judge: options.Judge = None,
    judge_api_base: options.JudgeApiBase = None,
    scenario: options.Scenario = None,
    corpus: options.Corpus = None,
    transpose: Annotated[
        bool, typer.Option("--transpose", help="Move each jazz task to a seeded key.")
    ] = False,
    together: Annotated[
        bool, typer.Option("--together", help="Seat the agents at the same tables, and not with the house.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
    ] = None,
    workers: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=256, help="Play on N workers on this machine.")
    ] = None,
) -> None:
    """Run a batch of episodes, and report on it. The same command resumes it."""
    from cli.showing import show
    from harness.batch import Batch
    from harness.bench import Bench
    from harness.plan import Plan
    from harness.suite_plans import make_plans
    from middleham.errors import BadInput, MiddlehamError
    from middleham.extras import require
    from middleham.text import printable

    flags = {
        "agents": agents,
        "out": out,
        "seeds": seeds,
        "repeats": repeats,
        "objectives": objectives,
        "levels": levels,
        "split": split,
        "salted": salted or None,
        "concurrency": concurrency,
        "budget": budget,
        "judge": judge,
        "judge_api_base": judge_api_base,
        "scenario": scenario,
        "corpus": corpus,
        "transpose": transpose or None,
        "together": together or None,
    }
    model_flags = {
        "api_base": api_base,
        "temperature": temperature,
        "max_tokens": max_tokens,
        "timeout": timeout,
        "free_commands": free_commands or None,
        "mode": mode,
    }
    plans, cluster = make_plans(plan_file, suite or [], flags, model_flags), workers or scheduler
    if workers and scheduler is not None:
        raise BadInput("give --scheduler or --workers, not both")

    def bench_for(plan: Plan) -> Bench:
        if cluster is None:
            return Bench(plan)
        require("cluster", "distributed")
        from harness.cluster.bench import ClusterBench

        return ClusterBench(plan, cluster)

    batch = Batch(plans, bench_for)
    for notice in batch.notices():
        print(printable(notice), file=sys.stderr)
    if dry_run:
        from harness.estimate import describe, estimate, estimate_suites

        show(describe(estimate_suites(batch.runs) if plans.folder else estimate(batch.runs[0])))
        return
    errors, halt = batch.run()
    options.exit_if_interrupted(halt)
    if isinstance(halt, BadInput):
        raise halt
    if errors or any(run.folder.finished() for run in batch.runs):
        from scoring.report.publish import report_run

        report_run(batch.folder)
    if forfeits := sum(len(run.folder.forfeited()) for run in batch.runs):
        print(
            f"{forfeits} of the episodes ended by an agent's own fault. Such a forfeit is final: "
            "it ranks as a loss, and is not played again.",
            file=sys.stderr,
        )
    if problems := batch.problems(halt):
        raise MiddlehamError("; ".join(problems))
    if errors:
        raise typer.Exit(1)
