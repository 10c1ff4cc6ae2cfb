"""Options that several subcommands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import jazz
    from agents.model_settings import ModelSettings

RULES = "A rule set: `middleham rules` lists them. Default: classic."
AGENTS = "A built-in agent, a litellm model, or your own: FILE.py:Name or exec:COMMAND."

Data = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="Where the town is kept. Default: $MIDDLEHAM_HOME, else your user data folder."
    ),
]
Corpus = Annotated[
    Path | None,
    typer.Option(
        metavar="PATH",
        # A Path would lose the dot that tells a folder of your own from the name.
        parser=lambda text: Path(text).absolute() if text.startswith("./") else Path(text),
        help="Jazz solos: weimar, or a zip, folder or file. Default: the Omnibook, else the house book. "
        "The lines rules prefer weimar.",
    ),
]
Judge = Annotated[
    str | None,
    typer.Option(
        metavar="MODEL", help="A litellm model to label speech. Default: the built-in judge, with no key."
    ),
]
Scenario = Annotated[
    Path | None,
    typer.Option(
        metavar="PATH", help="A scenario's file or folder, for intrigue episodes. Default: Middleham."
    ),
]
Account = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="An account to play under at --connect. Password: $MIDDLEHAM_PASSWORD, or made up and kept.",
    ),
]
ApiBase = Annotated[str | None, typer.Option(metavar="URL", help="Send model calls to this server.")]
JudgeApiBase = Annotated[str | None, typer.Option(metavar="URL", help="Send the judge's calls here instead.")]
Budget = Annotated[
    float | None, typer.Option(metavar="USD", min=0, help="Stop once this much is spent, in all.")
]
Temperature = Annotated[float | None, typer.Option(help="The player model's temperature. Default: 0.3.")]
MaxTokens = Annotated[
    int | None, typer.Option(help="The longest reply from the player model. Default: 2048.")
]
FreeCommands = Annotated[
    bool,
    typer.Option(
        "--free-commands", help="In classic and intrigue, let a model use say, journal and inventory."
    ),
]
Mode = Annotated[
    str | None,
    typer.Option(
        "--mode",
        metavar="MODE",
        help="How a model is asked: prompt (a fresh one each turn; the default), conversation or tools.",
    ),
]
Timeout = Annotated[
    float | None,
    typer.Option(metavar="SECONDS", help="How long to wait for one reply of a model or own agent."),
]


def judge_settings(
    model: str | None, api_base: str | None, timeout: float | None = None
) -> "ModelSettings | None":
    """None stands for the built-in judge."""
    from agents import speech_judge, word_judge
    from agents.model_settings import JUDGE_DEFAULTS, model_settings

    if model is None or model in (word_judge.NAME, speech_judge.NAME):
        return None
    return model_settings(
        model, **JUDGE_DEFAULTS | {"api_base": api_base} | ({"timeout": timeout} if timeout else {})
    )


def check_account(account: str | None, connect: str | None) -> None:
    from middleham.accounts import check_account_name
    from middleham.errors import BadInput

    if account is not None:
        check_account_name(account)
        if not connect:
            raise BadInput("--account is for a hosted server: add --connect HOST:PORT")


def checked_scenario(path: Path | None) -> Path | None:
    """The path as a server needs it, once the scenario has proved fit to play."""
    from world.intrigue.check import check_scenario

    if path is None:
        return None
    check_scenario(path, seeds=1)
    return path.resolve()


def checked_corpus(data: Path, path: Path | None) -> "jazz.Corpus":
    """Reads the corpus before any server does, and says which of its files can't be used."""
    from jazz import corpus_in_use

    corpus = corpus_in_use(data, path)
    for notice in corpus.notices:
        print(notice, file=sys.stderr)
    return corpus


def exit_if_interrupted(halt: Exception | None) -> None:
    from harness.meter import Interrupted

    if isinstance(halt, Interrupted):
        print("Interrupted, with nothing lost. The same command goes on from here.", file=sys.stderr)
        raise typer.Exit(130)
