"""`middleham rules`."""

from typing import Annotated

import typer


def rules(
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", help="Default: all.")] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Play each, and check that it keeps the contract.")
    ] = False,
    seeds: Annotated[
        int, typer.Option(min=1, max=1000, metavar="N", help="With --check: seeds to play.")
    ] = 5,
) -> None:
    """List the games that can be played and benchmarked, or check them."""
    from cli.showing import show
    from world.registry import rule_set, rule_sets

    for game in map(rule_set, names) if names else rule_sets():
        brief = game.brief
        if check:
            from harness.checker import check_rule_set

            show(f"{brief.name} keeps the contract in {check_rule_set(game, seeds)} cases.")
            continue
        facts = {"seats": brief.seats, "objectives": brief.objectives, "built-in agents": game.players}
        lines = (f"  {label}: {', '.join(values)}" for label, values in facts.items())
        show("\n".join([f"{brief.name}: {brief.summary}", *lines]))
