"""The default judge of open speech: reads an English line as a sequence of acts, with no network."""

from middleham.speech import Context, Reading

NAME = "speech-1"


def read(line: str, context: Context) -> list[Reading]:
    """One reading for each thing that the line does, in order. Never empty."""
    # Only a process that reads open speech pays for numpy and the encoder.
    from agents.speech_judge.parts import parsed
    from agents.speech_judge.readings import readings_of

    return readings_of(parsed(line, context))


def warm(context: Context) -> None:
    """Loads the models and encodes the subjects' examples, which the first line would otherwise wait for."""
    read("And what would you say of that, I wonder?", context)
