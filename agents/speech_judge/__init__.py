"""The default judge of open speech: reads an English line as a sequence of acts, with no network."""

from dataclasses import replace

from middleham.speech import Context, Reading

NAME = "speech-1"


def read(line: str, context: Context) -> list[Reading]:
    """One reading for each thing that the line does, in order. Never empty."""
    # Only a process that reads open speech pays for numpy and the encoder.
    from agents.speech_judge.parts import parsed
    from agents.speech_judge.readings import readings_of

    return readings_of(parsed(line, context))


def warm(context: Context) -> None:
    """Loads the models and encodes the examples and answers, which the first line would wait for."""
    from agents.speech_judge.recall import encode_ahead

    read("And what would you say of that, I wonder?", replace(context, answers={}))
    encode_ahead(context.answers.values())
