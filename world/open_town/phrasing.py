"""Puts what is said in a turn in an order that reads well, and leaves out what would bury the point."""

from world.intrigue import events as ev
from world.intrigue.affairs import SLIGHTS, WRONGS
from world.open_town.events import Chose, LayerOpened, Noticed, Spoke
from world.open_town.memory import Remark
from world.open_town.stay import Stay
from world.town.events import Event

_COURTESIES = ("greet", "introduce", "thank", "praise", "sympathise", "joke", "remark")


def occasion_of(event: Event) -> str:
    if isinstance(event, Spoke):
        return event.occasion
    if isinstance(event, ev.AskedFor):
        return "terms"
    return "greet" if isinstance(event, ev.Reacted) and event.manner == "greeting" else ""


def thin_gossip(stay: Stay, npc: str) -> None:
    """One piece at a meeting. A wrong comes first, and good report gives way to anything more personal."""
    events = stay.game.events
    recalled = [event for event in events if isinstance(event, ev.Recalled) and event.npc == npc]
    if not recalled:
        return
    chief = min(recalled, key=lambda one: (one.deed not in SLIGHTS | WRONGS, one.other is not None))
    is_good = chief.deed in ("kept", "kindness")
    events[:] = [event for event in events if event not in recalled or (event is chief and not is_good)]
    if is_good and not any(isinstance(event, Spoke) and event.npc == npc for event in events):
        stay.reply(npc, "heard_well" if chief.other else "grateful", stay.called(chief.other or npc))


def arrange_reply(stay: Stay, npc: str) -> None:
    """Courtesies, the answer, whatever was being kept for the player, and last a question."""
    events = stay.game.events
    events[:] = [
        e for at, e in enumerate(events) if not (isinstance(e, Spoke | Noticed) and e in events[:at])
    ]
    occasions = [occasion_of(event) for event in events]
    is_weighty = "terms" in occasions or any(isinstance(e, LayerOpened | Chose | Noticed) for e in events)
    has_matter = any(
        isinstance(event, ev.Said) and occasion not in (*_COURTESIES, "aside")
        for event, occasion in zip(events, occasions, strict=True)
    )
    if is_weighty and has_matter:
        asides = [Remark(npc, e.text) for e in events if isinstance(e, Spoke) and e.occasion == "aside"]
        stay.memory.remarks[:0] = asides
        events[:] = [event for event in events if occasion_of(event) not in (*_COURTESIES, "aside")]
    order = dict.fromkeys(_COURTESIES, -1) | {"charge": -2, "aside": 1, "pitch": 2, "terms": 2, "farewell": 3}
    places = [place for place, event in enumerate(events) if isinstance(event, ev.Said | Noticed)]
    told = sorted((events[place] for place in places), key=lambda event: order.get(occasion_of(event), 0))
    for place, event in zip(places, told, strict=True):
        events[place] = event
