"""Looking at, using and going through what a room's text names, and looking along an exit."""

import re
from collections.abc import Sequence
from functools import lru_cache

from middleham.actions import Action
from middleham.text import folded_words
from world.intrigue.names import items_named, people_named, rooms_named
from world.intrigue.parsing import WAYS
from world.intrigue.wording import listed
from world.open_town.errand_kinds import Job, open_tasks
from world.open_town.loading import open_town
from world.open_town.lore import Scenery, scenery_name
from world.open_town.stay import Stay
from world.open_town.stories import tellings

_FILLER = frozenset(
    folded_words("the a an at in on into to through under behind up down of his her my some s")
)
_VERBS = ("examine", "use", "take", "go")
_LONGEST_NAME = 80


def scenery_here(stay: Stay) -> dict[str, Scenery]:
    """Of a room or a person that an admin has reworded, only what the new text still names."""
    game, shipped = stay.game, open_town()
    here: dict[str, Scenery] = {}
    texts = {game.room: game.town.scene(game.room).description}
    texts |= {npc: game.scenario.people[npc].description for npc in game.company}
    for at, text in texts.items():
        things = {f"{at}.{key}": thing for key, thing in stay.lore.scenery.get(at, {}).items()}
        if things and text != (shipped.rooms.get(at) or shipped.people[at]).description:
            things = {
                key: one for key, one in things.items() if any(n <= stems(text) for n in _names(key, one))
            }
        here |= things
    return here


def scenery_named(stay: Stay, name: str) -> str | None:
    """The key of the scenery that has this name. Words of the room's own text may go with it."""
    typed, here = stems(name[:_LONGEST_NAME]), scenery_here(stay)
    last = stems(" ".join(name[:_LONGEST_NAME].split()[-1:]))
    game = stay.game
    people = (game.scenario.people[npc] for npc in game.company)
    shown = stems(
        " ".join([game.town.scene(game.room).description, *(f"{p.name} {p.description}" for p in people)])
    )
    spelled = set(folded_words(name[:_LONGEST_NAME]))
    # The longest name wins, then the last word, then the very spelling: "cloak" is not "cloaks".
    fits = {
        (len(own), last <= own, set(folded_words(called)) <= spelled): key
        for key, thing in reversed(here.items())
        for called in (scenery_name(key), *thing.words)
        if (own := stems(called)) and own <= typed and typed - own <= shown | stems(thing.text)
    }
    return fits[max(fits)] if fits else None


def through_scenery(stay: Stay, action: Action) -> Action:
    """Going through or using a door is taking its exit."""
    key = _meant(stay, action) if action.verb in ("go", "use", "take") else None
    thing = stay.lore.things[key] if key else None
    way = thing.way if thing and not getattr(thing, action.verb, None) else None
    return Action("go", way) if way and way in stay.game.town.scene(stay.game.room).exits else action


def is_about_scenery(stay: Stay, action: Action) -> bool:
    if action.verb == "examine" and _direction(stay, action.target):
        return True
    return bool(_meant(stay, action) or _sentence_naming(stay, action))


def handle(stay: Stay, action: Action, helpers: Sequence[str]) -> None:
    """Plays an action that `is_about_scenery`. `helpers` are the other players here."""
    if action.verb == "examine" and (way := _direction(stay, action.target)):
        _look_along(stay, way)
    elif not (key := _meant(stay, action)):
        stay.show(f"You see no more than you did: {_sentence_naming(stay, action)}")
    elif action.verb == "examine" or not any(task.work_at(key, helpers) for task in open_tasks(stay)):
        _handle_thing(stay, action.verb, key)


def _handle_thing(stay: Stay, verb: str, key: str) -> None:
    thing, name, at = stay.lore.things[key], scenery_name(key), key.partition(".")[0]
    if verb == "take":
        is_worn = at in stay.game.scenario.people
        stay.show(
            thing.take
            or (f"{stay.called(at)} would notice." if is_worn else f"You leave the {name} to Middleham.")
        )
        return
    if verb == "go":
        stay.show(f"You step over to the {name}.")
    changed = [one.chosen.scenery[key] for one in tellings(stay) if one.chosen and key in one.chosen.scenery]
    stay.show(thing.use if verb == "use" and thing.use else changed[-1] if changed else thing.text)
    for task in open_tasks(stay):
        if key in task.unheard():
            task.hear(key)
            stay.show(task.next_step())
        elif key in task.sources():
            stay.show(task.sources()[key])
        elif isinstance(task, Job) and key == task.errand.spot:
            stay.show(task.next_step())
    for telling in tellings(stay):
        telling.follow_lead(key)


def _meant(stay: Stay, action: Action) -> str | None:
    """The scenery that an action is aimed at. An exit, a place or an item of that name comes first."""
    game, name = stay.game, action.target
    if action.verb not in _VERBS or not name or WAYS.get(name, name) in game.town.scene(game.room).exits:
        return None
    if not (key := scenery_named(stay, name)):
        return None
    scenario, typed = game.scenario, stems(name)
    if action.verb == "go":
        is_place = rooms_named(scenario, name) or people_named(scenario, name, scenario.people)
        # At the Temple Steps, "steps" are for climbing, and "temple steps" is where one is.
        return None if is_place and (len(typed) > 1 or not stay.lore.things[key].way) else key
    for item in items_named(scenario, name, game.lying_here + game.carried):
        # With the altar chalk at hand, "altar" is still the altar.
        if action.verb == "take" or stems(scenario.items[item].name.split()[-1]) <= typed:
            return None
    return key


def _sentence_naming(stay: Stay, action: Action) -> str | None:
    """For a thing that only an admin's text names."""
    game, typed = stay.game, stems(action.target[:_LONGEST_NAME])
    text, shipped = game.town.scene(game.room).description, open_town().rooms.get(game.room)
    if action.verb != "examine" or not typed or (shipped and text == shipped.description):
        return None
    scenario, name = game.scenario, action.target
    if items_named(scenario, name, game.lying_here + game.carried) or people_named(
        scenario, name, game.company
    ):
        return None
    return next((part for part in re.split(r"(?<=[.!?])\s+", text) if typed <= stems(part)), None)


def _direction(stay: Stay, name: str) -> str | None:
    name = name.removeprefix("to ").removeprefix("the ")
    way = WAYS.get(name, name)
    return way if way in WAYS.values() or way in stay.game.town.scene(stay.game.room).exits else None


def _look_along(stay: Stay, way: str) -> None:
    town = stay.game.town
    exits = town.scene(stay.game.room).exits
    if way not in exits:
        stay.show(f"There is no way {way} from here. Exits: {', '.join(exits)}")
        return
    people = [stay.called(npc) for npc in town.npcs_in(exits[way]) if npc in stay.game.scenario.people]
    company = f", where you would find {listed(people)}" if people else ""
    stay.show(f"The way {way} leads to {town.scene(exits[way]).name}{company}.")


def _names(key: str, thing: Scenery) -> list[frozenset[str]]:
    return [stems(name) for name in (scenery_name(key), *thing.words)]


@lru_cache(maxsize=2048)
def stems(text: str) -> frozenset[str]:
    """The words that matter in a name, with singular and plural alike."""
    return frozenset(
        re.sub(r"(?<=...)(es|s|e)$", "", word) for word in folded_words(text) if word not in _FILLER
    )
