"""Shortest ways through the town, by the map that its store has."""

from world.town.store import Store


def steps_from(town: Store, origin: str) -> dict[str, tuple[str, ...]]:
    """The directions that lead to each room that can be reached, nearest first."""
    ways: dict[str, tuple[str, ...]] = {origin: ()}
    frontier = [origin]
    for room in frontier:
        for direction, beyond in town.scene(room).exits.items():
            if beyond not in ways:
                ways[beyond] = (*ways[room], direction)
                frontier.append(beyond)
    return ways
