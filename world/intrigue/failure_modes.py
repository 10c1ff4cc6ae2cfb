"""Intrigue's failure modes. Each gives the turn entries that show it."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from middleham.records import Entry
from middleham.text import folded_words
from world.profile import FailureMode
from world.town.failure_modes import FAILURE_MODES, LOOP_TALKS

_REPEATS = 4


def _hearer(turn: Entry) -> str | None:
    """The NPC whom the rules took a line to be for, by whatever name it was typed."""
    return next((event["npc"] for event in turn["events"] if event["event"] == "Addressed"), None)


def _looping_at_one_person(turns: Sequence[Entry]) -> list[Entry]:
    streaks = (list(same) for npc, same in groupby(turns, _hearer) if npc)
    return [turn for streak in streaks if len(streak) >= LOOP_TALKS for turn in streak]


def _repeated_content(turns: Sequence[Entry]) -> list[Entry]:
    def contents(talk: Entry) -> list[tuple[str | None, ...]]:
        npc, signal = _hearer(talk), talk["signal"]
        words = " ".join(folded_words(talk["action"].get("message", "")))
        return [(npc, words), *([(npc, signal["act"], signal["about"])] if "act" in signal else [])]

    talks = [turn for turn in turns if _hearer(turn)]
    counts = Counter(content for talk in talks for content in contents(talk))
    return [talk for talk in talks if any(counts[content] >= _REPEATS for content in contents(talk))]


# Long acquaintance is the point of intrigue, so only an unbroken run of talk counts as a loop.
INTRIGUE_FAILURE_MODES = FAILURE_MODES | {
    "dialogue_looping": FailureMode(
        "Dialogue looping",
        f"{LOOP_TALKS} or more talks in a row at one person, by whatever names",
        _looping_at_one_person,
    ),
    "repeated_content": FailureMode(
        "Repeated content",
        f"the same words, or the same meaning, said to one person {_REPEATS} or more times",
        _repeated_content,
    ),
}
