"""The default judge of open speech: reads an English line as a sequence of acts, with no network."""

import re

from agents import word_judge
from agents.speech_judge.released_signals import reading_of, subjects_of
from middleham.speech import Act, Context, Reading

NAME = "speech-1"
_SET_PHRASES = {
    "greet": r"hello|hi|good (morning|day|evening)",
    "farewell": r"goodbye|bye|farewell",
    "thank": r"thanks|thank you",
    "agree": r"yes|aye",
    "decline": r"no|no, sorry",
}


def read(line: str, context: Context) -> list[Reading]:
    """One reading for each thing that the line does, in order. Never empty."""
    subjects, npc = subjects_of(context), context.subjects[context.listener].name
    readings = []
    for sentence in re.findall(r"[^.!?]*\w[^.!?]*[.!?]*", line)[:4]:
        bare = sentence.strip(" .!").lower()
        kind = next((kind for kind, words in _SET_PHRASES.items() if re.fullmatch(words, bare)), None)
        if kind:
            readings.append(Reading((Act(kind),), "plain"))
        else:
            readings.append(reading_of(word_judge.understand(npc, sentence, subjects), sentence, context))
    return readings or [Reading((Act("remark"),), "likely")]
