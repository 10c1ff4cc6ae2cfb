"""What can be spoken of in the open town, and how much of it a player has heard of."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Literal

from middleham.speech import Act, Subject
from middleham.text import folded_words
from world.intrigue.scenario import Scenario
from world.open_town import errands
from world.open_town.club import BANDLEADER
from world.open_town.details import details_of, heard_of
from world.open_town.errand_kinds import todays_tasks
from world.open_town.lore import ANYONE, Lore, Named, Scenery, scenery_name
from world.open_town.openings import choosing, leads_to, open_choices, sought_from
from world.open_town.scenery import scenery_here
from world.open_town.stay import Stay

MOST_SUGGESTIONS = 12
DEEDS = {
    "insult": Subject("deed", "the insult", ("rudeness", "what I said", "my words", "my temper")),
    "bribe": Subject("deed", "the bribe", ("the money", "bribery")),
    "prying": Subject("deed", "prying", ("my questions", "being nosy")),
    "theft": Subject("deed", "the theft", ("stealing", "what I took")),
    "broken": Subject("deed", "the broken promise", ("being late", "my word", "letting you down")),
    "lie": Subject("deed", "the lie", ("lying", "the secret", "deceiving you")),
}


def lasting_subjects(scenario: Scenario, lore: Lore) -> dict[str, Subject]:
    """Those that change only when an admin builds. A word belongs to the most particular one that has it."""
    subjects = {
        key: as_subject(matter.kind, matter) for key, matter in lore.subjects.items() if not matter.follows
    }
    for key, person in scenario.people.items():
        subjects[key] = Subject("person", person.name, (person.called, *person.aliases))
    for key, item in scenario.items.items():
        subjects[key] = Subject("item", item.name, tuple(scenario.synonyms.get(key, ())))
    for key, room in scenario.rooms.items():
        place = lore.places.get(key)
        subjects.setdefault(key, Subject("place", room.name, tuple(place.words if place else ())))
    taken = _phrases(subjects.values())
    for key, topic in scenario.topics.items():
        words = tuple(word for word in topic.words if _bare(word) not in taken)
        subjects[key] = Subject("secret" if topic.secret else "topic", topic.name, words)
    for key in lore.examples.keys() & subjects.keys():
        subjects[key] = replace(subjects[key], examples=tuple(lore.examples[key]))
    return subjects


def subjects_now(stay: Stay, npc: str, lasting: Mapping[str, Subject]) -> dict[str, Subject]:
    subjects = dict(lasting)
    subjects |= {task.key: as_subject("topic", task.errand) for task in todays_tasks(stay) if task.state}
    subjects = with_particulars(subjects, stay.lore, npc, heard_of(stay), scenery_here(stay))
    kinds = {deed.kind for deed in stay.game.affairs.grudges(npc)}
    subjects |= {f"deed.{kind}": deed for kind, deed in DEEDS.items() if kind in kinds}
    return subjects | {key: as_subject("choice", one.named) for key, one in open_choices(stay, npc).items()}


def with_particulars(
    general: Mapping[str, Subject],
    lore: Lore,
    npc: str,
    heard: Collection[str],
    things: Mapping[str, Scenery],
) -> dict[str, Subject]:
    """Adds what errands and stories have raised, the scenery, and the details that this person can give."""
    subjects = dict(general)
    for key, matter in lore.subjects.items():
        if matter.follows in heard and (npc in matter.answers or ANYONE in matter.answers):
            subjects[key] = as_subject(matter.kind, matter)
    taken = _phrases(subjects.values())
    for key, thing in things.items():
        if words := tuple(word for word in (scenery_name(key), *thing.words) if _bare(word) not in taken):
            subjects[key] = Subject("scenery", thing.name or f"the {words[0]}", words)
    return subjects | details_of(lore, npc, subjects, heard)


def mentioned_in(text: str, subjects: Mapping[str, Subject]) -> list[str]:
    """The keys of the people and things that the text names, in its order, with scenery last."""
    spaced, places = f" {' '.join(folded_words(text))} ", {}
    for key, subject in subjects.items():
        if subject.kind in ("person", "item", "place", "topic", "scenery") and not subject.detail_of:
            names = (subject.name, *subject.words[:1]) if subject.kind == "person" else (subject.name,)
            if found := [at for name in names if (at := spaced.find(f" {_bare(name)} ")) >= 0]:
                places[key] = min(found)
    return sorted(places, key=lambda key: (subjects[key].kind == "scenery", places[key]))


def learn(stay: Stay, text: str) -> None:
    """Notes each topic that the player has just heard or read the name of."""
    spaced, known = f" {' '.join(folded_words(text))} ", stay.memory.known
    for key, matter in stay.lore.subjects.items():
        if matter.kind == "topic" and not matter.follows and f" {_bare(matter.name)} " in spaced:
            known[:] = [*(other for other in known if other != key), key]


def suggestions(stay: Stay, npc: str) -> list[Act]:
    game, memory, story = stay.game, stay.memory, stay.lore.stories.get(npc)
    if game.mood(npc) == "shut":
        return [Act("apologise")]
    acts = [Act("agree"), Act("decline")] if memory.question and memory.question.npc == npc else []
    acts += [*choosing(stay, npc), *leads_to(stay, npc)]
    acts += [Act("apologise")] * bool(game.affairs.grudges(npc)) + [Act("greet")] * (npc not in memory.met)
    acts += [Act("locate", item) for item in sought_from(stay, npc)]
    acts += [Act("ask", "game")] * (npc == BANDLEADER)
    if story and story.subject in memory.known:
        acts.append(Act("ask", story.subject))
    if errands.work_of(stay, npc) and not memory.question:
        acts.append(Act("offer"))
    acts += [Act("ask", key) for key in ("news", "advice", "mind", "who")]
    known = [key for key in reversed(memory.known) if key in stay.lore.subjects]
    acts += [Act("ask", key) for key in known if npc in stay.lore.subjects[key].answers]
    return list(dict.fromkeys(acts))[:MOST_SUGGESTIONS]


def as_subject(kind: Literal["question", "topic", "choice"], named: Named) -> Subject:
    return Subject(kind, named.name, tuple(named.words), tuple(named.examples))


def _phrases(subjects: Iterable[Subject]) -> set[str]:
    return {_bare(word) for subject in subjects for word in (subject.name, *subject.words)}


@lru_cache(maxsize=4096)
def _bare(name: str) -> str:
    return " ".join(folded_words(name)).removeprefix("the ").removeprefix("your ")
