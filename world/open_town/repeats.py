"""No speech is given twice as if it were new, or as if it met a question that it doesn't."""

from collections.abc import Sequence
from dataclasses import replace

from middleham.speech import Act
from world.intrigue import events as ev
from world.open_town.details import follow_ups, heard_of
from world.open_town.events import Spoke
from world.open_town.lore import scenery_name
from world.open_town.phrasing import occasion_of
from world.open_town.stay import Stay
from world.town.events import Event

_EMPTY = ("no_more", "later", "unknown")
_MOST_PROMPTED = 3


def speeches(events: Sequence[Event]) -> set[Event]:
    """Those that would be noticed if they came again, whatever their occasion."""
    return {
        replace(event, occasion="") if isinstance(event, Spoke) else event
        for event in events
        if isinstance(event, ev.Discussed | ev.Described | Spoke) and occasion_of(event) != "terms"
    }


def review(stay: Stay, npc: str, act: Act, start: int, is_follow_up: bool) -> None:
    """Mends the answer to a question, which is the turn's events from `start`."""
    events = stay.game.events
    answer, said = events[start:], [event for event in events[start:] if isinstance(event, ev.Said)]
    if any(_is_a_warning(event) for event in said):
        return
    old = [event for event in said if speeches([event]) & stay.heard]
    stale = [event for event in said if event in old or _is_empty(event)]
    is_spent = all(event in stale or isinstance(event, ev.Hinted) for event in said)
    del events[start:]
    if act.unanswered:
        stay.say(npc, f"{act.unanswered[0].upper()}{act.unanswered[1:]}?")
    if act.about and act.unanswered is not None:
        name = _spoken_name(stay, npc, act.about)
        stay.reply(npc, "told_out" if is_spent and name else "unanswered", name)
        if not is_spent:
            stay.reply(npc, "all_the_same")
        answer = [event for event in answer if event not in (said if is_spent else stale)]
    elif old and is_follow_up and is_spent and not any(map(_is_empty, said)):
        stay.reply(npc, "no_more")
        answer = [event for event in answer if event not in old]
    elif old and old[0] is said[0] and not _is_empty(old[0]):
        stay.reply(npc, "again")
    events += answer
    if is_spent and not stay.memory.question:
        stay.prompt(npc, *_unasked(stay, npc, act.about)[:_MOST_PROMPTED])


def _is_a_warning(event: Event) -> bool:
    is_hurt = isinstance(event, ev.Reacted) and event.manner in ("stung", "alarmed")
    return is_hurt or occasion_of(event) in ("sore", "secret")


def _is_empty(event: Event) -> bool:
    is_shrug = isinstance(event, ev.Reacted) and event.manner == "ignorant"
    return is_shrug or occasion_of(event) in _EMPTY


def _unasked(stay: Stay, npc: str, subject: str | None) -> list[Act]:
    """The details of a subject that anybody may hear, and this player hasn't."""
    heard = heard_of(stay)
    return [
        Act("ask", key)
        for key, one in follow_ups(stay.lore, npc).items()
        if one.subject.detail_of == subject
        and one.holds(heard)
        and not one.follows
        and Spoke(npc, one.answer) not in stay.heard
    ]


def _spoken_name(stay: Stay, npc: str, key: str) -> str:
    """Empty for a question such as "who they are", which has no name that a person would say."""
    scenario, lore = stay.game.scenario, stay.lore
    if key in scenario.people:
        return stay.called(key) * (key != npc)
    if key in scenario.items or key in lore.things:
        return f"the {scenario.items[key].name if key in scenario.items else scenery_name(key)}"
    named = lore.subjects.get(key) or lore.errand_keys.get(key) or scenario.topics.get(key)
    if named is None or getattr(named, "kind", "") == "question":
        return ""
    return named.name.replace(f"{stay.called(npc)}'s", "my")
