"""Results by the soloist and by the style, for a corpus that names them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from middleham.records import Entry
from scoring.estimates import mean_interval, rate_interval
from scoring.report.table import Table
from scoring.report.wording import BASELINE, NOTHING, figure, named, span
from scoring.statistics import mean

_PARTS = {"by_style": "Style", "by_player": "Player"}


class Origin(NamedTuple):
    """Where a task is from. Only a corpus that names styles is broken down."""

    tune: str
    player: str
    style: str


def over_tunes(scores: Mapping[str, float], origins: Mapping[str, Origin]) -> list[list[float]]:
    """The tasks' scores, in a list for each tune."""
    tunes = defaultdict(list)
    for task, score in sorted(scores.items()):
        tunes[origins[task].tune].append(score)
    return list(tunes.values())


def breakdown(
    scores: Mapping[str, float], origins: Mapping[str, Origin], *, are_rates: bool = False
) -> Entry:
    """`scores` are between 0 and 1, by task. They `are_rates` where an answer is right or wrong."""
    interval = rate_interval if are_rates else partial(mean_interval, lowest=0, highest=1)
    parts: dict[str, defaultdict[str, dict[str, float]]] = {key: defaultdict(dict) for key in _PARTS}
    for task, score in scores.items():
        if (origin := origins[task]).style:
            parts["by_style"][origin.style][task] = parts["by_player"][origin.player][task] = score
    return {
        key: {
            name: {
                "tasks": len(own),
                "score": mean(own.values()),
                "interval": interval(over_tunes(own, origins), len(own)),
            }
            for name, own in sorted(found.items())
        }
        for key, found in parts.items()
        if found
    }


def breakdown_tables(players: Sequence[Entry], score: str) -> dict[str, Table]:
    """A column for each of the agents and baselines that has been broken down."""
    tables = {}
    for key, noun in _PARTS.items():
        shown = [player for player in players if key in player]
        rows = []
        for name in sorted({name for player in shown for name in player[key]}):
            found = [player[key].get(name) for player in shown]
            rows.append([name, figure(max(one["tasks"] for one in found if one)), *map(_cell, found)])
        if rows:
            columns = [noun, "Tasks", *(named(one) + BASELINE * (one["kind"] == "baseline") for one in shown)]
            note = (
                "In brackets, the 95% interval over tunes, where there are two or more. They are not "
                "adjusted for the number of rows, so expect one in twenty to miss."
            )
            tables[key.replace("_", "-")] = Table(f"{score} by {noun.lower()}", columns, rows, [note])
    return tables


def _cell(found: Entry | None) -> str:
    if found is None:
        return NOTHING
    return figure(found["score"], ".2f") + f" ({span(found['interval'])})" * bool(found["interval"])
