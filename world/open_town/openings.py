"""What a player's errands and the stories give them to say to somebody, and what a meeting brings up."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from middleham.speech import Act
from world.open_town.errand_kinds import open_tasks
from world.open_town.lore import Named
from world.open_town.stay import Stay
from world.open_town.stories import tellings


class OpenChoice(NamedTuple):
    """`subject` is the key of the errand or the story's topic that it settles."""

    subject: str
    named: Named
    make: Callable[[], None]


def open_choices(stay: Stay, npc: str) -> dict[str, OpenChoice]:
    if stay.game.mood(npc) == "shut":
        return {}
    matters = [(task.key, task) for task in open_tasks(stay)] + [(t.story.subject, t) for t in tellings(stay)]
    return {
        f"{subject}.{key}": OpenChoice(subject, named, partial(matter.choose, npc, key))
        for subject, matter in matters
        for key, named in matter.choices(npc).items()
    }


def choosing(stay: Stay, npc: str, subject: str | None = None) -> list[Act]:
    """The open choices as acts: all, or those of one subject."""
    return [
        Act("choose", key) for key, one in open_choices(stay, npc).items() if subject in (None, one.subject)
    ]


def leads_to(stay: Stay, npc: str) -> list[Act]:
    """The questions that the player has been sent here with, and a story that is ready to go on."""
    subjects = [task.key for task in open_tasks(stay) if npc in task.unheard()]
    for telling in tellings(stay):
        is_ready = telling.npc == npc and telling.progress.layers and telling.need() == "nothing"
        if is_ready or (telling.lead and telling.lead.source == npc):
            subjects.append(telling.story.subject)
    return [Act("ask", subject) for subject in subjects]


def meet(stay: Stay, npc: str) -> None:
    """The player has walked in."""
    if stay.game.mood(npc) == "shut":
        return
    stay.bring_up_remark(npc)
    for task in open_tasks(stay):
        task.meet(npc)
    stay.prompt(npc, *choosing(stay, npc), *leads_to(stay, npc))
