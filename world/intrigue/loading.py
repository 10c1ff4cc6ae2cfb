"""Reads a scenario's files, and names the file, the key and the cause of each mistake in them."""

import difflib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from middleham.errors import BadInput, Mistakes
from middleham.files import read_toml
from middleham.text import folded_words, one_line, shorten
from world.intrigue.routes import steps_from
from world.intrigue.scenario import INQUIRY, Objective, Scenario
from world.town.memory_store import MemoryTown

MIDDLEHAM = Path(__file__).parent / "content"
MAIN_FILE = "scenario.toml"
_MAY_BE_FILES = ("rooms", "items", "topics", "people", "objectives")
_CAUSES = {
    "missing": "this key is missing",
    "extra_forbidden": "there is no such key: check its spelling",
    "dict_type": "it must be a table of keys and values",
    "model_type": "it must be a table of keys and values",
    "list_type": 'it must be a list, as in ["one", "two"]',
    "too_short": "it needs at least {min_length} entries, and has {actual_length}",
}

# A dotted key, and what is wrong with it.
Mistake = tuple[str, str]


def load_scenario(path: Path) -> Scenario:
    """From a file, or a folder that holds `scenario.toml`. Raises `BadInput` for its mistakes."""
    scenario, mistakes = checked_scenario(scenario_tables(path))
    if scenario is None:
        raise Mistakes([f"{file_of(path, key)}: {cause}" for key, cause in mistakes])
    return scenario


def scenario_tables(path: Path) -> dict[str, Any]:
    """All of a scenario's files as one, unchecked."""
    return _read_toml(_main_file(path)) | {
        name: _read_toml(file) for name, file in _other_files(path).items()
    }


def file_of(path: Path, key: str) -> str:
    """The file that holds a scenario's dotted key, and the key as it is written there."""
    table, _, inner = key.partition(".")
    file = _other_files(path).get(table)
    return f"{file}: {inner or table}" if file else f"{_main_file(path)}: {key}"


def _main_file(path: Path) -> Path:
    return path / MAIN_FILE if path.is_dir() else path


def _other_files(path: Path) -> dict[str, Path]:
    main = _main_file(path)
    tables = _read_toml(main)
    names = {key: tables[key] for key in _MAY_BE_FILES if isinstance(tables.get(key), str)}
    for key, name in names.items():
        if not os.path.isfile(main.parent / name):  # noqa: PTH113 - `is_file` raises for an overlong name
            raise BadInput(f"{main}: {key}: there is no file '{shorten(name, 80)}' beside this one")
    return {key: main.parent / name for key, name in names.items()}


def scenario_from_json(data: Any) -> Scenario:
    """The scenario that a record carries."""
    scenario, mistakes = checked_scenario(data)
    if scenario is None:
        raise BadInput(f"the scenario is damaged: {shorten(': '.join(mistakes[0]), 200)}")
    return scenario


@cache
def middleham_scenario() -> Scenario:
    return load_scenario(MIDDLEHAM)


def _read_toml(path: Path) -> dict[str, Any]:
    return read_toml(path, composed=True)


def checked_scenario(data: Any) -> tuple[Scenario | None, list[Mistake]]:
    """The scenario in these tables, or None and their mistakes."""
    try:
        scenario = Scenario.model_validate(data)
    except ValidationError as error:
        return None, [
            (
                ".".join(str(part) for part in found["loc"] if part != "[key]"),
                _CAUSES.get(found["type"], "").format_map(found.get("ctx", {}))
                or found["msg"].removeprefix("Value error, "),
            )
            for found in error.errors()
        ]
    mistakes = [*_unknown_keys(scenario), *_clashes(scenario)]
    for key, objective in scenario.objectives.items():
        mistakes += ((f"objectives.{key}{part}", cause) for part, cause in _unmet_needs(scenario, objective))
    mistakes = mistakes or list(_unreachable_rooms(scenario))
    return None if mistakes else scenario, mistakes


def _unknown_keys(scenario: Scenario) -> Iterator[Mistake]:
    rooms = scenario.rooms
    for key, room in rooms.items():
        for way, to in room.exits.items():
            yield from _must_exist(f"rooms.{key}.exits.{way}", "room", to, rooms)
    for key in scenario.whereabouts:
        yield from _must_exist(f"whereabouts.{key}", "room", key, rooms)
    for key in scenario.synonyms:
        yield from _must_exist(f"synonyms.{key}", "item", key, scenario.items)
    for key, item in scenario.items.items():
        yield from _must_exist(f"items.{key}.room", "room", item.room or None, rooms)
    open_topics = [key for key, topic in scenario.topics.items() if not topic.secret]
    for key, person in scenario.people.items():
        yield from _must_exist(f"people.{key}.room", "room", person.room, rooms)
        yield from _must_exist(f"people.{key}.keepsake", "item", person.keepsake, scenario.items)
        for topic in person.topics:
            yield from _must_exist(f"people.{key}.topics.{topic}", "open topic", topic, open_topics)
    for key, objective in scenario.objectives.items():
        yield from _must_exist(f"objectives.{key}.patron", "person", objective.patron, scenario.people)


def _must_exist(key: str, kind: str, name: str | None, known: Iterable[str]) -> Iterator[Mistake]:
    if name is not None and name not in known:
        near = difflib.get_close_matches(name, list(known), 1)
        yield key, f"there is no {kind} '{name}'" + (f": did you mean '{near[0]}'?" if near else "")


def _clashes(scenario: Scenario) -> Iterator[Mistake]:
    shared = [INQUIRY, *scenario.people, *scenario.items, *scenario.topics]
    tables = {"people": [*scenario.people], "items": [*scenario.items], "topics": [*scenario.topics]}
    keys = [(name, key) for name, table in tables.items() for key in table if shared.count(key) > 1]
    for name, objective in scenario.objectives.items():
        keys += [(f"objectives.{name}.misdeeds", key) for key in objective.misdeeds if key in shared]
        if len(name.split()) != 1 or "=" in name or name != one_line(name).lower():
            yield f"objectives.{name}", "players type this key, so it must be one word in lower case"
    for table, key in keys:
        yield (
            f"{table}.{key}",
            f"people, items, topics and misdeeds each need their own key, and not '{INQUIRY}'",
        )
    yield from _alike("rooms", "name", {key: room.name for key, room in scenario.rooms.items()})
    yield from _alike("items", "name", {key: item.name for key, item in scenario.items.items()})
    yield from _alike("topics", "name", {key: topic.name for key, topic in scenario.topics.items()})
    yield from _alike("people", "called", {key: person.called for key, person in scenario.people.items()})
    yield from _alike(
        "people", "keepsake", {key: p.keepsake for key, p in scenario.people.items() if p.keepsake}
    )


def _alike(table: str, field: str, names: dict[str, str]) -> Iterator[Mistake]:
    first: dict[tuple[str, ...], str] = {}
    for key, name in names.items():
        words = tuple(folded_words(name))
        if not words:
            yield f"{table}.{key}.{field}", "it needs a word that a player can type"
        elif first.setdefault(words, key) != key:
            yield f"{table}.{key}.{field}", f"'{first[words]}' has the same one"


def _unmet_needs(scenario: Scenario, objective: Objective) -> Iterator[Mistake]:
    people, kind = len(scenario.people), objective.kind
    if objective.patron is None and kind != "promises":
        yield ".patron", f"the kind '{kind}' needs the key of the person who decides it"
    if objective.inquiry is None and kind in ("mystery", "amends"):
        yield ".inquiry", f"the kind '{kind}' needs the subject that the player asks around about"
    if kind == "amends" and len(objective.misdeeds) < 2:
        yield ".misdeeds", "the kind 'amends' needs at least 2 misdeeds"
    if kind == "mystery" and people < 4:
        yield "", "a mystery needs at least 4 people: a patron and 3 suspects"
    needed = 3 * people - 2 if kind == "mystery" else 2 * people
    if len(scenario.loose_items) < needed:
        yield (
            "",
            f"it needs {needed} items that are nobody's keepsake, and there are {len(scenario.loose_items)}",
        )


def _unreachable_rooms(scenario: Scenario) -> Iterator[Mistake]:
    town, start = MemoryTown(scenario), scenario.start
    reached = steps_from(town, start)
    for room in scenario.rooms:
        if room not in reached:
            yield f"rooms.{room}", f"no exits lead here from the first room, '{start}'"
        elif start not in steps_from(town, room):
            yield f"rooms.{room}.exits", f"no exits lead from here back to the first room, '{start}'"
