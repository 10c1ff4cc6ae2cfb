"""Puts paired comparisons into tables and words."""

from collections.abc import Mapping, Sequence

from middleham.records import Entry
from scoring.estimates import MOST_UNITS, POWER
from scoring.report.paired import Measure
from scoring.report.table import Table
from scoring.report.wording import NOTHING, Marks, count, figure, flagged, p_value, signed_span

# Six agents make this many. More than that would bury the rest of the report.
_MOST_ROWS = 15


def paired_tables(results: Entry, measures: Mapping[str, Measure]) -> dict[str, Table]:
    """A table for each score. The last one's notes give the method."""
    unit, tables = results["unit"], {}
    columns = ["Pair", "Difference", "95%", "p", "Adjusted p", "Cells", f"More {unit}s"]
    for score, measure in measures.items():
        if pairs := [pair for pair in results["paired"] if pair["score"] == score]:
            shown = pairs if len(pairs) <= _MOST_ROWS else _neighbours(pairs, results["agents"], score)
            notes = [_tested(pairs, len(shown)), *cautions(shown, unit)]
            title = "Paired comparisons" + f": {measure.title.lower()}" * (measure.title != "Score")
            tables[f"paired-{score}"] = Table(title, columns, [*map(_row, shown)], notes)
    for last in [*tables.values()][-1:]:
        last.notes.append(
            f"{method(unit)} Where the interval holds 0 the comparison is open, and the last column has the "
            f"further {unit}s that would settle it {POWER:.0%} of the time, if the true difference is the "
            "one seen. That is a rough guide."
        )
    return tables


def method(unit: str) -> str:
    return (
        "The difference is the first agent's score less the second's, on the cells that both played. "
        f"Its interval and p are a t test over {unit}s, which no other agent changes."
    )


def cautions(pairs: Sequence[Entry], unit: str) -> list[str]:
    found = {
        f"One shared {unit} gives no interval or test.": any(pair["p"] is None for pair in pairs),
        f"Where every {unit} gave the same difference, there is no spread to give an interval, and p is a "
        "sign test over the cells.": any(
            pair["interval"] and len({*pair["interval"]}) == 1 for pair in pairs
        ),
        "A pair is in doubt where counting the episodes that were left out as losses changes who leads, or "
        "whether it is settled.": any(pair["in_doubt"] for pair in pairs),
        "Some deals were not played from the same seats by both, so the difference includes any advantage "
        "of a seat.": any(pair["cells_from_other_seats"] for pair in pairs),
    }
    return [caution for caution, applies in found.items() if applies]


def names(pair: Entry) -> list[str]:
    return [
        flagged(
            name,
            Marks(
                name in pair["mostly_unusable"], pair["left_out_in_play"][name], name in pair["unverified"]
            ),
        )
        for name in (pair["a"], pair["b"])
    ]


def _neighbours(pairs: Sequence[Entry], agents: Sequence[Entry], score: str) -> list[Entry]:
    """Each agent with the next one down that it can be paired with."""
    ordered = sorted(agents, key=lambda agent: (agent["mostly_unusable"], -(agent[score] or 0)))
    places = {agent["name"]: place for place, agent in enumerate(ordered)}
    nearest: dict[str, Entry] = {}
    for pair in sorted(pairs, key=lambda pair: sorted(places[pair[side]] for side in "ab")):
        nearest.setdefault(min(pair["a"], pair["b"], key=places.__getitem__), pair)
    return list(nearest.values())


def _tested(pairs: Sequence[Entry], shown: int) -> str:
    tested = count(sum(pair["p"] is not None for pair in pairs), "pair")
    some = " Only neighbours in the ranking are shown: `compare` gives any pair, and the JSON has them all."
    return (
        f"{tested} tested. p and the interval are not adjusted for that; the adjusted p is Holm's."
        + some * (shown < len(pairs))
    )


def _row(pair: Entry) -> list[str]:
    beyond = f">{MOST_UNITS:,}" if pair["p"] is not None and pair["difference"] else NOTHING
    more = {0: "settled", None: beyond}.get(pair["more_units"]) or figure(pair["more_units"])
    return [
        " less ".join(names(pair)),
        figure(pair["difference"], "+z.3f"),
        signed_span(pair["interval"]),
        p_value(pair["p"]),
        p_value(pair["p_adjusted"]),
        figure(pair["cells"]),
        "in doubt" if pair["in_doubt"] else more,
    ]
