"""A player's journal in the open town: the day's errands as open, done or broken, stories and notes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from world.intrigue.briefing import who_is_where
from world.intrigue.game import Game
from world.intrigue.wording import turns_in_words
from world.open_town.errand_kinds import todays_tasks
from world.open_town.errands import REFUSED_LOST_THING
from world.open_town.stay import Stay
from world.open_town.stories import HOW_DAYS_PASS, tellings


class _Errand(NamedTuple):
    state: str
    item: str
    text: str


def journal(stay: Stay) -> str:
    game, notes = stay.game, stay.memory.notes
    errands = [errand for npc in game.plot.roles for errand in _errands(game, npc, notes)]
    names = {
        state: {errand.item for errand in errands if errand.state == state} for state in ("Done", "Open")
    }
    # What was said of a thing that has been delivered would read as work still to do.
    stale = [f"the {game.scenario.items[item].name}" for item in names["Done"] - names["Open"]]
    told = [note for note in notes if not any(name in note for name in stale)]
    lines = [*(f"{errand.state}: {errand.text}" for errand in errands), *_tasks(stay)]
    stories = list(_stories(stay))
    return "\n".join(
        [
            f"It is day {stay.memory.day + 1} of your stay. {who_is_where(game)}",
            *(lines or ["You have no errand. Offer one of the townsfolk your help."]),
            *(f"Yesterday: {line}" for line in stay.memory.yesterday),
            *stories,
            *[HOW_DAYS_PASS] * any(telling.need() == "days" for telling in tellings(stay)),
            *(told or ["You have been told nothing worth noting yet."] * (not lines and not stories)),
        ]
    )


def ended_errands(stay: Stay) -> list[str]:
    errands = (errand for npc in stay.game.plot.roles for errand in _errands(stay.game, npc, ()))
    ended = [task.progress.outcome for task in todays_tasks(stay) if task.state in ("done", "broken")]
    return [*(errand.text for errand in errands if errand.state == "Done"), *ended]


def _tasks(stay: Stay) -> Iterator[str]:
    for task in todays_tasks(stay):
        name, giver = task.errand.name, task.errand.giver
        if task.state == "open":
            left = turns_in_words(max(task.progress.due - stay.game.affairs.turn, 1))
            what = (
                name[0].upper() + name[1:] + f", for {stay.called(giver)}" * (stay.called(giver) not in name)
            )
            yield f"Open: {what}, with {left} left. {task.next_step()}"
        elif task.state == "offered":
            yield f"Offered: {stay.who_and_where(giver)}, asked you about {name}. You have not answered."
        elif task.state in ("done", "broken"):
            is_held = task.state == "broken" and stay.game.affairs.grudges(giver)
            amends = f" An apology to {stay.called(giver)} may mend things." if is_held else ""
            yield f"{task.state.capitalize()}: {task.progress.outcome}{amends}"


def _stories(stay: Stay) -> Iterator[str]:
    for telling in tellings(stay):
        progress, layers = telling.progress, telling.story.layers
        if told := layers[: progress.layers]:
            part = "ended" if progress.ended else f"part {len(told)} of {len(layers) + 1}"
            note = (telling.chosen or told[-1]).note
            yield f"{stay.called(telling.npc)}'s story, {part}: {note} {telling.next_step()}".rstrip()


def _errands(game: Game, npc: str, notes: Sequence[str]) -> Iterator[_Errand]:
    affairs, role, called = game.affairs, game.plot.roles[npc], game.scenario.people[npc].called
    promise = affairs.promises.get(npc)
    item = promise.item if promise else role.lost
    if item and (promise or affairs.count(npc, "asked") or affairs.count(npc, "returned")):
        name, step = game.scenario.items[item].name, _next_step(game, npc, item, notes)
        if affairs.count(npc, "returned"):
            late = ", though too late for your promise" * bool(promise and promise.state == "broken")
            yield _Errand("Done", item, f"You brought {called} the {name}{late}.")
        elif promise and promise.state == "open":
            left = turns_in_words(max(promise.due - affairs.turn, 1))
            yield _Errand("Open", item, f"You owe {called} the {name}, with {left} left. {step}")
        elif promise and promise.state == "broken":
            amends = f" An apology to {called} may mend things." * bool(affairs.grudges(npc))
            text = f"You did not bring {called} the {name} in time. It is still wanted. {step}{amends}"
            yield _Errand("Broken", item, text)
        elif not affairs.count(npc, REFUSED_LOST_THING):
            yield _Errand(
                "Open", item, f"{called} would like the {name}, and you are held to no time. {step}"
            )
    price = game.scenario.items[role.price].name
    if affairs.count(npc, "price paid"):
        yield _Errand("Done", role.price, f"You made amends to {called} with the {price}.")
    elif affairs.count(npc, "price named"):
        step = _next_step(game, npc, role.price, notes)
        yield _Errand("Open", role.price, f"{called} wants the {price} as amends, in your own time. {step}")


def _next_step(game: Game, npc: str, item: str, notes: Sequence[str]) -> str:
    scenario = game.scenario
    if item in game.carried:
        person = scenario.people[npc]
        return f"You have it: give it to {person.called}, {scenario.at(person.room)}."
    was_told = any(f"You will find the {scenario.items[item].name}" in note for note in notes)
    if was_told or item in game.affairs.seen or item == game.plot.roles[npc].price:
        return f"Fetch it: it lies {scenario.at(game.room_with(item) or scenario.items[item].room)}."
    finder = scenario.people[game.plot.roles[npc].finder]
    return f"Ask {finder.called} about it, {scenario.at(finder.room)}."
