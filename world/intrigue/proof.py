"""Draws plots from a seed until one is proved fair: winnable with turns to spare, and with one answer."""

import random
from dataclasses import dataclass, replace

from middleham.errors import BadInput
from middleham.text import shorten
from world.intrigue.events import PromiseBroken, PromiseKept, Released
from world.intrigue.playthrough import Playthrough
from world.intrigue.plot import Plot, draw_versions, possible_culprits
from world.intrigue.scenario import Objective, Scenario
from world.intrigue.walkthrough import walkthrough
from world.town.events import Event

MOST_DRAWS = 200
# The walkthrough makes no slips, so it must leave a share of the turns for those that a player makes.
SPARE_SHARE = 0.2
SPARE_TURNS_PER_PROMISE = 3


class _Unfair(Exception):
    """The message says why the plot won't do."""


@dataclass(frozen=True, slots=True)
class Proved:
    """`par` is the number of turns in which the walkthrough won."""

    plot: Plot
    par: int


def generate(scenario: Scenario, key: str, seed: int, culprit: str | None = None) -> Proved:
    """The plot of an objective and a seed. Naming the `culprit` of a mystery changes nothing else."""
    versions = proved_versions(scenario, key, seed)
    if culprit is None:
        return random.Random(f"liar {key} {seed}").choice(versions)
    chosen = [version for version in versions if version.plot.culprit == culprit]
    if not chosen:
        suspects = ", ".join(sorted(versions[0].plot.testimonies))
        advice = f"choose {suspects}" if suspects else "this objective has none"
        raise BadInput(f"the contact can't be '{shorten(culprit, 40)}': {advice}")
    return chosen[0]


def proved_versions(scenario: Scenario, key: str, seed: int) -> list[Proved]:
    """A draw is kept only if it is fair whoever lies, so that its being kept says nothing of who does."""
    if key not in scenario.objectives:
        raise BadInput(f"there is no objective '{shorten(key, 40)}': choose {', '.join(scenario.objectives)}")
    objective, dice, cause = scenario.objectives[key], random.Random(f"plot {key} {seed}"), ""
    for _ in range(MOST_DRAWS):
        try:
            versions = _with_deadlines(scenario, objective, draw_versions(scenario, objective, dice))
            return [Proved(plot, _prove(scenario, objective, plot)) for plot in versions]
        except _Unfair as unfair:
            cause = str(unfair)
    raise BadInput(f"none of {MOST_DRAWS} plots for seed {seed} can be won; in the last, {cause}")


def _prove(scenario: Scenario, objective: Objective, plot: Plot) -> int:
    if plot.culprit and possible_culprits(plot.testimonies) != [plot.culprit]:
        raise _Unfair("the testimony has more than one answer")
    return _rehearse(scenario, objective, plot)[0]


def _rehearse(scenario: Scenario, objective: Objective, plot: Plot) -> tuple[int, dict[str, int]]:
    """Plays the walkthrough through the rules. Gives its length, and the turn that settled each promise."""
    episode, settled = Playthrough(scenario, objective, plot), {}
    allowed = objective.turns - int(objective.turns * SPARE_SHARE)
    for move in walkthrough(episode.game):
        for event in episode.play(*move):
            if isinstance(event, PromiseKept | Released):
                settled[event.npc] = episode.turns
            if isinstance(event, PromiseBroken) or _kept_too_narrowly(episode, event):
                raise _Unfair("an errand takes too long: raise `patience`, or shorten the ways between rooms")
        if episode.success:
            return episode.turns, settled
        if episode.turns >= allowed:
            raise _Unfair(
                f"a careful player needs more than {allowed} of the {objective.turns} turns: raise `turns`"
            )
        if episode.ending:
            break
    raise _Unfair("somebody can't be won over: raise people's `trust`, or lower their `suspicion`")


def _kept_too_narrowly(episode: Playthrough, event: Event) -> bool:
    """Promises that the plot starts with get their spare turns from `_with_deadlines`."""
    if not isinstance(event, PromiseKept) or episode.game.plot.pledges:
        return False
    return episode.game.affairs.promises[event.npc].due - episode.turns < SPARE_TURNS_PER_PROMISE


def _with_deadlines(scenario: Scenario, objective: Objective, versions: list[Plot]) -> list[Plot]:
    """Sets each deadline a little after the walkthrough meets it. The rival claims fall due together."""
    first = versions[0]
    if not first.pledges:
        return versions
    rehearsals = [_rehearse(scenario, objective, plot) for plot in versions]
    last = max(turns for turns, _ in rehearsals)
    pledges = {}
    for place, (npc, (item, _)) in enumerate(first.pledges.items(), 1):
        met, spare = (
            (last, len(first.pledges) - 1) if npc in first.claimants else (rehearsals[0][1][npc], place)
        )
        pledges[npc] = (item, min(objective.turns, met + spare * SPARE_TURNS_PER_PROMISE))
    return [replace(plot, pledges=pledges) for plot in versions]
