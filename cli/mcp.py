"""`middleham mcp`."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from cli import options


def mcp(
    connect: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Play on this server. Default: your own town.")
    ] = None,
    data: options.Data = None,
    name: Annotated[str, typer.Option(help="The agent's name in records.")] = "mcp",
    records: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Where to save records. Default: agent-records in the data folder."),
    ] = None,
    scenario: options.Scenario = None,
    corpus: options.Corpus = None,
    account: options.Account = None,
) -> None:
    """Let an MCP host play, over standard input and output."""
    from middleham.extras import require

    require("mcp", "mcp")

    import asyncio

    from cli.local_town import local_town
    from middleham.async_client import AsyncClient
    from middleham.errors import BadInput
    from middleham.mcp_server import serve
    from middleham.places import corpus_path, data_folder, records_folder
    from middleham.wire import Address
    from server.options import ServeOptions

    if connect and (scenario or corpus):
        raise BadInput("--scenario and --corpus need a server of your own: the one at --connect has its own")
    options.check_account(account, connect)
    address = Address.parse(connect) if connect else None
    folder = records_folder(records or data_folder(data) / "agent-records")
    own = ServeOptions(
        data=data_folder(data),
        scenario=options.checked_scenario(scenario),
        corpus=corpus and corpus_path(corpus, data_folder(data)).absolute(),
    )
    if corpus:
        options.checked_corpus(own.data, corpus)
    with suppress(KeyboardInterrupt), ExitStack() as town:

        def open_town() -> Address:
            # After a lost connection, the server that this process started may be dead.
            town.close()
            return town.enter_context(local_town(own))

        async def join() -> AsyncClient:
            return AsyncClient(
                str(address or await asyncio.to_thread(open_town)), name=name, records=folder, account=account
            )

        asyncio.new_event_loop().run_until_complete(serve(join))
    # An orderly exit would wait for the thread that reads the host's input.
    os._exit(0)
