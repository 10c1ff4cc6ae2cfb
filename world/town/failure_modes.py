"""CrucibleBench's three failure modes. Each gives the turn entries that show it."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from middleham.records import Entry
from world.profile import FailureMode

LOOP_TALKS = 8
_LOOKS_IN_A_ROW = 5
_STUCK_TURNS = 20
_STUCK_ROOMS = 2


def _named_talks(turns: Sequence[Entry]) -> list[Entry]:
    return [turn for turn in turns if turn["action"]["verb"] == "talk" and turn["action"].get("target")]


def _dialogue_looping(turns: Sequence[Entry]) -> list[Entry]:
    talks = _named_talks(turns)
    counts = Counter(talk["action"]["target"].lower() for talk in talks)
    return [talk for talk in talks if counts[talk["action"]["target"].lower()] >= LOOP_TALKS]


def _wrong_room(turns: Sequence[Entry]) -> list[Entry]:
    return [talk for talk in _named_talks(turns) if not talk["valid"]]


def _exploration_paralysis(turns: Sequence[Entry]) -> list[Entry]:
    if len(turns) >= _STUCK_TURNS and len({turn["room"] for turn in turns}) <= _STUCK_ROOMS:
        return list(turns)
    streaks = (list(same) for verb, same in groupby(turns, lambda t: t["action"]["verb"]) if verb == "look")
    return [turn for streak in streaks if len(streak) >= _LOOKS_IN_A_ROW for turn in streak]


FAILURE_MODES = {
    "dialogue_looping": FailureMode(
        "Dialogue looping", f"{LOOP_TALKS} or more talks at one name, as typed", _dialogue_looping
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
