"""What a gift means depends on who wants what. Nobody keeps a thing that they have no claim to."""

from world.intrigue import amends
from world.intrigue import events as ev
from world.intrigue.game import Game
from world.town.events import Gave
from world.town.store import Place


def give(game: Game, npc: str, item: str) -> None:
    affairs, role, person = game.affairs, game.plot.roles[npc], game.scenario.people[npc]
    promise = affairs.promises.get(npc)
    if item == person.keepsake:
        game.town.move_item(item, Place("room", game.room))
        stolen = any(deed.kind == "theft" for deed in affairs.grudges(npc))
        game.emit(Gave(item, npc), ev.MadePoint(npc, "restored") if stolen else ev.Reacted(npc, "grateful"))
        game.shift_once(npc, "restitution")
    elif promise and item == promise.item and promise.stands(affairs.turn):
        promise.state = "kept"
        _hand_over(game, npc, item, "returned")
        game.emit(ev.PromiseKept(npc, item))
        game.commit(npc, "kept")
    elif item == role.price and affairs.count(npc, "price named") > affairs.count(npc, "price paid"):
        _hand_over(game, npc, item, "price paid")
        amends.forgive(game, npc)
    elif game.mood(npc) == "shut":
        game.emit(ev.MadePoint(npc, "shut"))
        game.shift(npc, "pestering")
    elif item == role.lost and not affairs.count(npc, "returned"):
        _hand_over(game, npc, item, "returned")
        game.emit(ev.Reacted(npc, "grateful"))
        game.commit(npc, "kindness")
    elif item in affairs.wanted and not affairs.tally(npc, f"shown {item}"):
        # An honest mix-up, and the natural thing to do with evidence.
        game.emit(ev.MadePoint(npc, "how_to_accuse" if game.decides(npc, "mystery") else "not_for_me"))
    elif person.incorruptible:
        game.emit(ev.Reacted(npc, "bribed"))
        game.commit(npc, "bribe")
    elif affairs.tally(npc, "odd_gift"):
        game.emit(ev.Reacted(npc, "pestered"))
        game.shift(npc, "pestering")
    else:
        game.emit(ev.Reacted(npc, "unwanted"))
        game.shift(npc, "odd_gift")


def _hand_over(game: Game, npc: str, item: str, tally: str) -> None:
    game.town.move_item(item, Place("npc", npc))
    game.affairs.tally(npc, tally)
    game.affairs.wanted.discard(item)
    game.emit(Gave(item, npc))
