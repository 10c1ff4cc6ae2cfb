"""Compares two agents on the cells that both played. Nothing here reads a third agent's episodes."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from middleham.records import Entry
from scoring.estimates import holm, paired_difference, rate_difference
from scoring.report.wording import Marks
from scoring.statistics import mean


class Cell(NamedTuple):
    """A deal or a task. Cells with the same `unit`, a seed or a tune, are not independent."""

    unit: Hashable
    name: str


class Play(NamedTuple):
    """An agent's scores in a cell. `table` names an episode that it shared with other players."""

    scores: Mapping[str, float]
    seat: str = ""
    table: str = ""


@dataclass(frozen=True, slots=True)
class Side:
    """One agent, ready to be compared. A report pairs only sides with the same `variant`.

    `if_lost` is `cells` with the episodes that were left out in play as losses, if there are any.
    """

    name: str
    cells: Mapping[Cell, Sequence[Play]]
    marks: Marks = Marks()  # noqa: RUF009 - a tuple
    variant: Hashable = None
    if_lost: Mapping[Cell, Sequence[Play]] | None = None
    is_right_or_wrong: bool = False


class Measure(NamedTuple):
    """A score that agents can be compared on. `key` is its name in a play's scores."""

    key: str
    title: str
    higher_is_better: bool = True
    # Whether a report leads with it. `compare` takes any.
    in_report: bool = True
    # The highest score less the lowest, which no difference can pass.
    widest: float = math.inf


def compare_sides(a: Side, b: Side, key: str, widest: float = math.inf) -> Entry | None:
    """`a` less `b`, with each cell weighing the same. None if they share no cell.

    It is `in_doubt`, and never settled, if episodes that were left out would change its sign or its verdict.
    """
    if (pair := _compared(a, b, key, widest)) is None:
        return None
    pair |= {"if_lost": None, "in_doubt": False}
    if a.if_lost or b.if_lost:
        a, b = (replace(side, cells=side.if_lost or side.cells) for side in (a, b))
        lost = _compared(a, b, key, widest)
        assert lost
        pair["if_lost"] = {field: lost[field] for field in ("difference", "interval", "p", "cells")}
        turns_round = pair["difference"] * lost["difference"] < 0
        if turns_round or (pair["more_units"] == 0) != (lost["more_units"] == 0):
            pair |= {"in_doubt": True, "more_units": None}
    return pair


def _compared(a: Side, b: Side, key: str, widest: float) -> Entry | None:
    units, other_seats = defaultdict(list), 0
    for cell in sorted(a.cells.keys() & b.cells.keys()):
        ours, theirs = (
            _by_seat(a.cells[cell], b.cells[cell], key),
            _by_seat(b.cells[cell], a.cells[cell], key),
        )
        if seats := ours.keys() & theirs.keys():
            units[cell.unit].append(mean([ours[seat] - theirs[seat] for seat in seats]))
        elif ours and a.cells[cell][0].table:
            units[cell.unit].append(mean(ours.values()) - mean(theirs.values()))
            other_seats += 1
    if not units:
        return None
    gaps = units.values()
    found = rate_difference(gaps) if a.is_right_or_wrong else paired_difference(gaps, widest)
    return {
        "a": a.name,
        "b": b.name,
        "difference": found.mean,
        "interval": found.interval,
        "p": found.p,
        "cells": sum(map(len, units.values())),
        "units": len(units),
        "more_units": found.more_units,
        "cells_from_other_seats": other_seats,
        "mostly_unusable": [side.name for side in (a, b) if side.marks.mostly_unusable],
        "left_out_in_play": {side.name: side.marks.left_out_in_play for side in (a, b)},
        "unverified": [side.name for side in (a, b) if side.marks.unverified],
    }


def all_pairs(sides: Sequence[Side], measures: Mapping[str, Measure]) -> list[Entry]:
    """Every two sides that share a cell, under each score. Only `p_adjusted` depends on the others."""
    pairs = []
    for score, measure in measures.items():
        compared = [
            {"score": score, **pair, "p_adjusted": None}
            for a, b in combinations(sides, 2)
            if a.variant == b.variant and (pair := compare_sides(a, b, measure.key, measure.widest))
        ]
        tested = [pair for pair in compared if pair["p"] is not None]
        for pair, adjusted in zip(tested, holm([pair["p"] for pair in tested]), strict=True):
            pair["p_adjusted"] = adjusted
        pairs += compared
    return pairs


def _by_seat(plays: Iterable[Play], rivals: Iterable[Play], key: str) -> dict[str, float]:
    """The mean from each seat. Of shared tables, only those where the rival sat too are read."""
    tables, values = {play.table for play in rivals}, defaultdict(list)
    for play in plays:
        if play.table in tables:
            values[play.seat].append(play.scores[key])
    return {seat: mean(found) for seat, found in values.items()}
