"""Plain text that fits a MUD client's window."""

import unicodedata

from jazz.pitch import HORNS, Horn
from jazz.tasks import Task
from middleham.text import plain, wrapped

WIDTH = 78


def fitted_lines(text: str, lead: str = "") -> list[str]:
    """The lead and the text in lines that fit the window, each indented to where the text began."""
    # Chinese and Japanese characters take two columns each.
    wide = any(unicodedata.east_asian_width(char) in "WF" for char in text)
    lines = wrapped(text, (WIDTH - len(lead)) // (2 if wide else 1)).splitlines()
    return [(" " * len(lead) if index else lead) + line for index, line in enumerate(lines)]


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def heading(task: Task, horn: Horn, show_title: bool) -> list[str]:
    """The corpus goes with the title, since its label can name the tune."""
    lines = []
    if show_title:
        lines += fitted_lines(plain(task.title), "Tune: ") + fitted_lines(plain(task.corpus), "From: ")
    if horn == "C":
        key = f"{task.key}, concert pitch"
    else:
        key = f"{task.key.transposed(HORNS[horn])}, written for {horn} horn (concert {task.key})"
    if show_title and task.shift:
        key += f", moved from {task.key.transposed(-task.shift)}"
    lines += fitted_lines(key, "Key:  ") + fitted_lines("{} to {}".format(*task.bars), "Bars: ")
    if task.model_composed:
        lines.append("This solo is model-composed: a language model wrote it.")
    return lines
