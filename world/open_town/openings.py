"""What a player's errands and the stories give them to say to somebody, and what a meeting brings up."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from middleham.speech import Act
from world.open_town import errands
from world.open_town.errand_kinds import Inquiry, open_tasks, todays_tasks
from world.open_town.events import Spoke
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
        if (
            is_ready
            or (telling.npc == npc and telling.has_news)
            or (telling.lead and telling.lead.source == npc)
        ):
            subjects.append(telling.story.subject)
    return [Act("ask", subject) for subject in subjects]


def sought_from(stay: Stay, npc: str) -> list[str]:
    """The lost things that the player has been sent to ask this person after."""
    game = stay.game
    roles = (role for other, role in game.plot.roles.items() if game.affairs.count(other, "asked"))
    lost = (role.lost for role in roles if role.finder == npc)
    return [item for item in lost if item and item in game.affairs.wanted and item not in game.carried]


def just_settled(stay: Stay, npc: str) -> str | None:
    """The errand that this person is thanking the player for, as they walk in."""
    has_spoken = any(isinstance(event, Spoke) and event.npc == npc for event in stay.game.events)
    done = (task.key for task in todays_tasks(stay) if task.errand.giver == npc and task.state == "done")
    return next(done, None) if has_spoken and not choosing(stay, npc) else None


def sent_about(stay: Stay, npc: str) -> set[str]:
    """The subjects on which the player has come to hear, or to tell, one particular thing."""
    stories = (
        t for t in tellings(stay) if (t.npc == npc and t.has_news) or (t.lead and t.lead.source == npc)
    )
    return {task.key for task in open_tasks(stay) if npc in task.unheard()} | {
        t.story.subject for t in stories
    }


def has_news_of(stay: Stay, npc: str, subject: str | None) -> bool:
    return any(one.npc == npc and one.has_news and one.story.subject == subject for one in tellings(stay))


def with_news(stay: Stay, npc: str, acts: Sequence[Act]) -> Sequence[Act]:
    """Whoever comes back from a story's lead and speaks of it, or just states something, brings the news."""
    telling = next((one for one in tellings(stay) if one.npc == npc and one.has_news), None)
    if not telling:
        return acts
    subject, lead = telling.story.subject, telling.story.layers[telling.progress.layers - 1].lead
    own = [key for key, matter in stay.lore.subjects.items() if (matter.follows or "").startswith(f"{npc}.")]
    of_it = {subject, *own, *([lead.source] if lead else [])}

    def is_news(act: Act) -> bool:
        if act.about is None:
            return act.kind in ("remark", "claim", "confide") and not stay.memory.question
        # A question may be only that, and what is told can't be taken back.
        is_question = act.kind in ("ask", "locate", "request")
        is_beside = is_question and (act.about in own or act.about in stay.game.scenario.people)
        return act.about in of_it and not is_beside and act.kind not in ("insult", "bribe", "apologise")

    return [Act("ask", subject) if act != Act("ask", subject) and is_news(act) else act for act in acts]


def pressing(stay: Stay, npc: str) -> list[Act]:
    """The choices of one matter, and the questions that bring up the others."""
    subjects = _undecided(stay, npc)
    # A list of suspects would do the player's thinking, so it waits until it is asked for.
    unsolved = [task.key for task in open_tasks(stay) if isinstance(task, Inquiry) and task.unheard()]
    choices = choosing(stay, npc, subjects[0]) if subjects and subjects[0] not in unsolved else []
    others = subjects[1:] if choices else subjects
    return [*choices, *(Act("ask", subject) for subject in others), *leads_to(stay, npc)]


def meet(stay: Stay, npc: str) -> None:
    """The player has walked in."""
    if stay.game.mood(npc) != "shut":
        stay.bring_up_remark(npc)
        raise_next_matter(stay, npc)
        if not choosing(stay, npc):
            errands.recall_offer(stay, npc)


def raise_next_matter(stay: Stay, npc: str) -> None:
    first = next(iter(_undecided(stay, npc)), None)
    for task in open_tasks(stay):
        if task.key == first or not task.choices(npc):
            task.meet(npc)
    for telling in tellings(stay):
        if telling.story.subject == first:
            stay.show(telling.next_step())
    stay.prompt(npc, *pressing(stay, npc))


def _undecided(stay: Stay, npc: str) -> list[str]:
    """The subjects with a choice open. Somebody who is after a secret asks for that first."""
    subjects = dict.fromkeys(choice.subject for choice in open_choices(stay, npc).values())
    return sorted(subjects, key=lambda subject: not subject.startswith("secret."))
