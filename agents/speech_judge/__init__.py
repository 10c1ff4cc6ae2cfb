"""The default judge of open speech: reads an English line as a sequence of acts, with no network."""

from middleham.speech import Context, Reading

NAME = "speech-1"


def read(line: str, context: Context) -> list[Reading]:
    """One reading for each thing that the line does, in order. Never empty."""
    # Only a process that reads open speech pays for numpy and the encoder.
    from agents.speech_judge.line import parsed
    from agents.speech_judge.network import guesses
    from agents.speech_judge.readings import readings_of

    found = parsed(line, context)
    return readings_of(found, guesses(found))


def warm(context: Context) -> None:
    """Loads the models and encodes the examples and answers, which the first line would wait for."""
    read("And what would you say of that, I wonder?", context)
