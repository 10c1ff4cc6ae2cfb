"""What a player of `lines` reads."""

import re

from jazz.layout import WIDTH, fitted_lines
from jazz.lines.tasks import NUMBERS, LinesTask
from jazz.phrase_text import write_bars
from jazz.phrases import Phrase

# A sign or a beat in brackets, with any chord before it and any barline after.
_UNBROKEN = re.compile(r"(?:\[\S+\] )?(?:\([^)]*\)|\S+)(?: \|)?")

NOTATION = """\
A beat is a quarter note. It is either two signs, an eighth each, or one pair
of brackets, whose signs share it evenly: (C5 D5 E5) is a triplet.
  Bb4    a note, with its octave: C4 is middle C, and B4 is just below C5
  -      holds the note before, even over a barline
  .      a rest
  |      the end of a bar
  [F7]   a chord symbol, which takes no time and lasts until the next
Symbols are the usual ones: [Eb] is a major triad, [E7alt] an altered dominant.
Notes are spelled by where they lead, so F#4 and Gb4, one pitch, may both show.
Swung eighths may be written evenly, or as (C5 - D5). No tempo is given."""

ADVICE = "Type choose 1, choose 2, choose 3 or choose 4. The number alone will do."
# A model has the notation in its prompt, and is asked in other words.
HOW_TO_PLAY = f"{NOTATION}\n\n{ADVICE}"

PROMPT = f"""\
You are listening to a jazz solo. You are shown four bars of it, the lead-in, and then four phrases of two \
bars each. Every phrase was really played over the same changes, each in a different tune, and all have been \
moved to one key and register. Exactly one of them came straight after the lead-in, and was moved with it, \
so the interval between those two is as it was played. Say which. The phrases alone can't tell you, and \
their order is random: listen for how the line, its rhythm and its ideas go on.

{NOTATION}

End your reply with one line that gives the number of your choice:
choose <number>"""
QUESTION = "Which phrase came next? End with the word choose and its number."


def task_text(task: LinesTask, level: str, horn: str) -> str:
    """`task` is at the horn's written pitch. Nothing here depends on its answer or its sources' names."""
    pitch = "concert pitch" if horn == "C" else f"written for {horn} horn"
    lines = [f"Which phrase came next? Level: {level}. Time: {task.lead_in.metre}, {pitch}."]
    if any(source.model_composed for source in task.sources):
        lines.append("Some or all of this music is model-composed: a language model wrote it.")
    lines += ["", "The lead-in:", *_bars(task.lead_in)]
    for number, phrase in zip(NUMBERS, task.phrases, strict=True):
        lines += ["", f"Phrase {number}:", *_bars(phrase)]
    return "\n".join(lines)


def result_text(task: LinesTask, chosen: int) -> str:
    yours = "Yes!" if chosen == task.answer else f"You chose phrase {chosen}." if chosen else "You passed."
    lines = [f"{yours} Phrase {task.answer} came next. They are from:"]
    for number, source in zip(NUMBERS, task.sources, strict=True):
        lines += fitted_lines(str(source), f"  {number}. ")
    return "\n".join(lines)


def _bars(phrase: Phrase) -> list[str]:
    """A bar that is too long for a line goes on further in. It is never broken inside brackets."""
    lines = []
    for bar in write_bars(phrase):
        lines.append(" ")
        for part in _UNBROKEN.findall(f"{bar} |"):
            if len(lines[-1]) + 1 + len(part) > WIDTH:
                lines.append("     ")
            lines[-1] += f" {part}"
    return lines
