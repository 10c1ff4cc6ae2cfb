"""Errands, and the promises that are made, put off or taken back over them."""

from world.intrigue import events as ev
from world.intrigue.affairs import Promise
from world.intrigue.game import Game

EXTRA_TURNS = 6


def offer(game: Game, npc: str) -> None:
    affairs, role = game.affairs, game.plot.roles[npc]
    if promise := affairs.open_promise(npc):
        game.emit(ev.Promised(npc, promise.item, promise.due - affairs.turn))
        return
    if role.lost is None or affairs.count(npc, "returned"):
        game.emit(ev.Reacted(npc, "content"))
    else:
        affairs.tally(npc, "asked")
        affairs.tally(npc, f"sent to {role.finder}")
        affairs.wanted.add(role.lost)
        game.emit(ev.AskedFor(npc, role.lost, role.finder, game.scenario.patience))
    game.shift_once(npc, "offer")


def promise(game: Game, npc: str) -> None:
    affairs, lost = game.affairs, game.plot.roles[npc].lost
    earlier = affairs.promises.get(npc)
    if earlier and earlier.stands(affairs.turn):
        # Taking one's word back and giving it again buys no time.
        earlier.state = "open"
        game.emit(ev.Promised(npc, earlier.item, earlier.due - affairs.turn))
    elif affairs.count(npc, "price named") > affairs.count(npc, "price paid"):
        game.emit(ev.MadePoint(npc, "show_me"))
    elif lost and not affairs.count(npc, "asked"):
        # "I'll help you" is an offer until there is something to say yes to.
        offer(game, npc)
    elif lost and not affairs.count(npc, "returned"):
        affairs.promises[npc] = Promise(lost, affairs.turn + game.scenario.patience)
        game.emit(ev.Promised(npc, lost, game.scenario.patience))
        game.shift_once(npc, "promise")
    else:
        game.emit(ev.MadePoint(npc, "nothing_asked"))


def decline(game: Game, npc: str) -> None:
    if promise := game.affairs.open_promise(npc):
        promise.state = "released"
        game.emit(ev.Released(npc))
        game.shift(npc, "release")
    elif game.affairs.count(npc, "asked") and not game.affairs.count(npc, "returned"):
        game.emit(ev.Reacted(npc, "declined"))
    else:
        game.emit(ev.MadePoint(npc, "nothing_asked"))


def delay(game: Game, npc: str) -> None:
    promise = game.affairs.open_promise(npc)
    if promise is None:
        game.emit(ev.MadePoint(npc, "nothing_asked"))
    elif promise.extended or not game.confides(npc):
        game.emit(ev.MadePoint(npc, "no_more_time"))
    else:
        promise.extended = True
        promise.due += EXTRA_TURNS
        game.emit(ev.Extended(npc, promise.due - game.affairs.turn))
