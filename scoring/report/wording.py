"""Numbers and lists as a report writes them."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

AGAINST = {"house": ", against the house", "players": ", at shared tables"}
NOTHING = "–"
UNUSABLE = "[unusable replies]"
_FEW = 5


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(items: Sequence[str], separator: str = "; ") -> str:
    more = [f"and {len(items) - _FEW:,} more"] if len(items) > _FEW else []
    return separator.join([*items[:_FEW], *more])


def flagged(name: str, mostly_unusable: bool) -> str:
    return f"{name} {UNUSABLE}" if mostly_unusable else name


def named(agent: Mapping[str, Any]) -> str:
    """An agent's name wherever it stands beside a figure."""
    return flagged(agent["name"], agent["mostly_unusable"])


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
    return (" to " if interval[0] < 0 else "–").join(format(bound, form) for bound in interval)


def percent_span(interval: Sequence[float] | None) -> str:
    return f"{100 * interval[0]:.0f}–{interval[1]:.0%}" if interval else NOTHING


def signed_span(interval: Sequence[float] | None) -> str:
    return f"{interval[0]:+z.3f} to {interval[1]:+z.3f}" if interval else NOTHING


def signed(number: int | None) -> str:
    return figure(number, "+" if number else "")


def ranges(numbers: Sequence[int]) -> str:
    """`1–3, 7` for 1, 2, 3 and 7."""
    stretches = ([n for _, n in same] for _, same in groupby(enumerate(numbers), lambda at: at[1] - at[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in stretches)
