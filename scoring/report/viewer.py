"""The data that `static/viewer.js` draws: a town, and an episode played in it."""

from collections.abc import Mapping
from typing import Any

from middleham.actions import Action
from middleham.records import Entry
from middleham.text import printable
from scoring.replay import Replay
from scoring.report.summary import calls_of
from world.intrigue.loading import scenario_from_json
from world.town.content import Setting

# A model's reasoning can run to pages a turn. The record keeps all of it.
_LONGEST_TEXT = 2000
_LONGEST_OPENING = 6000
_HEADINGS = {
    "north": (0, -1),
    "south": (0, 1),
    "east": (1, 0),
    "west": (-1, 0),
    "up": (1, -1),
    "down": (-1, 1),
}


def town_view(content: Setting, layout: Mapping[str, tuple[float, float]]) -> Entry:
    return {
        "rooms": {
            key: {"name": room.name, "at": layout[key], "exits": sorted(set(room.exits.values()))}
            for key, room in content.rooms.items()
        },
        "npcs": {key: {"name": person.name, "room": person.room} for key, person in content.people.items()},
    }


def _laid_out(content: Setting) -> dict[str, tuple[float, float]]:
    """Each room a step from the first that leads to it, or further on that heading if the place is taken."""
    places = {content.start: (0, 0)}
    frontier = [content.start]
    for room in frontier:
        for way, beyond in content.rooms[room].exits.items():
            if beyond not in places:
                place, (across, down) = places[room], _HEADINGS[way]
                while place in places.values():
                    place = (place[0] + across, place[1] + down)
                places[beyond] = place
                frontier.append(beyond)
    left, top = (min(axis) for axis in zip(*places.values(), strict=True))
    return {room: (column - left, row - top) for room, (column, row) in places.items()}


def episode_view(replayed: Replay) -> Entry:
    """State comes from the replay. Text comes from the record where it has any."""
    record = replayed.record
    own = scenario_from_json(replayed.setup["scenario"]) if "scenario" in replayed.setup else None
    return {
        **({"town": town_view(own, _laid_out(own))} if own else {}),
        "room": replayed.setup["room"],
        "npcs": replayed.setup["npcs"],
        "contact": replayed.setup.get("contact"),
        "opening": _shown(record.header.get("opening"), _LONGEST_OPENING),
        "retold": any("text" not in turn for turn in record.turns),
        "turns": [_turn_view(*pair) for pair in zip(record.turns, replayed.turns, strict=False)],
    }


def _turn_view(recorded: Entry, replayed: Entry) -> Entry:
    call = _player_call(recorded)
    extras = {
        "signal": replayed["signal"],
        "standing": replayed["standing"],
        "parse_failure": _shown(recorded.get("parse_failure")),
        "reply": _shown(call.get("reply")),
        "reasoning": _shown(call.get("reasoning")),
    }
    return {
        "line": _shown(recorded.get("line") or Action.from_json(replayed["action"]).line()),
        "text": _shown(recorded.get("text") or replayed["text"]),
        "valid": replayed["valid"],
        "room": replayed["room"],
    } | {name: value for name, value in extras.items() if value}


def reply_view(recorded: Entry) -> Entry:
    """What was typed in a turn, and what the model said that led to it."""
    call = _player_call(recorded)
    texts = {"line": recorded.get("line"), "reply": call.get("reply"), "reasoning": call.get("reasoning")}
    return {name: _shown(text) for name, text in texts.items() if text}


def _player_call(recorded: Entry) -> Entry:
    return next((call for call in reversed(calls_of(recorded)) if call.get("role") == "player"), {})


def _shown(value: Any, longest: int = _LONGEST_TEXT) -> str:
    text = str(value or "")
    cut = len(text) - longest
    return printable(text[:longest]) + (f" [{cut:,} more characters in the record]" if cut > 0 else "")
