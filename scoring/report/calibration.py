"""Calibration: whether an agent wins as often as the odds that it gives say that it will."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from middleham.records import Entry
from scoring.estimates import paired_difference
from scoring.report.summary import Summary
from scoring.report.table import Table
from scoring.report.wins import win_interval, win_rate
from scoring.report.wording import NOTHING, figure, named, percent
from scoring.statistics import mean

# Each band runs up to its figure. They narrow at the top, where most answers lie.
_TOPS = (0.3, 0.5, 0.7, 0.9, 1.0)
_BANDS = tuple(f"{100 * low:.0f}–{high:.0%}" for low, high in zip((0, *_TOPS), _TOPS, strict=False))


class _Answer(NamedTuple):
    episode: Summary
    confidence: float


def calibration_figures(scored: Sequence[Summary]) -> Entry | None:
    """None for an agent that never gave odds."""
    answers = [_Answer(one, one.confidence) for one in scored if one.confidence is not None]
    if not answers:
        return None
    bands, by_seed = defaultdict(list), defaultdict(list)
    for answer in answers:
        bands[bisect_left(_TOPS, round(answer.confidence, 6), hi=len(_TOPS) - 1)].append(answer)
        by_seed[answer.episode.seed].append(answer.confidence - (answer.episode.outcome == "won"))
    excess = paired_difference(by_seed.values(), widest=1)
    return _figures(answers) | {
        "overconfidence": excess.mean,
        "overconfidence_interval": excess.interval,
        "bands": {_BANDS[band]: _figures(own) for band, own in sorted(bands.items())},
    }


def _figures(answers: Sequence[_Answer]) -> Entry:
    episodes = [answer.episode for answer in answers]
    return {
        "answers": len(answers),
        "confidence": mean([answer.confidence for answer in answers]),
        "success_rate": win_rate(episodes),
        "success_interval": win_interval(episodes),
    }


def calibration_tables(agents: Sequence[Entry]) -> dict[str, Table]:
    rows = [[named(agent), *_cells(agent["calibration"])] for agent in agents if agent.get("calibration")]
    columns = ["Agent", "Answers", "Confidence", "Right", "Overconfidence", *_BANDS]
    note = (
        "Confidence is the odds that an agent gave its own answer. Overconfidence is that less the share "
        "that was right, in points, with its 95% interval. The last columns give the share that was right at "
        "each confidence, and of how many answers. An episode with no answer is not counted here."
    )
    return {"calibration": Table("Calibration", columns, rows, [note])} if rows else {}


def _cells(own: Entry) -> list[str]:
    bands = {
        band: f"{percent(one['success_rate'])} of {one['answers']:,}" for band, one in own["bands"].items()
    }
    low, high = own["overconfidence_interval"] or (0, 0)
    return [
        figure(own["answers"]),
        percent(own["confidence"]),
        percent(own["success_rate"]),
        f"{100 * own['overconfidence']:+z.0f}"
        + f" ({100 * low:+z.0f} to {100 * high:+z.0f})" * (low != high),
        *(bands.get(band, NOTHING) for band in _BANDS),
    ]
