"""The report as CSV: a row for each agent and baseline of each section."""

import csv
import io
import json
from collections.abc import Iterator
from typing import Any

from middleham.records import Entry
from scoring.report.section import Report

_FORMULA_STARTS = ("=", "+", "-", "@")


def csv_text(report: Report) -> str:
    players = [*report.agents(), *report.agents("baselines")]
    rows = [dict(_flattened(_with_context(player, report))) for player in players]
    out = io.StringIO()
    # All text is quoted, so that a spreadsheet that splits at semicolons finds no formula inside a name.
    writer = csv.DictWriter(
        out, list(dict.fromkeys(key for row in rows for key in row)), quoting=csv.QUOTE_NONNUMERIC
    )
    writer.writeheader()
    writer.writerows(rows)
    return out.getvalue()


def _with_context(agent: Entry, report: Report) -> Entry:
    section = report.sections[agent["section"]]
    row = agent | section.group.conditions._asdict()
    row["settings"] = agent["settings"] and json.dumps(agent["settings"])
    for score, tests in section.results.get("comparisons", {}).items():
        pairs = tests["pairs"] if tests and agent["kind"] != "baseline" else []
        behind = [
            pair["behind"] for pair in pairs if pair["distinguishable"] and pair["ahead"] == agent["name"]
        ]
        row[f"{score}_ahead_of"] = " | ".join(behind)
    return row


def _flattened(fields: Entry, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        elif key.endswith("_interval") or prefix.endswith("_intervals."):
            yield from zip((f"{prefix}{key}_low", f"{prefix}{key}_high"), value or (None, None), strict=True)
        elif isinstance(value, list):
            yield from _flattened({key: " | ".join(map(str, value))}, prefix)
        else:
            yield prefix + key, cell(value)


def cell(value: Any) -> Any:
    """The value, in a form that no spreadsheet runs as a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"'{value}" if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS) else value
