"""Numbers and lists as a report writes them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

AGAINST = {"house": ", against the house", "players": ", at shared tables"}
NOTHING = "–"
UNUSABLE = "[unusable replies]"
UNVERIFIED = "unverified agent"
BASELINE = " (baseline)"
NO_SPREAD = "no spread"
_FEW = 5
_MOST_PLACES = 9


class Marks(NamedTuple):
    """What must be said beside an agent's name. Each is a field of its JSON too."""

    mostly_unusable: bool = False
    left_out_in_play: int = 0
    unverified: bool = False


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(items: Sequence[str], separator: str = "; ") -> str:
    more = [f"and {len(items) - _FEW:,} more"] if len(items) > _FEW else []
    return separator.join([*items[:_FEW], *more])


def flagged(name: str, marks: Marks) -> str:
    return (
        name
        + f" ({UNVERIFIED})" * (marks.unverified and not name.endswith(f" ({UNVERIFIED})"))
        + f" {UNUSABLE}" * marks.mostly_unusable
        + f" [{marks.left_out_in_play:,} left out]" * bool(marks.left_out_in_play)
    )


def named(agent: Mapping[str, Any]) -> str:
    """An agent's name wherever it stands beside a figure."""
    return flagged(agent["name"], Marks(*(agent[field] for field in Marks._fields)))


def p_value(p: float | None) -> str:
    return "<0.001" if p is not None and p < 0.001 else figure(p, ".3f")


def figure(value: float | None, form: str = ",") -> str:
    return NOTHING if value is None else format(value, form)


def percent(share: float | None) -> str:
    """Never 0% for something that happened, or 100% for something that didn't always."""
    text = figure(share, ".0%")
    return {"0%": "<1%", "100%": ">99%"}.get(text, text) if share not in (0, 1) else text


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    if 0 < amount < 0.0001:
        return "<$0.0001"
    return f"${amount:.4f}" if 0 < amount < 0.1 else f"${amount:,.2f}"


def span(interval: Sequence[float] | None, form: str = ".2f") -> str:
    if not interval:
        return NOTHING
    # A dash beside a minus sign can't be read.
    return _bounds(interval, " to " if interval[0] < 0 else "–", "", int(form[1:-1]))


def _bounds(interval: Sequence[float], between: str, sign: str, fewest_places: int) -> str:
    """Never the same figure twice, which would pass for certainty."""
    for places in range(fewest_places, _MOST_PLACES):
        low, high = (format(bound, f"{sign}.{places}f") for bound in interval)
        if low != high:
            return f"{low}{between}{high}"
    return NO_SPREAD


def percent_span(interval: Sequence[float] | None) -> str:
    return f"{100 * interval[0]:.0f}–{interval[1]:.0%}" if interval else NOTHING


def signed_span(interval: Sequence[float] | None) -> str:
    return _bounds(interval, " to ", "+z", 3) if interval else NOTHING


def signed(number: int | None) -> str:
    return figure(number, "+" if number else "")


def ranges(numbers: Sequence[int]) -> str:
    """`1–3, 7` for 1, 2, 3 and 7."""
    stretches = ([n for _, n in same] for _, same in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in stretches)
