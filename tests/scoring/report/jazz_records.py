"""Jazz records for the report's tests, played through the rules with no server."""

import uuid
from functools import cache

import jazz
from tests.support.solo import Solo
from world.jazz.rule_set import task_deal

house = cache(jazz.house_book)


def perfect(task):
    return task.target_sets


def scales(task):
    return [segment.chord.scale for segment in task.targets]


def silent(task):
    return [()] * jazz.TARGETS


def sat_in(name, task, style=scales, *, corpus=None, kind="agent", turn=None, **header):
    """A record of the answer that `style` gives. `turn` holds what a client would add to the turn."""
    episode = Solo(**task_deal(corpus or house(), task))
    line = "play " + " | ".join(" ".join(map(str, chord)) or "rest" for chord in style(task))
    episode.type(line).update(turn or {})
    about = {"id": uuid.uuid4().hex, "player": {"name": name, "kind": kind}, "judge": None, "practice": False}
    return episode.record(**about | header)


def whole_book(name, style=scales, shift=0, **options):
    return [sat_in(name, task.transposed(shift), style, **options) for task in house().tasks]
