"""The data that `static/viewer.js` draws: a town, and an episode played in it."""

from collections.abc import Mapping
from typing import Any

from middleham.actions import Action
from middleham.records import Entry
from middleham.text import printable
from scoring.replay import Replay
from scoring.report.summary import calls_of
from world.content import Content

# A model's reasoning can run to pages a turn. The record keeps all of it.
_LONGEST_TEXT = 2000


def town_view(content: Content, layout: Mapping[str, tuple[float, float]]) -> Entry:
    return {
        "rooms": {
            key: {"name": room.name, "at": layout[key], "exits": sorted(set(room.exits.values()))}
            for key, room in content.rooms.items()
        },
        "npcs": {key: {"name": person.name, "room": person.room} for key, person in content.people.items()},
    }


def episode_view(replayed: Replay) -> Entry:
    """State comes from the replay. Text comes from the record where it has any."""
    record = replayed.record
    return {
        "room": replayed.setup["room"],
        "npcs": replayed.setup["npcs"],
        "contact": replayed.setup.get("contact"),
        "opening": _shown(record.header.get("opening")),
        "retold": any("text" not in turn for turn in record.turns),
        "turns": [_turn_view(*pair) for pair in zip(record.turns, replayed.turns, strict=False)],
    }


def _turn_view(recorded: Entry, replayed: Entry) -> Entry:
    call: Entry = next((call for call in reversed(calls_of(recorded)) if call.get("role") == "player"), {})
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


def _shown(value: Any) -> str:
    text = str(value or "")
    cut = len(text) - _LONGEST_TEXT
    return printable(text[:_LONGEST_TEXT]) + (f" [{cut:,} more characters in the record]" if cut > 0 else "")
