"""What a typed name stands for: any of a thing's words will do, if they fit nothing else."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from middleham.text import folded_words
from world.intrigue.scenario import Scenario

_FILLER = frozenset({"the", "a", "an", "my", "to", "at", "in", "on", "by", "up", "with", "back", "s"})


def people_named(scenario: Scenario, name: str, among: Iterable[str]) -> list[str]:
    people = {key: scenario.people[key] for key in among}
    return _fitting(name, {key: (key, p.called, p.name, *p.aliases) for key, p in people.items()})


def items_named(scenario: Scenario, name: str, among: Iterable[str]) -> list[str]:
    return _fitting(
        name, {key: (key, scenario.items[key].name, *scenario.synonyms.get(key, ())) for key in among}
    )


def rooms_named(scenario: Scenario, name: str) -> list[str]:
    return _fitting(name, {key: (key, room.name, scenario.at(key)) for key, room in scenario.rooms.items()})


def _fitting(name: str, names: Mapping[str, tuple[str, ...]]) -> list[str]:
    """Those that have exactly this name, or else those that have all of its words."""
    typed = _words(name)
    if not typed:
        return []
    exact = [key for key, own in names.items() if typed in map(_words, own)]
    return exact or [key for key, own in names.items() if typed <= _words(" ".join(own))]


@lru_cache(maxsize=2048)
def _words(name: str) -> frozenset[str]:
    words = frozenset(folded_words(name))
    return words - _FILLER or words
