"""Reads the open town's lore, and names the file, the key and the cause of each mistake in it."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, get_args, get_type_hints

from middleham.errors import Mistakes
from middleham.text import folded_words
from world.intrigue.loading import Mistake
from world.intrigue.scenario import Scenario
from world.open_town.content_files import MISSING, read_content
from world.open_town.loading import CONTENT, open_town
from world.open_town.lore import ANYONE, Choice, Details, Inquiry, Job, Lore, Message, Quarrel, Reply, Secret

# The rules give part or all of the answer to these.
RULED_QUESTIONS = (
    "who",
    "advice",
    "mind",
    "news",
    "how",
    "here",
    "more",
    "again",
    "me",
    "errand",
    "neighbours",
    "game",
)


@cache
def town_lore() -> Lore:
    return load_lore(CONTENT, open_town())


def load_lore(folder: Path, town: Scenario) -> Lore:
    """Raises `BadInput` for its mistakes."""
    shapes = get_type_hints(Lore)
    shape = shapes.pop("details")
    files = {path.stem: read_content(path, shape) for path in sorted(folder.glob("details/*.toml"))}
    tables = {file: read_content(folder / f"{file}.toml", shape) for file, shape in shapes.items()}
    lore = Lore(**tables, details=_together(files.values()))
    mistakes = [*_in_talk(lore, town), *_in_details(files, lore, town), *_in_places(lore, town)]
    mistakes += [*_in_stories(lore, town), *_in_errands(lore, town), *_alike_choices(lore)]
    if mistakes:
        parted = ((*key.split(".", 1), cause) for key, cause in mistakes)
        raise Mistakes([f"{folder / file}.toml: {key}: {cause}" for file, key, cause in parted])
    return lore


def _unknown(key: str, kind: str, names: Iterable[str], known: Collection[str]) -> Iterator[Mistake]:
    for name in names:
        if name not in known:
            near = get_close_matches(name, list(known), 1)
            yield key, f"there is no {kind} '{name}'" + (f": did you mean '{near[0]}'?" if near else "")


def _in_talk(lore: Lore, town: Scenario) -> Iterator[Mistake]:
    speakers, taken = [*town.people, ANYONE], {*town.people, *town.items, *town.topics, *town.rooms}
    yield from ((f"subjects.{key}", MISSING) for key in RULED_QUESTIONS if key not in lore.subjects)
    heard = [*lore.story_parts, *lore.errand_keys]
    for key, matter in lore.subjects.items():
        follows = filter(None, [matter.follows])
        yield from _unknown(f"subjects.{key}.follows", "errand or part of a story", follows, heard)
        yield from _unknown(f"subjects.{key}.answers", "person", matter.answers, speakers)
        if key in taken or "." in key:
            yield f"subjects.{key}", "it needs a key with no dot that no person, item, topic or room has"
    for key in lore.examples:
        yield from _unknown(f"examples.{key}", "person, item, topic or room", [key], taken)
    for key, character in lore.characters.items():
        yield from _unknown(f"characters.{key}", "person", [key], speakers)
        views = [*town.people, *town.topics]
        yield from _unknown(f"characters.{key}.opinions", "person or topic", character.opinions, views)
        for name, items in (("lost", character.lost), ("seen", character.seen)):
            yield from _unknown(f"characters.{key}.{name}", "item", items, town.items)
    defaults = lore.characters[ANYONE].replies if ANYONE in lore.characters else {}
    for reply in get_args(Reply):
        if reply not in defaults:
            yield f"characters.{ANYONE}.replies.{reply}", MISSING


def _together(files: Iterable[Details]) -> Details:
    found: Details = {}
    for file in files:
        for npc, tables in file.items():
            for after, details in tables.items():
                found.setdefault(npc, {}).setdefault(after, {}).update(details)
    return found


def _in_details(files: Mapping[str, Details], lore: Lore, town: Scenario) -> Iterator[Mistake]:
    known = [*town.people, *town.items, *town.topics, *town.rooms, *lore.subjects, *lore.things]
    known += [*lore.story_parts, *lore.errand_keys]
    first: dict[tuple[str, ...], str] = {}
    for file, speakers in files.items():
        for npc, tables in speakers.items():
            at = f"details/{file}.{npc}"
            yield from _unknown(at, "person", [npc], [*town.people, ANYONE])
            yield from _unknown(at, "subject, errand or part of a story", tables, known)
            for after, name in ((after, name) for after, details in tables.items() for name in details):
                stages = filter(None, (tables[after][name].since, tables[after][name].until))
                yield from _unknown(f"{at}.{after}.{name}", "stage", stages, lore.stages)
                # A player asks for one by its name.
                here = f"{npc}.{after} in {file}.toml"
                if (other := first.setdefault((npc, *folded_words(name)), here)) != here:
                    yield f"{at}.{after}.{name}", f"{other} has one of the same name"


def _in_places(lore: Lore, town: Scenario) -> Iterator[Mistake]:
    for key, place in lore.places.items():
        yield from _unknown(f"places.{key}", "room", [key], town.rooms)
        yield from _unknown(f"places.{key}.topics", "topic", place.topics, [*town.topics, *lore.subjects])
    for at, things in lore.scenery.items():
        yield from _unknown(f"scenery.{at}", "room or person", [at], [*town.rooms, *town.people])
        exits = town.rooms[at].exits if at in town.rooms else {}
        for key, thing in things.items():
            yield from _unknown(f"scenery.{at}.{key}.way", "exit", filter(None, [thing.way]), exits)


def _in_stories(lore: Lore, town: Scenario) -> Iterator[Mistake]:
    sources = [*town.people, *lore.things]
    for npc, story in lore.stories.items():
        at = f"stories.{npc}"
        yield from _unknown(at, "person", [npc], town.people)
        yield from _unknown(f"{at}.subject", "subject", [story.subject], lore.subjects)
        for number, layer in enumerate(story.layers):
            leads = [layer.lead.source] if layer.lead else []
            yield from _unknown(f"{at}.layers.{number}.lead.source", "person or scenery", leads, sources)
            if leads and not layer.reaction:
                yield f"{at}.layers.{number}.reaction", MISSING
            if npc in leads or (leads and layer is story.layers[-1]):
                yield f"{at}.layers.{number}.lead", "a lead goes to somebody else, and before the last layer"
        for key, choice in story.choices.items():
            yield from _unknown(f"{at}.choices.{key}.trust", "person", choice.trust, town.people)
            yield from _unknown(f"{at}.choices.{key}.remarks", "person", choice.remarks, town.people)
            yield from _unknown(f"{at}.choices.{key}.scenery", "scenery", choice.scenery, lore.things)


def _in_errands(lore: Lore, town: Scenario) -> Iterator[Mistake]:
    for kind, errands in lore.errands.by_kind().items():
        for key, errand in errands.items():
            at = f"errands.{kind}.{key}"
            yield from _unknown(f"{at}.giver", "person", [errand.giver], town.people)
            others = [npc for npc in town.people if npc != errand.giver]
            sources = [*others, *lore.things]
            match errand:
                case Message():
                    yield from _unknown(f"{at}.to", "other person", [errand.to], others)
                case Inquiry():
                    yield from _unknown(f"{at}.clues", "other person or scenery", errand.clues, sources)
                    if sum(choice.right for choice in errand.choices.values()) != 1:
                        yield f"{at}.choices", "exactly one of them needs right = true"
                case Quarrel():
                    yield from _unknown(f"{at}.other", "other person", [errand.other], others)
                    third = [source for source in sources if source != errand.other]
                    yield from _unknown(
                        f"{at}.insight", "third person or scenery", [errand.insight.source], third
                    )
                case Secret():
                    yield from _unknown(f"{at}.pleas", "other person", errand.pleas, others)
                case Job():
                    yield from _unknown(f"{at}.spot", "scenery", [errand.spot], lore.things)
                    yield from _unknown(f"{at}.tool", "other person", [errand.tool.source], others)


def _alike_choices(lore: Lore) -> Iterator[Mistake]:
    """Any two may be open at once, and a player picks one by its name."""
    tables: dict[str, Any] = {f"stories.{npc}": story for npc, story in lore.stories.items()}
    for kind, errands in lore.errands.by_kind().items():
        tables |= {f"errands.{kind}.{key}": errand for key, errand in errands.items()}
    first = {tuple(folded_words(lore.errands.silence.name)): "errands.silence"}
    for at, table in tables.items():
        choices = {key: value for key, value in table if isinstance(value, Choice)}
        choices |= {f"choices.{key}": value for key, value in getattr(table, "choices", {}).items()}
        for key, choice in choices.items():
            if (other := first.setdefault(tuple(folded_words(choice.name)), f"{at}.{key}")) != f"{at}.{key}":
                yield f"{at}.{key}.name", f"{other} has the same one"
