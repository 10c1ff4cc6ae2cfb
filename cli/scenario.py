"""`middleham scenario`."""

from pathlib import Path
from typing import Annotated

import typer

scenario = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Work with scenario files.")


@scenario.command()
def check(
    path: Annotated[
        Path, typer.Argument(metavar="PATH", help="A TOML file, or a folder with scenario.toml.")
    ],
    seeds: Annotated[
        int, typer.Option(min=1, metavar="N", help="How many seeds of each objective to play.")
    ] = 25,
) -> None:
    """Find a scenario's mistakes, and prove that each of its objectives can be won."""
    from agents.word_judge.name_check import misheard
    from middleham.errors import Mistakes
    from world.intrigue.check import check_scenario
    from world.intrigue.loading import file_of

    checked = check_scenario(path, seeds)
    found = checked.scenario
    if unclear := [
        f"{file_of(path, key)}: {cause}"
        for name, objective in found.objectives.items()
        for key, cause in misheard(found.subjects(objective), name)
    ]:
        raise Mistakes(list(dict.fromkeys(unclear)))
    print(f"{found.title}: {len(found.rooms)} rooms, {len(found.people)} people, {len(found.items)} items.")
    for key, pars in checked.pars.items():
        limit = found.objectives[key].turns
        print(f"  {key}: won on {seeds} of {seeds} seeds, in {min(pars)} to {max(pars)} of {limit} turns")
    print("No mistakes. Every room can be reached and left, and every game played the same way twice.")
