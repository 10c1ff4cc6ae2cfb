"""Renders a turn in the open town: intrigue's events in intrigue's words, and the town's own."""

from collections.abc import Callable, Sequence
from itertools import groupby

from middleham.speech import Act
from world.intrigue import prose, wording
from world.intrigue.events import Heading, Said
from world.open_town.club import club
from world.open_town.details import follow_ups
from world.open_town.errand_kinds import todays_tasks
from world.open_town.events import ExplainedGame, Noticed, Prompted, Spoke
from world.open_town.openings import open_choices
from world.open_town.phrasing import occasion_of
from world.open_town.stay import Stay
from world.town.events import Event, Moved, StandingChanged


def narrate(
    stay: Stay, events: Sequence[Event], players: Sequence[str], corpus_kind: Callable[[], str]
) -> str:
    """Call it straight after the turn. What may be typed next comes last."""
    game, lines = stay.game, []
    changes = [event for event in events if isinstance(event, StandingChanged)]
    headings = [event for event in events if isinstance(event, Heading)]
    told = [event for event in events if isinstance(event, Said | Noticed) or _is_intrigues(event)]
    for speaker, run in groupby(told, lambda event: event.npc if isinstance(event, Said) else None):
        if speaker:
            said = [event for event in run if isinstance(event, Said)]
            for number, part in enumerate(_paragraphs(said)):
                verb = "adds" if number else "says"
                lines.append(f'{stay.called(speaker)} {verb}, "{speech(stay, part, corpus_kind)}"')
            lines += [club().commands] * any(isinstance(event, ExplainedGame) for event in said)
            continue
        for event in run:
            if isinstance(event, Noticed):
                lines.append(event.text)
            else:
                lines.append(prose.narrate(game, [event, *(headings * isinstance(event, Moved))], players))
    if changes:
        text = prose.narrate(game, changes)
        for npc in game.company if any(isinstance(event, Moved) for event in events) else ():
            # The room's text has just shown their manner.
            manner = getattr(game.scenario.people[npc].moods, game.mood(npc))
            text = text.replace(f" {stay.called(npc)} {manner}", "")
        lines.append(text)
    prompts = [(event.npc, act) for event in events if isinstance(event, Prompted) for act in event.acts]
    if typed := list(dict.fromkeys(filter(None, (line_for(stay, npc, act) for npc, act in prompts)))):
        lines.append(
            "Type yes or no." if typed == ["yes", "no"] else "\n  ".join(["You could type:", *typed])
        )
    return "\n".join(filter(None, lines))


def _paragraphs(said: Sequence[Said]) -> list[list[Said]]:
    """An aside, an errand's offer, its question and a second answer each begin a line of their own."""
    parts: list[list[Said]] = []
    for event in said:
        occasion, so_far = occasion_of(event), {occasion_of(one) for one in parts[-1]} if parts else set()
        is_apart = occasion in ("aside", "pitch", "terms") or so_far & {"aside", "charge"}
        if not parts or is_apart or (occasion == "answer" and occasion in so_far):
            parts.append([])
        parts[-1].append(event)
    return parts


def speech(stay: Stay, said: Sequence[Said], corpus_kind: Callable[[], str]) -> str:
    """One person's words, without quotes."""
    parts: list[str] = []
    for is_own, run in groupby(said, lambda event: isinstance(event, Spoke | ExplainedGame)):
        if is_own:
            parts += (e.text if isinstance(e, Spoke) else club().explanation_with(corpus_kind()) for e in run)
        else:
            parts.append(wording.speech(stay.game, list(run)))
    return " ".join(dict.fromkeys(parts))


def line_for(stay: Stay, npc: str, act: Act) -> str | None:
    """The exact form of an act that the rules prompt for, unless it has been settled since."""
    name = stay.called(npc).lower()
    if act.kind == "choose":
        choice = open_choices(stay, npc).get(act.about or "")
        return f"tell {name} {choice.named.name}" if choice else None
    if act.kind == "ask" and act.about:
        errands = {task.key: task.errand for task in todays_tasks(stay)}
        detail = follow_ups(stay.lore, npc).get(act.about)
        named = errands.get(act.about) or stay.lore.subjects.get(act.about) or (detail and detail.subject)
        return f"ask {name} about {named.name}" if named else None
    forms = {
        "agree": "yes",
        "decline": "no",
        "offer": f"offer {name} help",
        "apologise": f"apologise to {name}",
    }
    return forms[act.kind]


def _is_intrigues(event: Event) -> bool:
    is_own = type(event).__module__ == Noticed.__module__
    return not is_own and not isinstance(event, StandingChanged | Heading)
