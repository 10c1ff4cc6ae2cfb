"""The data that `static/viewer.js` draws: a town, and an episode played in it."""

from collections.abc import Mapping
from typing import Any

from middleham.records import FINISHED, SOLO, Entry, is_forfeit
from middleham.speech import taken_as
from middleham.text import printable
from scoring.replay import Replay
from scoring.report.summary import calls_of, cost_of
from scoring.report.wording import count, dollars
from scoring.transcript import typed_line
from world.profile import Explanation, Profile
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


def usual_town(profile: Profile) -> Entry | None:
    """The town of every episode that doesn't bring its own. A game that has no town gets no map."""
    return _town_view(*profile.town({})) if profile.town else None


def _town_view(content: Setting, places: Mapping[str, tuple[float, float]] | None) -> Entry:
    layout = places or _laid_out(content)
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


def episode_view(replayed: Replay, profile: Profile) -> Entry:
    """One seat's part. State comes from the replay, and text from the record where it has any."""
    record, town = replayed.record, profile.town and profile.town(replayed.setup)
    return {
        **_knowledge_view(replayed, profile),
        **_falsehoods_view(replayed, profile),
        **({"town": _town_view(*town)} if town and not town.places else {}),
        **({key: replayed.setup.get(key) for key in ("room", "npcs", "contact")} if town else {}),
        "outcome": _outcome_view(replayed, profile),
        "opening": _shown(record.header.get("opening"), _LONGEST_OPENING),
        "retold": any("text" not in turn for turn in record.turns),
        "turns": [_turn_view(*pair) for pair in zip(record.turns, replayed.turns, strict=False)],
    }


def _knowledge_view(replayed: Replay, profile: Profile) -> Entry:
    """For each turn, what each seat knew before it. The seat whose part this is comes first."""
    if not profile.knowledge:
        return {}
    own = replayed.record.header.get("seat")
    return {
        "knowledge": [
            [
                (seat, _shown(known[seat], _LONGEST_OPENING))
                for seat in sorted(known, key=lambda seat: seat != own)
            ]
            for known in profile.knowledge(replayed.game)
        ]
    }


def _falsehoods_view(replayed: Replay, profile: Profile) -> Entry:
    if not (profile.falsehoods and replayed.over):
        return {}
    found = profile.falsehoods(replayed.turns)
    return {
        "falsehoods": [{"turn": turn, "text": _shown(text), "why": _shown(why)} for turn, text, why in found]
    }


def _outcome_view(replayed: Replay, profile: Profile) -> Entry:
    """Why the episode went as it did. One that was not played out has steps, but no ending or terms."""
    record, game = replayed.record, replayed.game
    seat, end = record.header.get("seat", SOLO), record.end
    finished = end["outcome"] in FINISHED and replayed.over
    if profile.explain:
        why = profile.explain(game, seat)
    else:
        why = Explanation(game.closing(seat) if finished else "")
    scores = replayed.result["scores"] if finished else {}
    if finished:
        verdict, ending = "Won" if replayed.result["success"] else "Lost", why.ending
    elif is_forfeit(end):
        cause = f"The player failed: {end.get('error')}" if end["outcome"] == "error" else "The player left."
        verdict, ending = "Forfeited", f"{cause}\nThat counts as a loss at the lowest score."
        scores = {score.key: score.lowest for score in profile.scores.values()}
    else:
        verdict, ending = "Broken off", end.get("error") or "The record stops before the episode's end."
    terms = [(key.replace("_", " ").capitalize(), key, why.terms.get(key, "")) for key in profile.parts]
    terms += [
        (score.title, score.key, score.meaning if finished else "") for score in profile.scores.values()
    ]
    calls = calls_of(*record.turns, end)
    facts = [
        f"{verdict} after {count(len(replayed.turns), 'turn')}.",
        why.par and f"Par is {why.par}.",
        calls and f"Cost: {dollars(cost_of(calls))}, for {count(len(calls), 'model call')}.",
    ]
    return {
        "headline": " ".join(fact for fact in facts if fact),
        "ending": _shown(ending),
        "steps": [(_shown(step.text), step.done) for step in why.steps],
        "terms": [(label, f"{scores[key]:.2f}", reason) for label, key, reason in terms if key in scores],
    }


def _turn_view(recorded: Entry, replayed: Entry) -> Entry:
    extras = {
        "signal": replayed["signal"],
        "standing": replayed.get("standing"),
        "taken_as": _shown(taken_as(recorded)),
        "parse_failure": _shown(recorded.get("parse_failure")),
    }
    if recorded.get("calls"):
        call = _last_call(recorded, "player")
        extras |= {
            "reply": _shown(call.get("reply")),
            "reasoning": _shown(call.get("reasoning")),
            "judge_reply": _shown(_last_call(recorded, "judge").get("reply")),
            "cost": dollars(cost_of(calls_of(recorded))),
        }
    return {
        "line": _shown(typed_line(recorded, replayed)),
        "text": _shown(recorded.get("text") or replayed["text"]),
        "valid": replayed["valid"],
        "room": replayed.get("room"),
    } | {name: value for name, value in extras.items() if value}


def reply_view(recorded: Entry) -> Entry:
    """What was typed in a turn, and what the model said that led to it."""
    call = _last_call(recorded, "player")
    texts = {"line": recorded.get("line"), "reply": call.get("reply"), "reasoning": call.get("reasoning")}
    return {name: _shown(text) for name, text in texts.items() if text}


def _last_call(recorded: Entry, role: str) -> Entry:
    return next((call for call in reversed(calls_of(recorded)) if call.get("role") == role), {})


def _shown(value: Any, longest: int = _LONGEST_TEXT) -> str:
    if not value:
        return ""
    text = str(value)
    cut = len(text) - longest
    return printable(text[:longest]) + (f" [{cut:,} more characters in the record]" if cut > 0 else "")
