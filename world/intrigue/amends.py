"""Apologies. A slight is pardoned once for the asking; anything more has a price, and it can be paid once."""

from world.intrigue import events as ev
from world.intrigue.affairs import WRONGS
from world.intrigue.game import Game

# If a bribe cost only an apology, trying one thing after another on somebody would pay.
_PRICED = WRONGS | {"bribe"}


def apologise(game: Game, npc: str, about: str | None) -> None:
    affairs, mood = game.affairs, game.mood(npc)
    kinds = {deed.kind for deed in affairs.grudges(npc)}
    if not kinds and mood not in ("wary", "shut"):
        game.emit(ev.MadePoint(npc, "nothing_to_forgive"))
    elif "misdeed" in kinds and about != game.plot.misdeeds[npc] and not affairs.count(npc, "price named"):
        wrong = game.objective is not None and about in game.objective.misdeeds
        game.emit(ev.MadePoint(npc, "wrong_apology" if wrong else "hollow"))
        game.shift(npc, "wrong_apology" if wrong else "hollow_apology")
    elif game.scenario.people[npc].keepsake in game.carried:
        game.emit(ev.MadePoint(npc, "give_it_back"))
    elif mood != "shut" and not kinds & _PRICED and not affairs.tally(npc, "pardon"):
        _mend(game, npc)
        game.emit(ev.MadePoint(npc, "pardoning"))
        game.shift(npc, "pardon")
    elif affairs.count(npc, "price paid"):
        game.emit(ev.MadePoint(npc, "forgave_once"))
    else:
        price = game.plot.roles[npc].price
        affairs.tallies.setdefault(npc, {})["price named"] = 1
        affairs.wanted.add(price)
        game.emit(ev.NamedPrice(npc, price))
        if price not in game.carried:
            game.emit(ev.Located(npc, price, game.room_with(price)))


def forgive(game: Game, npc: str) -> None:
    _mend(game, npc)
    game.emit(ev.Forgave(npc))
    game.commit(npc, "amends")


def _mend(game: Game, npc: str) -> None:
    for deed in game.affairs.grudges(npc):
        deed.mended = True
