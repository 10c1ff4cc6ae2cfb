"""`middleham serve`."""

import sys
import time
from contextlib import suppress
from typing import Annotated

import typer

from cli import options


def serve(
    data: options.Data = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    telnet_port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 4000,
    web_port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 4001,
    judge: options.Judge = None,
    api_base: options.ApiBase = None,
    timeout: options.Timeout = None,
    scenario: options.Scenario = None,
    corpus: options.Corpus = None,
) -> None:
    """Run the town until Ctrl-C."""
    from middleham.errors import BadInput
    from middleham.places import data_folder
    from server.launcher import running_server
    from server.options import ServeOptions

    if not host.strip():
        raise BadInput("--host is empty: write 0.0.0.0 to listen on every interface")
    chosen = ServeOptions(
        data=data_folder(data),
        host=host,
        telnet_port=telnet_port,
        web_port=web_port,
        judge=options.judge_settings(judge, api_base, timeout),
        scenario=options.checked_scenario(scenario),
        corpus=corpus and corpus.expanduser().absolute(),
    )
    if corpus:
        options.checked_corpus(chosen.data, corpus)
    with suppress(KeyboardInterrupt), running_server(chosen) as server:
        print(f"Middleham is ready: telnet {server.telnet}, web http://{server.web}/", flush=True)
        print(f"The town is kept in {chosen.data}. Ctrl-C stops it.", file=sys.stderr)
        while True:
            time.sleep(0.2)
            server.check()
