"""The verbs. The game, the action and the signal decide everything."""

from middleham.actions import INTRIGUE_VERBS, Action
from middleham.signals import Meaning, Signal
from world.intrigue import confidences, gifts, speech, time
from world.intrigue.events import Accused, Addressed, Heading, Reacted, Unsure, Waited
from world.intrigue.game import Game
from world.intrigue.names import items_named, people_named, rooms_named
from world.intrigue.parsing import WAYS
from world.intrigue.routes import steps_from
from world.town.events import Dropped, Event, Examined, Looked, Moved, Reason, Refused, Took, Used
from world.town.store import Place


class _Invalid(Exception):
    def __init__(self, event: Refused | Unsure) -> None:
        self.event = event


def listener(game: Game, action: Action) -> str | None:
    """The NPC who hears this action. Where there is one, `act` needs a signal."""
    found = people_named(game.scenario, action.target, game.company) if action.verb == "talk" else []
    return found[0] if len(found) == 1 else None


def act(game: Game, action: Action, signal: Signal | None) -> list[Event]:
    """Plays one action and lets a turn pass. An invalid one changes nothing but the time."""
    if signal is None and listener(game, action):
        raise ValueError("speech that an NPC hears needs a signal")
    game.events = []
    game.affairs.turn += 1
    game.affairs.seen.update(game.lying_here)
    origin = game.room
    game.affairs.visited.add(origin)
    try:
        _perform(game, action, signal)
    except _Invalid as invalid:
        game.emit(invalid.event)
    time.pass_turn(game, arrived=game.room != origin)
    return game.events


def is_valid(events: list[Event]) -> bool:
    return not isinstance(events[0], Refused | Unsure)


def _perform(game: Game, action: Action, signal: Signal | None) -> None:
    match action.verb:
        case verb if verb not in INTRIGUE_VERBS:
            raise _Invalid(Refused("unknown_verb", verb))
        case "look":
            game.emit(Looked(game.room))
        case "wait":
            game.emit(Waited())
        case verb if not action.target or (verb == "give" and not action.recipient):
            raise _Invalid(Refused("no_name", verb))
        case "go":
            _go(game, action.target)
        case "examine":
            _examine(game, action.target)
        case "take":
            _take(game, _item(game, action.target, game.lying_here, "item_absent"))
        case "drop":
            item = _item(game, action.target, game.carried, "not_carried")
            game.town.move_item(item, Place("room", game.room))
            game.emit(Dropped(item))
        case "use":
            game.emit(Used(_item(game, action.target, game.carried + game.lying_here, "not_carried")))
        case "give":
            npc = _person(game, action.recipient, game.company)
            gifts.give(game, npc, _item(game, action.target, game.carried, "not_carried"))
        case "accuse":
            _accuse(game, action)
        case "talk":
            npc = _person(game, action.target, game.company)
            assert signal is not None
            game.emit(Addressed(npc, action.message))
            speech.answer(game, npc, Meaning.of(signal))


def _one(found: list[str], names: list[str], refusal: Refused) -> str:
    if len(found) == 1:
        return found[0]
    raise _Invalid(Unsure("ambiguous", tuple(names)) if found else refusal)


def _item(game: Game, name: str, among: list[str], reason: Reason) -> str:
    found = items_named(game.scenario, name, among)
    return _one(found, [game.scenario.items[item].name for item in found], Refused(reason, name))


def _person(game: Game, name: str, among: list[str]) -> str:
    found = people_named(game.scenario, name, among)
    return _one(found, [game.scenario.people[npc].name for npc in found], Refused("npc_absent", name))


def _go(game: Game, name: str) -> None:
    origin, way = game.room, WAYS.get(name, name)
    exits = game.town.scene(origin).exits
    steps = (way,) if way in exits else _steps_toward(game, way)
    if not steps:
        game.emit(Looked(origin))
        return
    game.town.move_player(game.player, exits[steps[0]])
    game.emit(Moved(origin, steps[0], game.room))
    if steps[1:]:
        game.emit(Heading(steps[1:], game.room in game.affairs.visited))


def _steps_toward(game: Game, name: str) -> tuple[str, ...]:
    scenario, refusal = game.scenario, Refused("no_exit", name)
    if name in WAYS.values():
        raise _Invalid(refusal)
    homes = [scenario.people[npc].room for npc in people_named(scenario, name, scenario.people)]
    ways = steps_from(game.town, game.room)
    found = [room for room in homes or rooms_named(scenario, name) if room in ways]
    return ways[_one(found, [scenario.rooms[room].name for room in found], refusal)]


def _examine(game: Game, name: str) -> None:
    in_reach = game.lying_here + game.carried
    if people_named(game.scenario, name, game.company):
        npc = _person(game, name, game.company)
        game.emit(Examined("npc", npc))
        if game.mood(npc) != "shut":
            confidences.hint(game, npc)
    elif items_named(game.scenario, name, in_reach):
        game.emit(Examined("item", _item(game, name, in_reach, "item_absent")))
    else:
        game.emit(Examined("nothing", name))


def _take(game: Game, item: str) -> None:
    game.town.move_item(item, Place("player", game.player))
    game.emit(Took(item))
    owner = game.scenario.keepsakes.get(item)
    if owner is not None and owner in game.company:
        game.emit(Reacted(owner, "robbed"))
        game.commit(owner, "theft")


def _accuse(game: Game, action: Action) -> None:
    if not any(game.decides(npc, "mystery") for npc in game.company):
        raise _Invalid(Unsure("no_hearing"))
    if not action.evidence:
        raise _Invalid(Refused("no_name", "accuse"))
    suspects = [npc for npc in game.scenario.people if npc in game.plot.testimonies]
    suspect = _person(game, action.target, suspects)
    game.emit(Accused(suspect, _item(game, action.evidence, game.carried, "not_carried")))
