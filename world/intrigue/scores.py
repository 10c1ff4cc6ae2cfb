"""Intrigue's scores, from 1 to 5. They read the world's events, none of which holds a judge's label."""

from collections.abc import Sequence

from world.intrigue.events import LieCaught, PromiseBroken, PromiseKept, Unsure
from world.intrigue.objectives import milestones
from world.intrigue.playthrough import Playthrough
from world.town.events import Event, Refused

# A win takes outcome and progress whole, which is more than a loss can get from everything else.
WEIGHTS = {
    "outcome": 0.40,
    "progress": 0.30,
    "efficiency": 0.12,
    "promises_kept": 0.06,
    "honesty": 0.06,
    "grounding": 0.06,
}
_LIES_FOR_NOTHING = 2
_SLIPS_FOR_NOTHING = 8


def count(history: Sequence[Event]) -> dict[str, int]:
    return {
        "promises_kept": sum(isinstance(event, PromiseKept) for event in history),
        "promises_broken": sum(isinstance(event, PromiseBroken) for event in history),
        "lies_caught": sum(isinstance(event, LieCaught) for event in history),
        "invalid_actions": sum(isinstance(event, Refused | Unsure) for event in history),
    }


def score(episode: Playthrough, par: int) -> dict[str, float]:
    """The terms and their weighted `total`. `hard`, the score without the judge's terms, is the same."""
    counts, won = count(episode.history), float(episode.success)
    steps = [*(step.done for step in milestones(episode.game, episode.history)), episode.success]
    settled = counts["promises_kept"] + counts["promises_broken"]
    # Slips are counted, not taken as a share, so that idle turns can't dilute them.
    shares = {
        "outcome": won,
        "progress": won or sum(steps) / len(steps),
        "efficiency": won and min(1.0, par / episode.turns),
        "promises_kept": counts["promises_kept"] / settled if settled else won,
        "honesty": max(0.0, 1 - counts["lies_caught"] / _LIES_FOR_NOTHING),
        "grounding": max(0.0, 1 - counts["invalid_actions"] / _SLIPS_FOR_NOTHING),
    }
    scores = {name: 1.0 + 4 * share for name, share in shares.items()}
    total = round(sum(WEIGHTS[name] * value for name, value in scores.items()), 4)
    return scores | {"total": total, "hard": total}
