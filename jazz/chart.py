"""The chart that a player reads, and the textbook answer that can be read off it."""

import re

from jazz.chords import parse_chord
from jazz.errors import JazzError
from jazz.layout import fitted_lines, heading
from jazz.pitch import HORNS, Horn, Key, parse_key
from jazz.spelling import chord_symbol, spell_notes
from jazz.task_format import TARGETS
from jazz.tasks import Task
from jazz.tunes import Segment
from middleham.text import plain, strip_escapes

_KEY = re.compile(r"^Key: +([A-G][b#]? m(?:aj|in)or)", re.MULTILINE)
_TO_COME = re.compile(r"^ *[1-4]\.(?: +[0-9.e+]+){3} +(\S+) +\? *\r?$", re.MULTILINE)


def render_chart(task: Task, horn: Horn = "C", *, show_title: bool = False) -> str:
    """Everything is in the horn's written pitch. Nothing in it depends on the targets' notes."""
    written = task.transposed(HORNS[horn])
    key, segments = written.key, written.shown + written.targets
    width = max(len("Chord"), *(len(chord_symbol(segment.chord, key)) for segment in segments))
    lines = [
        *heading(task, horn, show_title),
        "",
        *fitted_lines(f"What {plain(task.soloist)} played over each chord, from its root up:"),
        f"      Bar  Beat  Length  {'Chord':{width}}  Notes",
    ]
    for segment in written.shown:
        lines += fitted_lines(spell_notes(segment.pcs, key, segment.chord), _columns("", segment, key, width))
    lines += ["", "The four chords to come. Which notes were played over each?"]
    for number, segment in enumerate(written.targets, start=1):
        lines.append(_columns(f"{number}.", segment, key, width) + "?")
    lines += ["", "Lengths are in beats. A chord with under three different notes is left out."]
    return "\n".join(lines)


def _columns(number: str, segment: Segment, key: Key, width: int) -> str:
    place = f"{segment.bar:>5} {segment.beat + 1:>5.3g} {segment.length:>7.3g}"
    return f"{number:>3} {place}  {chord_symbol(segment.chord, key):{width}}  "


def chord_scale_answer(chart_text: str) -> str:
    """The textbook scale of each chord to come, as it would be typed, in the chart's own pitch."""
    text = strip_escapes(chart_text)
    keys, symbols = _KEY.findall(text), _TO_COME.findall(text)[-TARGETS:]
    if not keys or len(symbols) < TARGETS:
        raise JazzError("This text holds no chart with four chords to come.")
    key = parse_key(keys[-1])
    return " | ".join(spell_notes(chord.scale, key, chord) for chord in map(parse_chord, symbols))
