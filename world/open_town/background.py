"""What a judge is told of a listener's own answers, and of the business that a player has with them."""

from collections.abc import Iterator
from dataclasses import replace

from middleham.speech import Context
from world.intrigue.scenario import Scenario
from world.open_town.errand_kinds import Quarrel, todays_tasks
from world.open_town.lore import ANYONE, Lore
from world.open_town.openings import leads_to, sought_from
from world.open_town.stay import Stay
from world.open_town.stories import tellings


def with_background(context: Context, stay: Stay) -> Context:
    npc, answers = context.listener, dict[str, str]()
    for key, text in _texts(stay, npc):
        if key in context.subjects:
            answers[key] = f"{answers.get(key, '')} {text}"
    leads = (*(act.about for act in leads_to(stay, npc)), *sought_from(stay, npc))
    pending = tuple(key for key in leads if key and key in context.subjects)
    return replace(context, answers=answers, pending=pending, wanted=wanted_by(stay, npc))


def wanted_by(stay: Stay, npc: str) -> tuple[str, ...]:
    """What the player carries that this person has lost."""
    game = stay.game
    promise = game.affairs.open_promise(npc)
    lost = None if game.affairs.count(npc, "returned") else game.plot.roles[npc].lost
    item = promise.item if promise else lost
    return (item,) if item and item in game.carried else ()


def lasting_answers(lore: Lore, scenario: Scenario, npc: str) -> Iterator[tuple[str, str]]:
    """Those that are the same for every player, each with its subject."""
    for key, matter in lore.subjects.items():
        if not matter.daily:
            yield from ((key, line) for line in matter.answers.get(npc) or matter.answers.get(ANYONE, []))
    yield from scenario.people[npc].topics.items()
    if character := lore.characters.get(npc):
        yield from (pair for pair in character.opinions.items() if pair[0] in scenario.topics)
    yield from ((key, thing.said) for key, thing in lore.things.items() if thing.said)


def _texts(stay: Stay, npc: str) -> Iterator[tuple[str, str]]:
    yield from lasting_answers(stay.lore, stay.game.scenario, npc)
    for telling in tellings(stay):
        heard = telling.progress.layers
        for layer in telling.story.layers[: heard + (telling.npc == npc)]:
            yield telling.story.subject, f"{layer.text} {layer.lead.text if layer.lead else ''}"
    for task in todays_tasks(stay):
        if task.state:
            yield task.key, " ".join((task.errand.asking, *task.sources().values()))
        if task.state == "done" and isinstance(task, Quarrel):
            yield task.key, task.errand.remedy.reply
