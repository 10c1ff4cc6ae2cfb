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
    suite: Annotated[str | None, typer.Option(metavar="S", help=options.RULES)] = None,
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
    from harness.bench import Bench
    from harness.plan import make_plan
    from middleham.errors import BadInput, MiddlehamError
    from middleham.extras import require
    from middleham.overflow import OVERFLOW_ADVICE, OVERFLOWED
    from middleham.text import printable

    flags = {
        "suite": suite,
        "agents": agents,
        "out": out,
        "seeds": seeds,
        "repeats": repeats,
        "objectives": objectives,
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
    }
    plan, cluster = make_plan(plan_file, flags, model_flags), workers or scheduler
    if workers and scheduler is not None:
        raise BadInput("give --scheduler or --workers, not both")
    if cluster is None:
        run = Bench(plan)
    else:
        require("cluster", "distributed")
        from harness.cluster.bench import ClusterBench

        run = ClusterBench(plan, cluster)
    for notice in run.suite.notices:
        print(printable(notice), file=sys.stderr)
    for program in filter(None, (agent.program() for agent in run.plan.agents)):
        program.checked()
        if run.plan.budget is not None:
            print(f"The budget does not cover what {printable(program.name)} spends itself.", file=sys.stderr)
    if dry_run:
        from harness.estimate import describe, estimate

        show(describe(estimate(run)))
        return
    errors = run.run()
    halt = run.meter.halt
    options.exit_if_interrupted(halt)
    if isinstance(halt, BadInput):
        raise halt
    if errors or run.folder.finished():
        from scoring.report.publish import report_run

        report_run(run.folder.path)
    if forfeits := len(run.folder.forfeited()):
        print(
            f"{forfeits} of the episodes ended by an agent's own fault. Such a forfeit is final: "
            "it ranks as a loss, and is not played again.",
            file=sys.stderr,
        )
    problems = [
        f"{label} did not play the rest of its episodes: {cause}" for label, cause in run.stopped.items()
    ]
    if halt:
        problems.append(f"stopped early, with nothing lost: {halt}. The run is in {run.folder.path}")
    elif others := len(run.errored) - run.overflows:
        problems.append(f"{others} of the episodes ended in an error: the same command tries them again")
    if run.overflows:
        problems.append(f"in {run.overflows} of the episodes {OVERFLOWED}. {OVERFLOW_ADVICE}")
    if problems:
        raise MiddlehamError("; ".join(problems))
    if errors:
        raise typer.Exit(1)
