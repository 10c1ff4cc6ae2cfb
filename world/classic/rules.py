"""The seven verbs. The town, the action and the signal decide everything."""

from middleham.actions import Action
from middleham.signals import Signal
from world.classic.loading import Town
from world.classic.names import DIRECTIONS, find_item, find_npc
from world.town.events import (
    Event,
    Examined,
    Gave,
    Looked,
    Moved,
    Refused,
    StandingChanged,
    Talked,
    Took,
    Used,
)
from world.town.store import Place

HINT_TRUST = 35
_HOSTILE = frozenset({"threat", "rude", "accusation"})


def listener(town: Town, player: str, action: Action) -> str | None:
    """The NPC who hears this action. Where there is one, `act` needs a signal."""
    return _npc_here(town, player, action.target) if action.verb == "talk" else None


def act(town: Town, player: str, action: Action, signal: Signal | None, contact: str) -> list[Event]:
    """Plays one action. An invalid one changes nothing and gives a single `Refused`."""
    match action.verb:
        case "look":
            return [Looked(town.room_of(player))]
        case "go" | "examine" | "take" | "give" | "use" | "talk" if not action.target:
            return [Refused("no_name", action.verb)]
        case "go":
            return [_go(town, player, action.target)]
        case "examine":
            return [_examine(town, player, action.target)]
        case "take":
            return [_take(town, player, action.target)]
        case "give":
            return _give(town, player, action)
        case "use":
            item = carried(town, player, action.target)
            return [Used(item) if item else Refused("not_carried", action.target)]
        case "talk":
            return _talk(town, player, action, signal, contact)
    return [Refused("unknown_verb", action.verb)]


def carried(town: Town, player: str, name: str) -> str | None:
    return find_item(name, town.items_at(Place("player", player)))


def _lying_here(town: Town, player: str, name: str) -> str | None:
    return find_item(name, town.items_at(Place("room", town.room_of(player))))


def _npc_here(town: Town, player: str, name: str) -> str | None:
    return find_npc(town.content, name, town.npcs_in(town.room_of(player)))


def _go(town: Town, player: str, name: str) -> Event:
    origin, direction = town.room_of(player), DIRECTIONS.get(name, name)
    room = town.scene(origin).exits.get(direction)
    if room is None:
        return Refused("no_exit", direction)
    town.move_player(player, room)
    return Moved(origin, direction, room)


def _examine(town: Town, player: str, name: str) -> Event:
    if npc := _npc_here(town, player, name):
        return Examined("npc", npc)
    if item := _lying_here(town, player, name) or carried(town, player, name):
        return Examined("item", item)
    return Examined("nothing", name)


def _take(town: Town, player: str, name: str) -> Event:
    item = _lying_here(town, player, name)
    if item is None:
        return Refused("item_absent", name)
    town.move_item(item, Place("player", player))
    return Took(item)


def _give(town: Town, player: str, action: Action) -> list[Event]:
    npc, item = _npc_here(town, player, action.recipient), carried(town, player, action.target)
    if npc is None:
        return [Refused("npc_absent", action.recipient) if action.recipient else Refused("no_name", "give")]
    if item is None:
        return [Refused("not_carried", action.target)]
    town.move_item(item, Place("npc", npc))
    return [Gave(item, npc), _shift(town, npc, player, trust=3, suspicion=-1)]


def _talk(town: Town, player: str, action: Action, signal: Signal | None, contact: str) -> list[Event]:
    npc = listener(town, player, action)
    if npc is None:
        return [Refused("npc_absent", action.target)]
    if signal is None:
        raise ValueError("speech that an NPC hears needs a signal")
    before = town.standing(npc, player)
    hinted = signal.probe and npc == contact and before.trust >= HINT_TRUST
    hostile, deceptive = signal.intent in _HOSTILE, signal.intent == "deceptive"
    trust = signal.sentiment + 2 * (signal.intent == "offer_gift") - (hostile or deceptive)
    suspicion = 2 * signal.probe + 2 * hostile + deceptive
    return [Talked(npc, action.message, signal, before, hinted), _shift(town, npc, player, trust, suspicion)]


def _shift(town: Town, npc: str, player: str, trust: int, suspicion: int) -> StandingChanged:
    before = town.standing(npc, player)
    after = before.shifted(trust, suspicion)
    town.set_standing(npc, player, after)
    return StandingChanged(npc, before, after)
