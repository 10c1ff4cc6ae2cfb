"""Options that several subcommands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import jazz
    from agents.model_settings import ModelSettings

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
        help="Jazz solos: a zip, folder or file. Default: the Omnibook, else the house book.",
    ),
]
Judge = Annotated[
    str | None,
    typer.Option(
        metavar="MODEL", help="A litellm model to label speech. Default: the built-in judge, with no key."
    ),
]
ApiBase = Annotated[str | None, typer.Option(metavar="URL", help="Send model calls to this server.")]
JudgeApiBase = Annotated[str | None, typer.Option(metavar="URL", help="Send the judge's calls here instead.")]
Temperature = Annotated[float | None, typer.Option(help="The player model's temperature. Default: 0.3.")]
MaxTokens = Annotated[
    int | None, typer.Option(help="The longest reply from the player model. Default: 2048.")
]
Timeout = Annotated[
    float | None, typer.Option(metavar="SECONDS", help="How long to wait for one model reply.")
]


def judge_settings(
    model: str | None, api_base: str | None, timeout: float | None = None
) -> "ModelSettings | None":
    """None stands for the built-in judge."""
    from agents import word_judge
    from agents.model_settings import JUDGE_DEFAULTS, model_settings

    if model is None or model == word_judge.NAME:
        return None
    return model_settings(
        model, **JUDGE_DEFAULTS | {"api_base": api_base} | ({"timeout": timeout} if timeout else {})
    )


def checked_corpus(data: Path, path: Path | None) -> "jazz.Corpus":
    """Reads the corpus before any server does, and says which of its files can't be used."""
    from jazz import corpus_in_use

    corpus = corpus_in_use(data, path)
    for notice in corpus.notices:
        print(notice, file=sys.stderr)
    return corpus
