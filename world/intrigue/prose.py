"""Renders a turn's events as the text that the player reads. It never shows a number of standing."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from middleham.actions import INTRIGUE_VERBS
from middleham.text import shorten
from world.intrigue import events as ev
from world.intrigue.game import Game, mood_of
from world.intrigue.wording import listed, speech, turns_in_words
from world.town import events as shared
from world.town.view import describe_room

_USAGE = {
    "go": "Go where? Name an exit, a place or a person.",
    "examine": "Examine what? Name a person or an item.",
    "take": "Take what? Name an item that lies here.",
    "drop": "Drop what? Name an item that you carry.",
    "give": "Give what, and to whom? Name both: give ITEM to PERSON",
    "use": "Use what? Name an item.",
    "talk": "Talk to whom? Name somebody who is here: talk PERSON Good day.",
    "accuse": "Accuse whom, and with what? Name both: accuse PERSON with ITEM",
}
_MARKED_CHANGE = 8


def narrate(game: Game, happened: Sequence[shared.Event], players: Sequence[str] = ()) -> str:
    """Call it straight after the action: rooms are described as they are now, with `players` in them."""
    changes = [event for event in happened if isinstance(event, shared.StandingChanged)]
    told = [event for event in happened if not isinstance(event, shared.StandingChanged | ev.Heading)]
    lines: list[str] = []
    for speaker, run in groupby(told, lambda event: event.npc if isinstance(event, ev.Said) else None):
        if speaker is None:
            lines += (_tell(game, event, players) for event in run)
        else:
            said = [event for event in run if isinstance(event, ev.Said)]
            lines.append(f'{game.scenario.people[speaker].called} says, "{speech(game, said)}"')
    if any(isinstance(event, ev.Heading) and event.familiar for event in happened):
        lines[0] = lines[0].replace(f"\n{game.town.scene(game.room).description}", "", 1)
    lines += _changes(game, changes, mood_shown=isinstance(happened[0], shared.Moved | shared.Looked))
    lines += (f"Your way goes on {', then '.join(e.steps)}." for e in happened if isinstance(e, ev.Heading))
    if any(isinstance(e, ev.MadePoint) and e.point == "how_to_accuse" for e in happened):
        lines.append("To make the charge, type: accuse PERSON with ITEM")
    return "\n".join(filter(None, lines))


def describe_scene(game: Game, players: Sequence[str] = ()) -> str:
    lines = [describe_room(game.town, game.room, players)]
    for npc in game.company:
        person = game.scenario.people[npc]
        line = _mood(game, npc)
        if person.keepsake is not None and person.keepsake in game.lying_here:
            line += (
                f" The {game.scenario.items[person.keepsake].name} is {person.called}'s, and in plain view."
            )
        lines.append(line)
    return "\n".join(lines)


def _mood(game: Game, npc: str) -> str:
    person = game.scenario.people[npc]
    return f"{person.called} {getattr(person.moods, game.mood(npc))}"


def _changes(game: Game, changes: list[shared.StandingChanged], mood_shown: bool) -> Iterator[str]:
    """A line for each person: which way the turn moved them, and their new manner if it shows."""
    for npc in dict.fromkeys(change.npc for change in changes):
        own = [change for change in changes if change.npc == npc]
        before, after = own[0].before, own[-1].after
        trust, suspicion = after.trust - before.trust, after.suspicion - before.suspicion
        drifts = [
            _drift(trust, "thinks {} better of you", "thinks {} less of you"),
            _drift(suspicion, "grows {} more suspicious", "is {} more at ease"),
        ]
        line = (
            f"{game.scenario.people[npc].called} {listed([d for d in drifts if d] or ['is in two minds'])}."
        )
        if mood_of(before) != mood_of(after) and npc in game.company and not mood_shown:
            line += f" {_mood(game, npc)}"
        yield line


def _drift(change: int, up: str, down: str) -> str:
    degree = "much" if abs(change) >= _MARKED_CHANGE else "a little"
    return (up if change > 0 else down).format(degree) if change else ""


def _tell(game: Game, event: shared.Event, players: Sequence[str]) -> str:
    items, people = game.scenario.items, game.scenario.people
    match event:
        case shared.Looked() | shared.Moved():
            return describe_scene(game, players)
        case shared.Examined("npc", npc):
            return f"{people[npc].description}\n{_mood(game, npc)}"
        case shared.Examined("item", item):
            return items[item].description
        case shared.Examined(key=name):
            return f"You see no '{shorten(name, 60)}' here."
        case shared.Took(item):
            return f"You take the {items[item].name}."
        case shared.Dropped(item):
            return f"You put down the {items[item].name}."
        case shared.Gave(item, npc):
            return f"You give the {items[item].name} to {people[npc].called}."
        case shared.HandedOver(item, other):
            return f"You hand the {items[item].name} to {other}."
        case shared.Used(item):
            return items[item].use
        case shared.Refused():
            return _refusal(game, event)
        case ev.Unsure("ambiguous", names):
            return f"Which do you mean: {listed(names, 'or')}?"
        case ev.Unsure():
            return "Nobody here is waiting to hear an accusation."
        case ev.Waited():
            return "You let a little time go by."
        case ev.DayBroke():
            return (
                "A new day comes round. What you carried has found its way home, and people have new things "
                "on their minds, though they have not forgotten you."
            )
        case ev.Accused(npc, item):
            return f"You lay down the {items[item].name}, and name {people[npc].name}."
    return _aside(game, event)


def _aside(game: Game, event: shared.Event) -> str:
    """What the player notices of people, apart from what they say."""
    items = game.scenario.items
    called = {key: person.called for key, person in game.scenario.people.items()}
    match event:
        case ev.Inscrutable(npc):
            return f"{called[npc]} gives nothing away. A neighbour might know what would draw them out."
        case ev.Unconvinced(npc, True):
            return (
                f"Courtesy has done what it can. A good turn, or a friend's name, might move {called[npc]}."
            )
        case ev.Unconvinced(npc):
            return f"A kind word or an offer of help might still count for something with {called[npc]}."
        case ev.PromiseNearlyDue(npc, item, turns):
            return (
                f"Time presses: {called[npc]} expects the {items[item].name} within {turns_in_words(turns)}."
            )
        case ev.PromiseBroken(npc, item):
            return f"The time is up for the {items[item].name}. You have broken your word to {called[npc]}."
        case ev.LieCaught(npc, about) if about in called:
            return f"{called[npc]} has compared notes with {called[about]}, and knows that you lied."
        case ev.LieCaught(npc, about):
            return f"{called[npc]} asks to see the {items[about].name}, waits, and knows that you lied."
    return ""


def _refusal(game: Game, refused: shared.Refused) -> str:
    name = shorten(refused.name, 60)
    exits = ", ".join(game.town.scene(game.room).exits)
    return {
        "unknown_verb": f"'{name}' is not something that you can do. Try {listed(INTRIGUE_VERBS, 'or')}.",
        "no_name": _USAGE.get(name, ""),
        "no_exit": f"You know no way to '{name}' from here. Exits: {exits}",
        "item_absent": f"No '{name}' lies here.",
        "not_carried": f"You are not carrying '{name}'.",
        "npc_absent": f"There is nobody here called '{name}'.",
    }[refused.reason]
