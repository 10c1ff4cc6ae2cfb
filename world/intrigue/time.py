"""What a passing turn does: deadlines fall, lies come out, and gossip gets round."""

from world.intrigue import events as ev
from world.intrigue.affairs import SERVICES, SLIGHTS, Deed
from world.intrigue.game import Game

TURNS_PER_TELLING = 5
WARNING_TURNS = 4


def pass_turn(game: Game, arrived: bool) -> None:
    affairs = game.affairs
    for npc, promise in affairs.promises.items():
        left = promise.due - affairs.turn
        # Whoever walks in with the thing as time runs out is given the turn to hand it over.
        in_the_nick = arrived and npc in game.company and promise.item in game.carried
        if promise.state == "open" and left == WARNING_TURNS:
            game.emit(ev.PromiseNearlyDue(npc, promise.item, left))
        elif promise.state == "open" and left <= 0 and not in_the_nick:
            promise.state = "broken"
            game.emit(ev.PromiseBroken(npc, promise.item))
            game.commit(npc, "broken")
    for boast in [boast for boast in affairs.boasts if boast.due <= affairs.turn]:
        affairs.boasts.remove(boast)
        catch_lie(game, boast.npc, boast.about)
    if arrived:
        for npc in game.company:
            _bring_up_deeds(game, npc)


def catch_lie(game: Game, npc: str, about: str) -> None:
    game.affairs.tally(npc, "lied to")
    game.emit(ev.LieCaught(npc, about))
    game.commit(npc, "lie")


def _bring_up_deeds(game: Game, npc: str) -> None:
    """Gossip takes effect when the player next walks in, so that no standing changes unseen."""
    for deed in game.affairs.deeds:
        if npc in deed.aired or deed.mended or not _has_reached(game, deed, npc):
            continue
        deed.aired.append(npc)
        recalled = ev.Recalled(npc, deed.kind, None if deed.npc == npc else deed.npc)
        if recalled not in game.events:
            game.emit(recalled)
        if deed.npc != npc:
            game.shift(npc, f"heard_of_{_gravity(deed)}")


def _has_reached(game: Game, deed: Deed, npc: str) -> bool:
    ring = game.plot.grapevine
    tellings = (ring.index(npc) - ring.index(deed.npc)) % len(ring)
    return game.affairs.turn >= deed.turn + tellings * TURNS_PER_TELLING


def _gravity(deed: Deed) -> str:
    if deed.kind == "amends":
        return "amends"
    return "service" if deed.kind in SERVICES else "slight" if deed.kind in SLIGHTS else "wrong"
