"""Keeps the readings that make a line's point."""

from agents.speech_judge.parts import Line
from middleham.speech import Reading

MOST_READINGS = 4
# In the order that they are kept, when a line has too many.
SMALL_TALK = ("confide", "sympathise", "praise", "introduce", "farewell", "thank", "joke", "greet", "remark")


def essentials(line: Line, found: list[Reading]) -> list[Reading]:
    """One reading of each act, with no vague question beside a clear one, and no small talk in the way."""
    best: dict[object, Reading] = {}
    for reading in found:
        act = reading.likely[0]
        key = act if act.kind in ("ask", "locate") else act.kind
        if key not in best or _rank(reading) > _rank(best[key]):
            best[key] = reading
    kept = list(best.values())
    questions = [one for one in kept if one.likely[0].kind in ("ask", "locate")]
    vague = [one for one in questions if _is_vague(line, one)]
    if any(one.likely[0].kind == "offer" for one in kept):
        idle = [
            one
            for one in vague
            if one.likely[0].about is None or one.certainty == "unsure" or len(vague) < len(questions)
        ]
    elif any(one.likely[0].kind == "choose" for one in kept):
        idle = vague
    else:
        idle = (
            vague
            if len(vague) < len(questions)
            else sorted(vague, key=lambda one: not one.likely[0].about)[1:]
        )
    kept = [one for one in kept if one not in idle]
    chat = sorted(
        (one for one in kept if one.likely[0].kind in SMALL_TALK),
        key=lambda one: SMALL_TALK.index(one.likely[0].kind),
    )
    points = [one for one in kept if one not in chat][1 - MOST_READINGS :]
    if points or chat[1:]:
        chat = [one for one in chat if one.likely[0].kind != "remark"]
    chosen = points + chat[: min(2, MOST_READINGS - len(points))]
    return [one for one in kept if one in chosen]


def _rank(reading: Reading) -> tuple[bool, bool]:
    return reading.certainty == "plain", reading.likely[0].about is not None


def _is_vague(line: Line, reading: Reading) -> bool:
    about = reading.likely[0].about
    return about is None or reading.certainty == "unsure" or about == line.index.more
