"""`middleham play`."""

import sys
from contextlib import ExitStack, suppress
from typing import Annotated

import typer

from cli import options


def play(
    data: options.Data = None,
    connect: Annotated[str | None, typer.Option(metavar="HOST:PORT", help="Play on this server.")] = None,
    scenario: options.Scenario = None,
) -> None:
    """Play in this terminal, starting a local server if none is running."""
    import asyncio

    from cli.local_town import local_town
    from cli.terminal import converse
    from middleham.errors import BadInput
    from middleham.places import data_folder
    from middleham.wire import Address
    from server.options import ServeOptions

    if connect and scenario:
        raise BadInput("--scenario needs a server of your own: the one at --connect has chosen its own")
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        if connect:
            address = Address.parse(connect)
        else:
            chosen = ServeOptions(data=data_folder(data), scenario=options.checked_scenario(scenario))
            print("Opening the town...", file=sys.stderr)
            address = stack.enter_context(local_town(chosen))
        asyncio.run(converse(address))
