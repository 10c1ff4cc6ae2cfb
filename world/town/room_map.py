"""A map of the rooms that a player has been in: as a drawing, in words, or as data."""

from collections.abc import Container, Mapping
from itertools import count, product
from math import dist
from typing import Any

from world.town.store import Scene

Cell = tuple[int, int]

_STEPS = {
    "north": (0, -1),
    "south": (0, 1),
    "east": (1, 0),
    "west": (-1, 0),
    "northeast": (1, -1),
    "northwest": (-1, -1),
    "southeast": (1, 1),
    "southwest": (-1, 1),
}
# Stairs and doors have no bearing, so their rooms go wherever there is space below.
_ANY_OTHER_WAY = (0, 1)
_ACROSS, _DOWN = 7, 2


class RoomMap:
    """The whole town is laid out and then the unseen rooms are left off, so that no room ever moves."""

    def __init__(
        self,
        scenes: Mapping[str, Scene],
        seen: Container[str | None],
        here: str | None,
        *,
        winding: bool = False,
    ) -> None:
        """With `winding`, dots join the parts of the drawing that no straight street does."""
        self._scenes, self._here, self._winding = scenes, here, winding
        cells = {room: cell for room, cell in _lay_out(scenes).items() if room in seen}
        left, top = (min((cell[axis] for cell in cells.values()), default=0) for axis in (0, 1))
        in_reading_order = sorted(cells, key=lambda room: cells[room][::-1])
        self._cells = {room: (cells[room][0] - left, cells[room][1] - top) for room in in_reading_order}

    def to_json(self) -> list[dict[str, Any]]:
        places = {room: place for place, room in enumerate(self._cells)}
        return [
            {
                "name": self._scenes[room].name,
                "at": cell,
                "here": room == self._here,
                "exits": {way: places.get(to) for way, to in self._scenes[room].exits.items()},
            }
            for room, cell in self._cells.items()
        ]

    def in_words(self) -> str:
        lines = []
        for room in sorted(self._cells, key=lambda room: room != self._here):
            ways = [
                f"{way} to {self._scenes[to].name}" if to in self._cells else f"{way} unexplored"
                for way, to in self._scenes[room].exits.items()
            ]
            where = ", where you are" if room == self._here else ""
            lines.append(f"{self._scenes[room].name}{where}: {'; '.join(ways) or 'no exits'}.")
        return "\n".join(lines)

    def drawn(self) -> str:
        """Streets that run straight are drawn. The others are written beside their room's name."""
        numbers = {room: number for number, room in enumerate(self._cells, 1)}
        canvas: dict[Cell, str] = {}
        legend = []
        for room, (x, y) in self._cells.items():
            box = "[@@]" if room == self._here else f"[{numbers[room]:2}]"
            canvas |= {(x * _ACROSS + offset, y * _DOWN): mark for offset, mark in enumerate(box)}
            others = []
            for way, to in self._scenes[room].exits.items():
                if street := self._street(room, way, to):
                    canvas |= street
                else:
                    others.append(f"{way} {f'to {numbers[to]}' if to in numbers else '?'}")
            notes = ["you are here"] * (room == self._here) + others
            aside = f" ({', '.join(notes)})" if notes else ""
            legend.append(f"{numbers[room]:2} {self._scenes[room].name}{aside}")
        if self._winding and self._join_parts(canvas):
            legend.append("Dots are a winding way.")
        width, height = (max((cell[axis] for cell in canvas), default=0) + 1 for axis in (0, 1))
        rows = ("".join(canvas.get((x, y), " ") for x in range(width)).rstrip() for y in range(height))
        return "\n".join([*rows, "", *legend])

    def _join_parts(self, canvas: dict[Cell, str]) -> bool:
        """Gives whether it drew anything."""
        cells, before = self._cells, len(canvas)
        ways = [
            (room, way, to) for room in cells for way, to in self._scenes[room].exits.items() if to in cells
        ]
        part = {room: room for room in cells}
        for room, way, to in sorted(
            ways, key=lambda one: (not self._street(*one), dist(cells[one[0]], cells[one[2]]))
        ):
            if part[room] != part[to]:
                if not self._street(room, way, to):
                    canvas |= dict.fromkeys(_way_round(cells[room], cells[to], canvas), ".")
                part = {other: part[room] if own == part[to] else own for other, own in part.items()}
        return len(canvas) > before

    def _street(self, room: str, way: str, to: str) -> dict[Cell, str]:
        (x, y), (across, down) = self._cells[room], _STEPS.get(way, (1, 1))
        if (across and down) or self._cells.get(to) != (x + across, y + down):
            return {}
        if down:
            return {(x * _ACROSS + 2, y * _DOWN + down): "|"}
        return {(min(x, x + across) * _ACROSS + offset, y * _DOWN): "-" for offset in range(4, _ACROSS)}


def _way_round(start: Cell, end: Cell, canvas: Mapping[Cell, str]) -> list[Cell]:
    """The shortest run of blank places from one room's box to another's, or none."""
    first, last = ([(x * _ACROSS + offset, y * _DOWN) for offset in range(4)] for x, y in (start, end))
    right, bottom = (max(place[axis] for place in canvas) + 2 for axis in (0, 1))
    paths: dict[Cell, list[Cell]] = {place: [] for place in first}
    # A dot beside a third room's box would read as a way into it.
    shut = {(x + step, y) for x, y in canvas.keys() - {*first, *last} for step in (-1, 0, 1)}
    queue = list(first)
    for x, y in queue:
        for place in ((x, y - 1), (x, y + 1), (x - 1, y), (x + 1, y)):
            if place in last:
                return paths[x, y]
            if (
                place not in paths
                and place not in shut
                and 0 <= place[0] <= right
                and 0 <= place[1] <= bottom
            ):
                paths[place] = [*paths[x, y], place]
                queue.append(place)
    return []


def _lay_out(scenes: Mapping[str, Scene]) -> dict[str, Cell]:
    """Each room goes one step from the first that leads to it, or as near to that as is free."""
    cells: dict[str, Cell] = {}
    taken: set[Cell] = set()
    for first in scenes:
        queue = [(first, (0, 0))]
        for room, wanted in queue:
            if room not in cells:
                x, y = cells[room] = _nearest_free(wanted, taken)
                taken.add((x, y))
                for way, to in scenes[room].exits.items():
                    across, down = _STEPS.get(way, _ANY_OTHER_WAY)
                    queue.append((to, (x + across, y + down)))
    return cells


def _nearest_free(wanted: Cell, taken: set[Cell]) -> Cell:
    rings = (sorted(product(range(reach, -reach - 1, -1), repeat=2), key=_length) for reach in count())
    cells = ((wanted[0] + across, wanted[1] + down) for ring in rings for across, down in ring)
    return next(cell for cell in cells if cell not in taken)


def _length(step: tuple[int, ...]) -> int:
    return sum(map(abs, step))
