"""Where things go in the page's charts. The templates draw them."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rich.cells import cell_len

from middleham.records import Entry
from scoring.report.wording import named

_MOST_TICKS = 6
# The scatter plot's area, and the room that a point's label takes, in the units of its viewBox.
_PLOT_WIDTH, _PLOT_HEIGHT = 390, 240
_LETTER_WIDTH, _LINE_HEIGHT, _DOT = 6.2, 12, 4.5
_ROOMY_LETTER = 7
_LONGEST_LABEL = 22


@dataclass(frozen=True, slots=True)
class Axis:
    ticks: list[float]

    def at(self, value: float) -> float:
        """How far along the axis the value lies, from 0 to 1."""
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])


@dataclass(frozen=True, slots=True)
class Slope:
    """`start` and `end` are rows, which differ from the ranks where agents tie."""

    agent: Entry
    label: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Point:
    """`label_x` is the end of the label that is nearer to the point."""

    agent: Entry
    label: str
    x: float
    y: float
    label_x: float
    label_y: float


@dataclass(frozen=True, slots=True)
class Scatter:
    """Ticks are a place and a value. Costs are on a log scale, with a column of its own for what is free."""

    points: list[Point]
    cost_ticks: list[tuple[float, float]]
    score_ticks: list[tuple[float, float]]
    width: int = _PLOT_WIDTH
    height: int = _PLOT_HEIGHT


@dataclass(frozen=True, slots=True)
class _Box:
    """The room that a dot or a label takes: one line high."""

    left: float
    right: float
    middle: float

    def overlaps(self, other: "_Box") -> bool:
        level = abs(self.middle - other.middle) < _LINE_HEIGHT - 1
        return level and self.left < other.right and other.left < self.right


def text_width(texts: Iterable[str]) -> int:
    """Room enough for the widest, in a chart's units. Capitals are wide, and some scripts wider."""
    widths = (cell_len(text) + sum(char.isupper() or char in "mw@%" for char in text) / 2 for text in texts)
    return math.ceil(max(widths, default=0) * _ROOMY_LETTER)


def interval_axis(agents: Sequence[Entry], scores: Sequence[str]) -> Axis | None:
    """One axis for all the scores, so that their charts can be read against each other."""
    values = [
        value
        for agent in agents
        for score in scores
        for value in (agent[score], *(agent[f"{score}_t_interval"] or ()))
        if value is not None
    ]
    return _round_axis(values) if values else None


def slopes(agents: Sequence[Entry], before: str, after: str) -> list[Slope]:
    ranked = [agent for agent in agents if agent["rank_shift"] is not None]
    starts, ends = (sorted(ranked, key=lambda agent: agent[f"{score}_rank"]) for score in (before, after))
    labels = _labels(ranked)
    return [Slope(agent, labels[agent["name"]], row, ends.index(agent)) for row, agent in enumerate(starts)]


def cost_scatter(agents: Sequence[Entry], score: str) -> Scatter | None:
    """None unless some agent is known to have cost something."""
    priced = [agent for agent in agents if agent["cost_per_episode"] is not None]
    powers = [math.log10(agent["cost_per_episode"]) for agent in priced if agent["cost_per_episode"]]
    if not powers:
        return None
    decades = list(range(math.floor(min(powers)), math.floor(max(powers)) + 2))
    free = [decades[0] - 1] if len(powers) < len(priced) else []
    across, up = Axis([*free, *decades]), _round_axis([agent[score] for agent in priced])
    labels = _labels(priced)
    dots = [
        (
            across.at(math.log10(cost)) * _PLOT_WIDTH if (cost := agent["cost_per_episode"]) else 0,
            (1 - up.at(agent[score])) * _PLOT_HEIGHT,
        )
        for agent in priced
    ]
    taken = [_Box(x - _DOT, x + _DOT, y) for x, y in dots]
    points = []
    for agent, (x, y) in zip(priced, dots, strict=True):
        label = labels[agent["name"]]
        box = _label_box(len(label) * _LETTER_WIDTH, x, y, taken)
        taken.append(box)
        points.append(Point(agent, label, x, y, box.left if box.left > x else box.right, box.middle))
    return Scatter(
        points,
        [(across.at(power) * _PLOT_WIDTH, 0 if power in free else 10.0**power) for power in across.ticks],
        [((1 - up.at(tick)) * _PLOT_HEIGHT, tick) for tick in up.ticks],
    )


def _label_box(width: float, x: float, y: float, taken: Sequence[_Box]) -> _Box:
    """The nearest place beside a point that covers the fewest dots and labels."""
    places = [
        _Box(left, left + width, y + lines * _LINE_HEIGHT)
        for lines in (0, -1, 1, -2, 2, -3, 3)
        for left in (x + 2 * _DOT, x - 2 * _DOT - width)
        if 0 <= left <= _PLOT_WIDTH - width and 0 <= y + lines * _LINE_HEIGHT <= _PLOT_HEIGHT
    ]
    return min(places, key=lambda place: sum(map(place.overlaps, taken)))


def _labels(agents: Sequence[Entry]) -> dict[str, str]:
    """Names short enough for a chart: without the provider where that tells nothing, and cut at the start."""
    tails = {agent["name"]: agent["name"].rpartition("/")[2] for agent in agents}
    marks = {agent["name"]: " (!)" * (named(agent) != agent["name"]) for agent in agents}
    uses = Counter(tails.values())
    labels = {name: tail if tail and uses[tail] == 1 else name for name, tail in tails.items()}
    return {
        name: (label if len(label) <= _LONGEST_LABEL else "…" + label[1 - _LONGEST_LABEL :]) + marks[name]
        for name, label in labels.items()
    }


def _round_axis(values: Sequence[float]) -> Axis:
    low, high = min(values), max(values)
    least_step = max(high - low, 0.1) / (_MOST_TICKS - 1)
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least_step)
    first = math.floor(low / step)
    return Axis(
        [round(index * step, 6) for index in range(first, max(math.ceil(high / step), first + 1) + 1)]
    )
