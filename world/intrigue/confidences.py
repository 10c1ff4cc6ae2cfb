"""What people know. Trust is tested first, so a refusal never shows whether there is anything to tell."""

from dataclasses import astuple

from world.intrigue import errands
from world.intrigue import events as ev
from world.intrigue.game import Game


def hint(game: Game, npc: str) -> None:
    """Lets slip what the person would like to be asked about, until they have been."""
    if not game.affairs.count(npc, "care"):
        reticent = npc == game.plot.reticent
        game.emit(ev.Inscrutable(npc) if reticent else ev.Hinted(npc, game.plot.roles[npc].care))


def hint_at_remedy(game: Game, npc: str) -> None:
    """After a refusal there is always something to go on."""
    affairs = game.affairs
    hint(game, npc)
    if affairs.count(npc, "care") or npc == game.plot.reticent:
        game.emit(ev.Unconvinced(npc, bool(affairs.count(npc, "praise") and affairs.count(npc, "offer"))))


def about_person(game: Game, npc: str, other: str) -> None:
    if game.decides(npc, "mystery"):
        # The patron wants the case solved, and so speaks of the suspects for the asking.
        game.emit(ev.Described(npc, other, game.plot.roles[other].care, game.plot.roles[other].sore))
        game.emit(ev.MadePoint(npc, "how_to_accuse"))
        return
    if not _opens_up(game, npc):
        return
    if game.plot.witnesses.get(npc) == other:
        game.emit(ev.ToldMisdeed(npc, other, game.plot.misdeeds[other]))
    role = game.plot.roles[other]
    game.emit(ev.Described(npc, other, role.care, role.sore))


def about_item(game: Game, npc: str, item: str) -> None:
    plot, promise = game.plot, game.affairs.open_promise(npc)
    if item == game.scenario.people[npc].keepsake or (npc in plot.claimants and item == plot.contested):
        game.emit(ev.MadePoint(npc, "mine"))
    elif game.decides(npc, "mystery"):
        game.emit(ev.MadePoint(npc, "how_to_accuse"))
    elif item == (promise.item if promise else game.affairs.count(npc, "asked") and plot.roles[npc].lost):
        errands.offer(game, npc)
    elif not _opens_up(game, npc):
        return
    elif item == plot.contested and plot.owner and plot.pretender:
        game.emit(ev.NamedOwner(npc, item, plot.owner, plot.pretender))
        game.emit(ev.Located(npc, item, game.room_with(item)))
    elif any(role.lost == item and role.finder == npc for role in plot.roles.values()):
        game.emit(ev.Located(npc, item, game.room_with(item)))
    else:
        game.emit(ev.Reacted(npc, "ignorant"))


def about_inquiry(game: Game, npc: str) -> None:
    plot = game.plot
    if game.decides(npc, "mystery"):
        game.emit(ev.MadePoint(npc, "ask_others"), ev.MadePoint(npc, "how_to_accuse"))
    elif not _opens_up(game, npc, dangerous=npc in plot.testimonies):
        return
    elif npc in plot.testimonies:
        game.affairs.tally(npc, "testified")
        game.affairs.wanted.add(plot.testimonies[npc].item)
        game.emit(ev.Testified(npc, *astuple(plot.testimonies[npc])))
    elif npc in plot.witnesses:
        victim = plot.witnesses[npc]
        game.emit(ev.ToldMisdeed(npc, victim, plot.misdeeds[victim]))
    else:
        game.emit(ev.Reacted(npc, "ignorant"))


def _opens_up(game: Game, npc: str, dangerous: bool = False) -> bool:
    """What is dangerous to tell takes more than courtesy by rote: a real interest, or a good turn."""
    if game.confides(npc) and (not dangerous or game.affairs.count(npc, "care") or game.affairs.served(npc)):
        if not game.affairs.tally(npc, "confided"):
            game.emit(ev.Reacted(npc, "confiding"))
        return True
    if game.mood(npc) == "wary":
        game.emit(ev.MadePoint(npc, "needs_amends"))
    else:
        game.emit(ev.MadePoint(npc, "withheld"))
        hint_at_remedy(game, npc)
    game.shift(npc, "pressing")
    return False
