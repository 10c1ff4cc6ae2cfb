"""A replay, told for people and summed up for programs."""

from collections.abc import Iterator
from dataclasses import asdict

from middleham.actions import Action
from middleham.records import SOLO, Entry
from middleham.text import one_line, printable
from scoring.differences import OPENING
from scoring.replay import Replay

_TURNS_LISTED = 5


def summary(replay: Replay) -> Entry:
    seats = {
        seat: {key: own.result[key] for key in ("success", "turns", "npcs", "scores") if key in own.result}
        | {"outcome": own.record.end["outcome"]}
        for seat, own in replay.by_seat().items()
    }
    return {
        **(
            {"seats": seats, "outcome": replay.record.end["outcome"]}
            if replay.record.has_seats
            else seats[SOLO]
        ),
        "matches": replay.difference is None,
        "difference": asdict(replay.difference) if replay.difference else None,
        "unchecked": [{"what": what, "turns": turns} for what, turns in replay.unchecked.items()],
    }


def transcript(replay: Replay) -> str:
    """At a table, each seat's part in turn."""
    lines: list[str] = []
    for own in replay.by_seat().values():
        lines += [""] * bool(lines) + [_heading(own)]
        for recorded, turn in zip(own.record.turns, own.turns, strict=False):
            lines += ["", *_turn_lines(own, recorded, turn)]
        lines += ["", *_ending(own)]
    lines += (f"Not checked: {what} ({_some_turns(turns)})." for what, turns in replay.unchecked.items())
    verdict = f"MISMATCH: {replay.difference}" if replay.difference else "The replay matches the recording."
    return printable("\n".join([*lines, verdict]))


def typed_line(recorded: Entry, replayed: Entry) -> str:
    """What was typed in a turn, or why nothing was."""
    if recorded.get("line"):
        return str(recorded["line"])
    if replayed["action"] is None:
        return "[out of time]" if "round" in replayed else "[another seat's move]"
    return Action.from_json(replayed["action"]).line() if "round" not in replayed else ""


def _some_turns(turns: list[int]) -> str:
    if len(turns) > _TURNS_LISTED:
        return f"{len(turns)} turns"
    return ", ".join("the opening" if turn == OPENING else f"turn {turn}" for turn in turns)


def _heading(replay: Replay) -> str:
    header = replay.record.header
    player = header.get("player")
    facts = [
        f"{key} {replay.setup[key]}"
        for key in ("rules", "seed", "contact")
        if replay.setup.get(key) is not None
    ]
    facts += [f"seat {header['seat']}"] if "seat" in header else []
    facts += [f"judge {header['judge']}"] if header.get("judge") else []
    facts += ["practice"] if header.get("practice") else []
    name = player.get("name") if isinstance(player, dict) else "Somebody"
    return one_line(f"{name} plays {replay.setup['objective']} ({', '.join(facts)})")


def _turn_lines(replay: Replay, recorded: Entry, turn: Entry) -> Iterator[str]:
    marks = [] if turn["valid"] else ["invalid"]
    if "parse_failure" in recorded:
        marks.append(f"the model's reply was unusable: {recorded['parse_failure']}")
    if turn["turn"] in replay.record.header.get("api_error_turns", ()):
        marks.append("API error: not scored")
    line = typed_line(recorded, turn)
    yield one_line(f"{turn['turn']:>2}> {line}" + "".join(f"  [{mark}]" for mark in marks))
    yield from (f"    {text}" for text in turn["text"].split("\n"))
    if (signal := turn["signal"]) and "act" in signal:
        yield f"    [{', about '.join(filter(None, (signal['act'], signal['about'])))}]"
    elif signal:
        yield f"    [{signal['intent']}, sentiment {signal['sentiment']:+d}{', probe' * signal['probe']}]"
    for event in turn["events"]:
        if event.get("event") == "StandingChanged":
            changes = (f"{key} {level} -> {event['after'][key]}" for key, level in event["before"].items())
            yield f"    [{event['npc']}: {', '.join(changes)}]"
    if replay.difference and replay.difference.turn == turn["turn"]:
        yield f"    ** {replay.difference}"


def _ending(replay: Replay) -> Iterator[str]:
    result, end = replay.result, replay.record.end
    if result["scores"] is None:
        how = "was left" if end["outcome"] == "left" else f"ended in an error ({end.get('error')})"
        yield one_line(f"The episode {how} after {result['turns']} turns, so it has no scores.")
    else:
        yield f"Objective {'achieved in' if result['success'] else 'failed after'} {result['turns']} turns."
        yield from (f"  {name.replace('_', ' '):<26}{value:.2f}" for name, value in result["scores"].items())
    for npc, state in result.get("npcs", {}).items():
        yield f"  {npc:<10}trust {state['trust']:>3}, suspicion {state['suspicion']:>3}"
