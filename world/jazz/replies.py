"""Reads a model's reply to a chart as one line that plays all four chords."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import jazz
from jazz import TARGETS, AnswerError, PitchSet
from middleham.replies import ParsedReply, find_object, without_thinking
from middleham.text import one_line

_ANSWER_KEYS = ("answer", "chords", "notes", "predictions", "args", "message", "command")
_LEAD_IN = re.compile(r"^[\s>*`#-]*((final |my )?answer\W*)?(play\b\W?)?", re.IGNORECASE)
_CHORD_LABEL = re.compile(r"^\W*(?:chord )?([1-4])[.):]\**\s(?:[^:]*:)?", re.IGNORECASE)
_MOST_LINES = 60


def parse_jazz_reply(reply: str, cut_off: bool = False) -> ParsedReply:
    """A line that plays all four chords. Any that the reply lacks are rests, and the reply is counted."""
    answer = without_thinking(reply)
    best: tuple[str, tuple[PitchSet, ...]] = ("", ())
    for text in _candidates(answer, cut_off):
        with suppress(AnswerError):
            chords = jazz.parse_answer(text)
            if len(chords) > len(best[1]):
                best = (text, chords)
    text, chords = best
    if len(chords) == TARGETS and "\n" not in text:
        return ParsedReply(f"play {one_line(text).strip()}")
    sets = [" ".join(map(str, chord)) or "rest" for chord in (*chords, *[()] * (TARGETS - len(chords)))]
    failure = "incomplete" if chords else "cut_off" if cut_off else "no_command" if answer else "empty"
    return ParsedReply(f"play {' | '.join(sets)}", None if len(chords) == TARGETS else failure)


def _candidates(answer: str, cut_off: bool) -> Iterator[str]:
    """Readings of the reply, the likeliest to be its final answer first."""
    for key in _ANSWER_KEYS:
        if found := find_object(answer, key):
            yield _LEAD_IN.sub("", _flattened(found[key]))
    lines = [
        line
        for line in answer.splitlines()[: -1 if cut_off else None]
        if line.strip("` ") not in ("", "json")
    ]
    lines = lines[-_MOST_LINES:]
    yield from (_LEAD_IN.sub("", line.rpartition(": ")[2]) for line in reversed(lines))
    numbered = {label[1]: line[label.end() :] for line in lines if (label := _CHORD_LABEL.match(line))}
    if len(numbered) == TARGETS:
        yield " | ".join(numbered[number] for number in sorted(numbered))
    yield " | ".join(_LEAD_IN.sub("", line) for line in lines)
    yield " ".join(lines)


def _flattened(value: Any) -> str:
    """`["C E G", "F A C"]` is two chords, and `["C", "E", "G"]` is one."""
    if isinstance(value, list) and all(isinstance(part, str) for part in value):
        one_chord_each = len(value) == TARGETS and any(" " in part.strip() or "," in part for part in value)
        return (" | " if one_chord_each and "|" not in "".join(value) else " ").join(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
