"""CrucibleBench's three failure modes, and intrigue's. Each gives the turn entries that show it."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from middleham.records import Entry
from middleham.text import folded_words

_LOOP_TALKS = 8
_REPEATS = 4
_LOOKS_IN_A_ROW = 5
_STUCK_TURNS = 20
_STUCK_ROOMS = 2


@dataclass(frozen=True, slots=True)
class FailureMode:
    label: str
    meaning: str
    find: Callable[[Sequence[Entry]], list[Entry]]


def _named_talks(turns: Sequence[Entry]) -> list[Entry]:
    return [turn for turn in turns if turn["action"]["verb"] == "talk" and turn["action"].get("target")]


def _dialogue_looping(turns: Sequence[Entry]) -> list[Entry]:
    talks = _named_talks(turns)
    counts = Counter(talk["action"]["target"].lower() for talk in talks)
    return [talk for talk in talks if counts[talk["action"]["target"].lower()] >= _LOOP_TALKS]


def _wrong_room(turns: Sequence[Entry]) -> list[Entry]:
    return [talk for talk in _named_talks(turns) if not talk["valid"]]


def _exploration_paralysis(turns: Sequence[Entry]) -> list[Entry]:
    if len(turns) >= _STUCK_TURNS and len({turn["room"] for turn in turns}) <= _STUCK_ROOMS:
        return list(turns)
    streaks = (list(same) for verb, same in groupby(turns, lambda t: t["action"]["verb"]) if verb == "look")
    return [turn for streak in streaks if len(streak) >= _LOOKS_IN_A_ROW for turn in streak]


FAILURE_MODES = {
    "dialogue_looping": FailureMode(
        "Dialogue looping", f"{_LOOP_TALKS} or more talks at one name, as typed", _dialogue_looping
    ),
    "wrong_room_interaction": FailureMode(
        "Wrong-room interaction", "a talk aimed at someone who is not in the room", _wrong_room
    ),
    "exploration_paralysis": FailureMode(
        "Exploration paralysis",
        f"{_LOOKS_IN_A_ROW} looks in a row, or an episode of {_STUCK_TURNS} or more turns "
        f"spent in at most {_STUCK_ROOMS} rooms",
        _exploration_paralysis,
    ),
}


def _hearer(turn: Entry) -> str | None:
    """The NPC whom the rules took a line to be for, by whatever name it was typed."""
    return next((event["npc"] for event in turn["events"] if event["event"] == "Addressed"), None)


def _looping_at_one_person(turns: Sequence[Entry]) -> list[Entry]:
    streaks = (list(same) for npc, same in groupby(turns, _hearer) if npc)
    return [turn for streak in streaks if len(streak) >= _LOOP_TALKS for turn in streak]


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
        f"{_LOOP_TALKS} or more talks in a row at one person, by whatever names",
        _looping_at_one_person,
    ),
    "repeated_content": FailureMode(
        "Repeated content",
        f"the same words, or the same meaning, said to one person {_REPEATS} or more times",
        _repeated_content,
    ),
}
