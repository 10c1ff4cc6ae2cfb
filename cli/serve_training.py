"""`middleham serve-training`."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from cli import options
from cli.serve import check_host, tell


def serve_training(
    key: Annotated[
        Path,
        typer.Option(metavar="FILE", help="The key that lets a trainer in. It is made if it is missing."),
    ] = Path("middleham-training.pem"),
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 4010,
    scenario: options.Scenario = None,
    corpus: options.Corpus = None,
) -> None:
    """Run a throwaway private server for trainers on other machines, until Ctrl-C."""
    from middleham.places import data_folder
    from middleham.remote_server import KEY_VARIABLE, token_in
    from server.launcher.processes import private_server
    from server.tls import Tls, write_shared_key

    check_host(host)
    key, corpus = key.expanduser().absolute(), corpus and corpus.expanduser().absolute()
    scenario = options.checked_scenario(scenario)
    if corpus:
        options.checked_corpus(data_folder(), corpus)
    if not key.exists():
        write_shared_key(key)
    tls = Tls(port=port, chain=key, key=key, clients_need_it=True)
    serving = private_server(corpus, scenario, host=host, tls=tls, token=token_in(key), tended=True)
    with suppress(KeyboardInterrupt), serving as server:
        print(f"Middleham is ready for trainers: {server.tls}", flush=True)
        print(
            f"Only a holder of {key} gets in. Copy it to the trainer, and name it there in {KEY_VARIABLE}.",
            file=sys.stderr,
        )
        while True:
            time.sleep(0.2)
            server.tend(tell)
