"""Gathers the subcommands, and turns their errors into one line and an exit status."""

import os
import signal
import sys
from typing import Annotated

import typer

import middleham
from cli.admin import admin
from cli.agent import agent
from cli.audit import audit
from cli.backup import backup, restore
from cli.bench import bench
from cli.compare import compare
from cli.export import export
from cli.jazz import jazz
from cli.mcp import mcp
from cli.play import play
from cli.private_server import private_server
from cli.prompt import prompt
from cli.replay import replay
from cli.report import report
from cli.rules import rules
from cli.scenario import scenario
from cli.serve import serve
from cli.serve_training import serve_training
from middleham.errors import BadInput, MiddlehamError, Mistakes
from middleham.text import one_line, printable
from server.gc_tuning import collect_seldom

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in (serve, play, agent, replay, bench, report, compare, export, prompt, audit, rules):
    app.command()(command)
app.command()(mcp)
app.command()(serve_training)
app.command(hidden=True)(private_server)
app.add_typer(scenario, name="scenario")
app.add_typer(jazz, name="jazz")
app.add_typer(admin, name="admin")
app.command()(backup)
app.command()(restore)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"middleham {middleham.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Middleham: a small-town MUD that is also a test bench for language models."""


def main() -> None:
    collect_seldom()
    # Being told to stop, or losing the terminal, is as orderly as Ctrl-C.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="middleham")
    except MiddlehamError as error:
        for line in map(one_line, error.lines) if isinstance(error, Mistakes) else [printable(str(error))]:
            print(f"middleham: {line}", file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 1)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        print(
            one_line(f"middleham: {f'{error.filename}: ' if error.filename else ''}{cause}"), file=sys.stderr
        )
        sys.exit(1)
