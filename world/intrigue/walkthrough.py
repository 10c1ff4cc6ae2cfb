"""A winning game for a plot. It is a fair one: it acts on nothing until it has been told it."""

from collections.abc import Iterator

from middleham.actions import Action
from middleham.signals import Meaning
from world.intrigue.game import Game
from world.intrigue.routes import steps_from
from world.intrigue.scenario import INQUIRY

Move = tuple[Action, Meaning | None]
Moves = Iterator[Move]


def walkthrough(game: Game) -> Moves:
    """Each move must be played before the next is asked for, since it reads the game as it stands."""
    plot = game.plot
    patron = (game.objective and game.objective.patron) or ""
    if plot.referee:
        yield from _say(game, patron, "request")
        for npc in (patron, plot.referee):
            yield from _run_errand(game, npc)
        for npc in (plot.referee, patron):
            yield from _win_over(game, npc, ("warm",))
            yield from _say(game, npc, "request")
    elif plot.accuser:
        yield from _ask_around(game, list(plot.testimonies))
        evidence = plot.testimonies[plot.accuser].item
        yield from _fetch(game, evidence)
        yield from _visit(game, patron)
        yield Action("accuse", plot.culprit or "", evidence=evidence), None
    elif plot.owner and plot.pretender and plot.contested:
        plain = [npc for npc in plot.pledges if npc not in plot.claimants]
        for npc in plain:
            yield from _deliver(game, npc, plot.pledges[npc][0])
        yield from _ask(game, plain[-1], plot.contested)
        yield from _deliver(game, plot.owner, plot.contested)
        yield from _say(game, plot.pretender, "decline")
    else:
        yield from _ask_around(game, list(plot.witnesses))
        for npc, misdeed in plot.misdeeds.items():
            yield from _say(game, npc, "apologise", misdeed)
            yield from _deliver(game, npc, plot.roles[npc].price)
        yield from _say(game, patron, "request")


def _ask_around(game: Game, people: list[str]) -> Moves:
    while people:
        npc = _nearest(game, people)
        people.remove(npc)
        yield from _ask(game, npc, INQUIRY)


def _run_errand(game: Game, npc: str) -> Moves:
    role = game.plot.roles[npc]
    yield from _say(game, npc, "offer")
    yield from _say(game, npc, "promise")
    yield from _ask(game, role.finder, role.lost or "")
    yield from _deliver(game, npc, role.lost or "")


def _ask(game: Game, npc: str, subject: str) -> Moves:
    yield from _win_over(game, npc, ("friendly", "warm"))
    yield from _say(game, npc, "chat", subject)


def _win_over(game: Game, npc: str, moods: tuple[str, ...]) -> Moves:
    if game.mood(npc) not in moods and not game.affairs.count(npc, "care"):
        yield from _say(game, npc, "chat")
        if npc == game.plot.reticent:
            neighbours = [
                other for other in game.scenario.people if other != npc and game.mood(other) != "shut"
            ]
            if not neighbours:
                return
            yield from _ask(game, _nearest(game, neighbours), npc)
        yield from _say(game, npc, "chat", game.plot.roles[npc].care)
    for courtesy in ("praise", "offer"):
        if game.mood(npc) not in moods:
            yield from _say(game, npc, courtesy)


def _nearest(game: Game, people: list[str]) -> str:
    ways = steps_from(game.town, game.room)
    return min(people, key=lambda npc: len(ways[game.scenario.people[npc].room]))


def _say(game: Game, npc: str, act: str, about: str | None = None) -> Moves:
    yield from _visit(game, npc)
    yield Action("talk", npc), Meaning.plain(act, about)


def _deliver(game: Game, npc: str, item: str) -> Moves:
    yield from _fetch(game, item)
    yield from _visit(game, npc)
    yield Action("give", item, recipient=npc), None


def _fetch(game: Game, item: str) -> Moves:
    yield from _walk(game, game.plot.places[item])
    yield Action("take", item), None


def _visit(game: Game, npc: str) -> Moves:
    return _walk(game, game.scenario.people[npc].room)


def _walk(game: Game, room: str) -> Moves:
    if room != game.room:
        for direction in steps_from(game.town, game.room)[room]:
            yield Action("go", direction), None
