"""The hidden command behind `middleham.PrivateServer`."""

import json
import os
import select
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from cli import options

_WATCH_SECONDS = 0.2


def private_server(
    owner: Annotated[int, typer.Option(metavar="PID")],
    corpus: options.Corpus = None,
    scenario: options.Scenario = None,
) -> None:
    """Print a private server's address and token, and run it for as long as its owner lives."""
    signal.signal(signal.SIGTERM, _stop_once)
    threading.Thread(target=_stop_with, args=(owner,), daemon=True).start()
    with suppress(KeyboardInterrupt):
        _serve(corpus, scenario)


def _serve(corpus: Path | None, scenario: Path | None) -> None:
    from jazz import corpus_in_use
    from middleham.places import data_folder
    from server.launcher import processes
    from world.intrigue.loading import load_scenario

    scenario = options.checked_scenario(scenario)
    objective = next(iter(load_scenario(scenario).objectives)) if scenario else None
    notices = list(corpus_in_use(data_folder(), corpus).notices) if corpus else []
    with processes.private_server(corpus, scenario) as server:
        ready = {"address": server.telnet, "token": server.options.token}
        print(json.dumps(ready | {"objective": objective, "notices": notices}), flush=True)
        while True:
            time.sleep(_WATCH_SECONDS)
            server.check()


def _stop_with(owner: int) -> None:
    # The end of input is not enough, since a fork of the owner holds the pipe open too.
    while os.getppid() == owner and not select.select([0], [], [], _WATCH_SECONDS)[0]:
        pass
    os.kill(os.getpid(), signal.SIGTERM)


def _stop_once(number: int, frame: object) -> None:
    """A second signal would cut short the clearing up."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    raise KeyboardInterrupt
