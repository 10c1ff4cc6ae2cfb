"""Plain text that fits a MUD client's window."""

import textwrap
import unicodedata

from jazz.errors import plain
from jazz.pitch import HORNS, Horn
from jazz.tasks import Task

WIDTH = 78


def wrapped(text: str, lead: str = "") -> list[str]:
    """Further lines are indented to where the text began."""
    # Chinese and Japanese characters take two columns each.
    wide = any(unicodedata.east_asian_width(char) in "WF" for char in text)
    lines = textwrap.wrap(text, (WIDTH - len(lead)) // (2 if wide else 1), break_on_hyphens=False)
    return [(" " * len(lead) if index else lead) + line for index, line in enumerate(lines)]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def heading(task: Task, horn: Horn, show_title: bool) -> list[str]:
    """The corpus goes with the title, since its label can name the tune."""
    lines = []
    if show_title:
        lines += wrapped(plain(task.title), "Tune: ") + wrapped(plain(task.corpus), "From: ")
    if horn == "C":
        key = f"{task.key}, concert pitch"
    else:
        key = f"{task.key.transposed(HORNS[horn])}, written for {horn} horn (concert {task.key})"
    if show_title and task.shift:
        key += f", moved from {task.key.transposed(-task.shift)}"
    lines += wrapped(key, "Key:  ") + wrapped("{} to {}".format(*task.bars), "Bars: ")
    if task.model_composed:
        lines.append("This solo is model-composed: a language model wrote it.")
    return lines
