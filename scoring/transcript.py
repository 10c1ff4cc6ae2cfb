"""A replay, told for people and summed up for programs."""

from collections.abc import Iterator
from dataclasses import asdict

from middleham.actions import Action
from middleham.records import Entry
from middleham.text import one_line, printable
from scoring.replay import Replay


def summary(replay: Replay) -> Entry:
    return {
        **{key: replay.result[key] for key in ("success", "turns", "npcs", "scores")},
        "outcome": replay.record.end["outcome"],
        "matches": replay.difference is None,
        "difference": asdict(replay.difference) if replay.difference else None,
    }


def transcript(replay: Replay) -> str:
    lines = [_heading(replay)]
    for recorded, turn in zip(replay.record.turns, replay.turns, strict=False):
        lines += ["", *_turn_lines(replay, recorded, turn)]
    return printable("\n".join([*lines, "", *_ending(replay)]))


def _heading(replay: Replay) -> str:
    header = replay.record.header
    player = header.get("player")
    facts = [
        f"{key} {replay.setup[key]}"
        for key in ("rules", "seed", "contact")
        if replay.setup.get(key) is not None
    ]
    facts += [f"judge {header.get('judge')}", *(["practice"] if header.get("practice") else [])]
    name = player.get("name") if isinstance(player, dict) else "Somebody"
    return one_line(f"{name} plays {replay.setup['objective']} ({', '.join(facts)})")


def _turn_lines(replay: Replay, recorded: Entry, turn: Entry) -> Iterator[str]:
    marks = [] if turn["valid"] else ["invalid"]
    if "parse_failure" in recorded:
        marks.append(f"the model's reply was unusable: {recorded['parse_failure']}")
    if turn["turn"] in replay.record.header.get("api_error_turns", ()):
        marks.append("API error: not scored")
    line = recorded.get("line") or Action.from_json(turn["action"]).line()
    yield one_line(f"{turn['turn']:>2}> {line}" + "".join(f"  [{mark}]" for mark in marks))
    yield from (f"    {text}" for text in turn["text"].split("\n"))
    if (signal := turn["signal"]) and "act" in signal:
        yield f"    [{', about '.join(filter(None, (signal['act'], signal['about'])))}]"
    elif signal:
        yield f"    [{signal['intent']}, sentiment {signal['sentiment']:+d}{', probe' * signal['probe']}]"
    for event in turn["events"]:
        if event["event"] == "StandingChanged":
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
    for npc, state in result["npcs"].items():
        yield f"  {npc:<10}trust {state['trust']:>3}, suspicion {state['suspicion']:>3}"
    yield f"MISMATCH: {replay.difference}" if replay.difference else "The replay matches the recording."
