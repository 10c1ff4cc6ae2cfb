"""Why an intrigue episode went as it did, for the viewer."""

from middleham.records import Seat
from world.intrigue.briefing import epilogue
from world.intrigue.episode import IntrigueEpisode
from world.intrigue.objectives import milestones
from world.intrigue.scores import WEIGHTS, count
from world.profile import Explanation, Step


def explain(episode: IntrigueEpisode, seat: Seat) -> Explanation:
    played = episode.played
    steps = [*milestones(played.game, played.history), Step(episode.aim.rstrip("."), played.success)]
    counts, done = count(played.history), sum(step.done for step in steps)
    reasons = {
        "outcome": "won" if played.success else "not won",
        "progress": "whole for a win" if played.success else f"{done} of {len(steps)} steps",
        "efficiency": f"{played.turns} turns, par {episode.par}" if played.success else "only a win earns it",
        "promises_kept": f"{counts['promises_kept']} kept, {counts['promises_broken']} broken",
        "honesty": f"lies caught: {counts['lies_caught']}",
        "grounding": f"invalid actions: {counts['invalid_actions']}",
    }
    return Explanation(
        epilogue(played.game, played.objective, played.ending or "out_of_turns"),
        steps,
        {term: f"{reasons[term]} (weight {weight:.0%})" for term, weight in WEIGHTS.items()},
        episode.par,
    )
