"""In the open town, the start of a name will do, and a slip is answered with the nearest name."""

from dataclasses import replace
from difflib import get_close_matches

from middleham.actions import Action
from middleham.text import folded_words
from world.intrigue.game import Game
from world.intrigue.names import items_named, people_named
from world.town.events import Event, Examined, Refused

_LONGEST_NAME = 60


def completed(game: Game, action: Action) -> Action:
    """The action with each name that fits only as a beginning written out."""
    if action.verb not in ("examine", "take", "drop", "use", "give"):
        return action
    return replace(action, target=_whole(game, action.target), recipient=_whole(game, action.recipient))


def did_you_mean(game: Game, event: Event) -> str | None:
    match event:
        case Refused("item_absent", name):
            names = _item_names(game, game.lying_here)
        case Refused("not_carried", name):
            names = _item_names(game, game.carried)
        case Refused("npc_absent", name):
            names = _people_names(game)
        case Refused("no_exit", name) if name not in ("north", "south", "east", "west"):
            names = list(game.town.scene(game.room).exits)
        case Examined("nothing", name):
            names = _names_in_reach(game)
        case _:
            return None
    spellings = {part: whole for whole in names for part in (whole.lower(), *folded_words(whole))}
    near = get_close_matches(name[:_LONGEST_NAME], spellings, n=1, cutoff=0.65)
    return f"Did you mean {spellings[near[0]]}?" if near else None


def _whole(game: Game, name: str) -> str:
    typed, scenario = folded_words(name[:_LONGEST_NAME]), game.scenario
    in_reach = game.lying_here + game.carried
    if not typed or items_named(scenario, name, in_reach) or people_named(scenario, name, game.company):
        return name
    fitting = [
        whole
        for whole in _names_in_reach(game)
        if all(any(word.startswith(start) for word in folded_words(whole)) for start in typed)
    ]
    return fitting[0].lower() if len(fitting) == 1 else name


def _names_in_reach(game: Game) -> list[str]:
    return _item_names(game, game.lying_here + game.carried) + _people_names(game)


def _item_names(game: Game, items: list[str]) -> list[str]:
    return [game.scenario.items[item].name for item in items]


def _people_names(game: Game) -> list[str]:
    return [game.scenario.people[npc].name for npc in game.company]
