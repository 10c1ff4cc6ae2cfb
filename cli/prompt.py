"""`middleham prompt`: what a model was sent in one turn."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer


def prompt(
    file: Annotated[
        Path, typer.Argument(metavar="RECORD", help="The record of an episode that a model played.")
    ],
    turn: Annotated[int, typer.Option(metavar="N", min=1, help="The turn, or at a table the round.")],
    seat: Annotated[
        str | None, typer.Option(metavar="S", help="Whose request, where several agents played.")
    ] = None,
    prompt_file: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Your own system prompt, if the record keeps only its hash."),
    ] = None,
) -> None:
    """Print the request that a model was sent in one turn, as a JSON list of messages."""
    from middleham.errors import BadInput
    from middleham.files import read_text
    from middleham.text import shorten
    from scoring.recorded_chat import request_of
    from scoring.replay import load_record
    from scoring.report.sources import prompts_around

    if file.is_dir():
        raise BadInput(f"{file} is a folder: name one record. A run keeps its own under `episodes`")
    record = load_record(file)
    # An editor may add a last line end, or take it off. The record's hash says which was sent.
    own = [text := read_text(prompt_file), text.rstrip("\n"), f"{text}\n"] if prompt_file else []
    prompts = [*prompts_around(file), *own]
    seats = [name for name, part in record.by_seat().items() if not part.by_house]
    if seat is None and len(seats) != 1:
        raise BadInput(f"{file}: name a seat with --seat: {shorten(', '.join(record.by_seat()), 200)}")
    try:
        asked = request_of(record, turn, seat or seats[0], prompts)
    except BadInput as error:
        advice = ": give that prompt with --prompt-file" * ("only its hash" in str(error))
        raise BadInput(f"{file}: {error}{advice}") from None
    print(json.dumps(asked.messages, indent=2))
    if asked.tools:
        print(f"It came with these tools: {json.dumps(asked.tools)}", file=sys.stderr)
    if not asked.reply:
        print("The episode ended on this request, which got no answer.", file=sys.stderr)
