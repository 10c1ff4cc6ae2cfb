"""`middleham serve`."""

import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Annotated

import typer

from cli import options
from middleham.errors import BadInput
from middleham.text import one_line


def serve(
    data: options.Data = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    telnet_port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 4000,
    web_port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 4001,
    tls_port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Also take telnet over TLS here. Needs --tls-cert.")
    ] = None,
    tls_cert: Annotated[Path | None, typer.Option(metavar="FILE", help="A PEM certificate chain.")] = None,
    tls_key: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Its key. Default: in the same file.")
    ] = None,
    judge: options.Judge = None,
    api_base: options.ApiBase = None,
    timeout: options.Timeout = None,
    scenario: options.Scenario = None,
    corpus: options.Corpus = None,
) -> None:
    """Run the town until Ctrl-C, restarting its Portal or Server if one dies."""
    from middleham.places import corpus_path, data_folder
    from server.data_folder import DataFolder
    from server.launcher.processes import running_server
    from server.options import ServeOptions
    from server.stored_passwords import tell_of_stored_passwords
    from server.tls import Tls

    check_host(host)
    tls = None
    if tls_port is not None and tls_cert:
        tls = Tls(port=tls_port, chain=tls_cert.absolute(), key=(tls_key or tls_cert).absolute())
    elif tls_port is not None or tls_cert or tls_key:
        raise BadInput("telnet over TLS needs both --tls-port and --tls-cert")
    chosen = ServeOptions(
        data=data_folder(data),
        host=host,
        telnet_port=telnet_port,
        web_port=web_port,
        tls=tls,
        tended=True,
        judge=options.judge_settings(judge, api_base, timeout),
        scenario=options.checked_scenario(scenario),
        corpus=corpus and corpus_path(corpus, data_folder(data)).absolute(),
    )
    if corpus:
        options.checked_corpus(chosen.data, corpus)
    _make_lines_tasks(chosen.data, chosen.corpus)
    with suppress(KeyboardInterrupt), running_server(chosen) as server:
        secure = f" telnet over TLS {server.tls}" if server.tls else ""
        print(f"Middleham is ready: telnet {server.telnet}, web http://{server.web}/{secure}", flush=True)
        print(f"The town is kept in {chosen.data}. Ctrl-C stops it.", file=sys.stderr)
        # Many records take minutes to read, and the town must be tended meanwhile.
        Thread(target=tell_of_stored_passwords, args=(DataFolder(chosen.data), tell), daemon=True).start()
        while True:
            time.sleep(0.2)
            server.tend(tell)


def _make_lines_tasks(data: Path, corpus: Path | None) -> None:
    """Here a long wait is explained, where in the Server it would be silent and would time out."""
    from jazz.corpus import HOUSE_BOOK
    from jazz.lines.book import book_in_use, book_path

    if book_path(data, corpus) != HOUSE_BOOK:
        # Only lines needs them, so its players are the ones to be told what is wrong.
        with suppress(BadInput):
            book_in_use(data, corpus)


def check_host(host: str) -> None:
    if not host.strip():
        raise BadInput("--host is empty: write 0.0.0.0 to listen on every interface")


def tell(news: str) -> None:
    # The town goes on when nobody reads its messages any more.
    with suppress(OSError):
        print(one_line(news), file=sys.stderr)
