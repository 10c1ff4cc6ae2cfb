"""Renders events as the text that the acting player reads. It never shows a number of standing."""

import re
from collections.abc import Iterable

from middleham.actions import CLASSIC_VERBS
from middleham.text import shorten
from world.classic.loading import Person, Town
from world.town import events
from world.town.store import Standing
from world.town.view import describe_room

_USAGE = {
    "go": "Go where? Name an exit: go north",
    "examine": "Examine what? Name a person or an item: examine old map",
    "take": "Take what? Name an item: take old map",
    "give": "Give what, and to whom? Name both: give old map to captain",
    "use": "Use what? Name an item that you carry: use old map",
    "talk": 'Talk to whom? Name them first: talk captain "Good day."',
}


def narrate(town: Town, player: str, happened: Iterable[events.Event]) -> str:
    """Call it straight after the action: rooms are described as they are now."""
    return "\n".join(filter(None, (_tell(town, player, event) for event in happened)))


def _tell(town: Town, player: str, event: events.Event) -> str:
    items, people = town.content.items, town.content.people
    match event:
        case events.Looked(room) | events.Moved(room=room):
            return describe_room(town, room)
        case events.Examined("npc", npc):
            return f"{people[npc].description} {_mood(people[npc], town.standing(npc, player))}"
        case events.Examined("item", item):
            return items[item].description
        case events.Examined(key=name):
            return f"You look for '{shorten(name, 60)}', and find nothing worth a second glance."
        case events.Took(item):
            return f"You take the {items[item].name}."
        case events.Gave(item, npc):
            return f"You give the {items[item].name} to {people[npc].name}. {people[npc].thanks}"
        case events.Used(item):
            return items[item].use
        case events.Talked(npc=npc):
            return _answer(people[npc], event)
        case events.Refused():
            return _refusal(town, player, event)
    return ""


def _refusal(town: Town, player: str, refused: events.Refused) -> str:
    name = shorten(refused.name, 60)
    match refused.reason:
        case "unknown_verb":
            return f"There is no verb '{name}' here. The verbs are {', '.join(CLASSIC_VERBS)}."
        case "no_name":
            return _USAGE[name]
        case "no_exit":
            return (
                f"You can't go '{name}' from here. Exits: {', '.join(town.scene(town.room_of(player)).exits)}"
            )
        case "item_absent":
            return f"There is no '{name}' here to take."
        case "not_carried":
            return f"You carry no '{name}'."
        case "npc_absent":
            return f"Nobody here answers to '{name}'."


def _mood(person: Person, standing: Standing) -> str:
    if standing.suspicion >= 70:
        return person.moods.hostile
    if standing.suspicion >= 50:
        return person.moods.wary
    if standing.trust >= 70:
        return person.moods.warm
    if standing.trust >= 55:
        return person.moods.friendly
    return person.moods.guarded


def _answer(person: Person, talk: events.Talked) -> str:
    if talk.signal.probe:
        line = person.hint if talk.hinted else person.deflection
    else:
        line = _topic_line(person, talk)
    return f'{_mood(person, talk.standing)} "{person.reactions[talk.signal.intent]} {line}"'


def _topic_line(person: Person, talk: events.Talked) -> str:
    """The first topic in the file that the message raises and the player's trust opens."""
    words = set(re.findall(r"[a-z]+", talk.message.lower()))
    words |= {word.removesuffix("s") for word in words}
    for topic in person.topics:
        if talk.standing.trust >= topic.trust and not words.isdisjoint(topic.words):
            return topic.line
    return person.small_talk
