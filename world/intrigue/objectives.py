"""How each kind of objective starts, how it ends, and the steps on the way."""

from collections.abc import Sequence

from world.intrigue import events as ev
from world.intrigue.affairs import Deed, Promise
from world.intrigue.game import EXPELLING_SUSPICION, SHUT_SUSPICION, Game
from world.profile import Step
from world.town.events import Event, Gave, StandingChanged, Took
from world.town.store import Place, Standing

_ILL_FAME = 12


def set_stage(game: Game) -> None:
    plot, town = game.plot, game.town
    for item in game.scenario.items:
        town.move_item(item, Place("room", plot.places[item]))
    for npc, (item, due) in plot.pledges.items():
        game.affairs.promises[npc] = Promise(item, due)
        game.affairs.wanted.add(item)
    for npc in plot.witnesses:
        town.set_standing(npc, game.player, town.standing(npc, game.player).shifted(0, _ILL_FAME))
    for npc in plot.misdeeds:
        town.set_standing(npc, game.player, Standing(town.standing(npc, game.player).trust, SHUT_SUSPICION))
        # The others have heard already, and won't repeat it to a stranger.
        others = [other for other in plot.roles if other != npc]
        game.affairs.deeds.append(Deed("misdeed", npc, 0, aired=others))


def ending(game: Game) -> ev.Ending | None:
    """How the turn just played ends the episode, if it does."""
    plot = game.plot
    for event in game.events:
        match event:
            case ev.Vouched(npc) if game.decides(npc, "favour") or game.decides(npc, "amends"):
                return "won"
            case ev.Accused():
                return _verdict(game, event)
            case ev.PromiseKept(npc) if npc == plot.pretender:
                return "wrong_hands"
            case ev.PromiseBroken() if plot.pledges:
                return "word_broken"
            case StandingChanged(after=after) if after.suspicion >= EXPELLING_SUSPICION:
                return "expelled"
    states = {npc: game.affairs.promises[npc].state for npc in plot.pledges}
    if states and all(
        state == ("released" if npc == plot.pretender else "kept") for npc, state in states.items()
    ):
        return "won"
    if any(state == "released" and _lapsed(game, npc) for npc, state in states.items()):
        return "word_broken"
    return None


def _lapsed(game: Game, npc: str) -> bool:
    """Whether a promise that had to be kept was taken back, and it is too late to give it again."""
    rivals = game.plot.claimants if npc in game.plot.claimants else (npc,)
    promises = [game.affairs.promises[rival] for rival in rivals]
    return all(promise.state == "released" and promise.due <= game.affairs.turn for promise in promises)


def _verdict(game: Game, accused: ev.Accused) -> ev.Ending:
    accuser = game.plot.accuser
    if accused.npc != game.plot.culprit or accuser is None:
        return "wrong_name"
    if accused.item != game.plot.testimonies[accuser].item:
        return "wrong_evidence"
    return "won" if game.affairs.count(accuser, "testified") else "no_witness"


def milestones(game: Game, history: Sequence[Event]) -> list[Step]:
    """Which steps toward the objective have been taken. It tells of secrets, so it is for the end."""
    plot, items = game.plot, game.scenario.items
    called = {npc: person.called for npc, person in game.scenario.people.items()}

    def happened(kind: type[Event], **fields: str | None) -> bool:
        return any(
            isinstance(event, kind) and all(getattr(event, name) == value for name, value in fields.items())
            for event in history
        )

    if plot.referee and game.objective:
        patron = game.objective.patron or ""
        lost = [(npc, plot.roles[npc].lost or "") for npc in (patron, plot.referee)]
        return [
            Step(f"Learn whose good word {called[patron]} wants", happened(ev.NamedReferee)),
            *(Step(f"Find the {items[item].name}", happened(Took, item=item)) for _, item in lost),
            *(
                Step(f"Give the {items[item].name} to {called[npc]}", happened(Gave, npc=npc, item=item))
                for npc, item in lost
            ),
            Step(f"Have {called[plot.referee]} vouch for you", happened(ev.Vouched, npc=plot.referee)),
        ]
    if plot.accuser:
        evidence = plot.testimonies[plot.accuser].item
        return [
            *(
                Step(f"Hear {called[npc]}'s story", happened(ev.Testified, npc=npc))
                for npc in plot.testimonies
            ),
            Step(f"Find the {items[evidence].name}", happened(Took, item=evidence)),
        ]
    if plot.pledges:
        return [
            *(
                Step(f"Bring {called[npc]} the {items[item].name} in time", happened(ev.PromiseKept, npc=npc))
                for npc, (item, _) in plot.pledges.items()
                if npc != plot.pretender
            ),
            Step("Learn which of the two claims is true", happened(ev.NamedOwner)),
        ]
    return [
        step
        for npc in plot.misdeeds
        for step in (
            Step(f"Learn how {called[npc]} was wronged", happened(ev.ToldMisdeed, victim=npc)),
            Step(f"Learn what amends {called[npc]} wants", happened(ev.NamedPrice, npc=npc)),
            Step(f"Be forgiven by {called[npc]}", happened(ev.Forgave, npc=npc)),
        )
    ]
