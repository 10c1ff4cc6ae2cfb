"""Places on a leaderboard."""

from collections.abc import Sequence


def shared_ranks(scores: Sequence[float], decimals: int) -> list[int]:
    """For scores with the best first. Those that are equal as shown share a rank: 1, 1, 3."""
    first: dict[float, int] = {}
    return [first.setdefault(round(score, decimals), place) for place, score in enumerate(scores, 1)]
