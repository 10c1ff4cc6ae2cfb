"""Jazz records for the report's tests, played through the rules with no server."""

import uuid
from functools import cache

import jazz
from middleham.records import FORMAT, VERSION, Record
from scoring.episode import open_episode
from scoring.jazz_episode import jazz_setup

house = cache(jazz.house_book)


def perfect(task):
    return task.target_sets


def scales(task):
    return [segment.chord.scale for segment in task.targets]


def silent(task):
    return [()] * jazz.TARGETS


def sat_in(name, task, style=scales, *, corpus=None, kind="agent", turn=None, **header):
    """A record of the answer that `style` gives. `turn` holds what a client would add to the turn."""
    episode = open_episode(jazz_setup(corpus or house(), task))
    line = "play " + " | ".join(" ".join(map(str, chord)) or "rest" for chord in style(task))
    played = episode.play(episode.read(line), None) | {"line": line} | (turn or {})
    result = episode.result()
    outcome = "left" if not episode.over else "won" if result["success"] else "lost"
    return Record(
        {"type": "episode", "format": FORMAT, "version": VERSION, "id": uuid.uuid4().hex}
        | episode.setup()
        | {"player": {"name": name, "kind": kind}, "judge": None, "practice": False}
        | header,
        [played],
        {"type": "end", "outcome": outcome} | result | ({} if episode.over else {"scores": None}),
    )


def whole_book(name, style=scales, shift=0, **options):
    return [sat_in(name, task.transposed(shift), style, **options) for task in house().tasks]
