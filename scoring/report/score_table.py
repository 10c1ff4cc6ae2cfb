"""Reads a table of classic scores, a row an episode, however a spreadsheet saved it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from middleham.decoding import WINDOWS
from middleham.errors import BadInput
from middleham.files import read_text
from middleham.text import shorten
from scoring.report.summary import LONGEST_NAME, SCORE_TABLE, Conditions, Player, Summary, fingerprint
from world.classic.rubric import DIMENSIONS

_REQUIRED = ("model", "objective", "seed", "success", "social_adaptation", "world_grounding", "total")
_OPTIONAL = ("goal_pursuit", "strategic_sophistication", "run_number", "turns_used", "cost_usd", "judge")
_OTHER_NAMES = {
    "agent": "model",
    "model_key": "model",
    "full": "total",
    "turns": "turns_used",
    "cost": "cost_usd",
    "estimated_cost_usd": "cost_usd",
}
_COLUMNS = {name.replace("_", ""): name for name in (*_REQUIRED, *_OPTIONAL)} | {
    other.replace("_", ""): name for other, name in _OTHER_NAMES.items()
}
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 30
_OUTCOMES = {
    **dict.fromkeys(("1", "true", "yes", "y", "won", "wahr", "vrai", "verdadero"), "won"),
    **dict.fromkeys(("0", "false", "no", "n", "lost", "falsch", "faux", "falso"), "lost"),
}
_BLANKS = ("", "-", "na", "n/a", "#n/a", "nan", "null", "none")
_DECIMAL = re.compile(r"\+?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d{1,2})?", re.IGNORECASE)
_WHOLE = re.compile(r"([+-]?(?:\d{1,30}|\d{1,3}(?:[,. '’]\d{3}){1,9}))(?:[.,]0{1,2})?")

Row = dict[str, str]


def table_text(path: Path) -> str:
    """The file's text, also from the encoding in which Excel on Windows saves a plain CSV."""
    return read_text(path, [WINDOWS])


def read_score_table(text: str, path: Path) -> list[Summary]:
    """A summary for each row. A value that can't be read raises `BadInput` with its line and column."""
    summaries, origin = [], str(path.resolve())
    spellings: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for line, row in _rows(text, path):
        try:
            name = shorten(_filled(row, "model"), LONGEST_NAME)
            summary = _summary(
                row, Player(spellings.setdefault(name.casefold(), name), origin=origin), f"{path}:{line}"
            )
        except ValueError as error:
            raise BadInput(f"{path}: line {line}: {error}") from None
        if not row.get("run_number"):
            # With nothing to number them, two equal rows of one table are two repeats.
            seen[summary.identity] += 1
            summary.identity = fingerprint(summary.identity, seen[summary.identity])
        summaries.append(summary)
    if not summaries:
        raise BadInput(f"{path}: the score table has a header but no rows")
    return summaries


def _rows(text: str, path: Path) -> Iterator[tuple[int, Row]]:
    try:
        delimiter, header_line, columns = _find_header(text, path)
        for line, cells in _lines(text, delimiter):
            is_comment = bool(cells) and cells[0].startswith(("#", "```")) and not any(cells[1:])
            if line <= header_line or not any(cells) or is_comment or _columns(cells) == columns:
                continue
            if any(cells[len(columns) :]):
                raise BadInput(
                    f"{path}: line {line} has more values than the header has columns: "
                    f"put quotes around any value that holds {delimiter!r}"
                )
            yield line, {column: cell for column, cell in zip(columns, cells, strict=False) if column}
    except csv.Error as error:
        raise BadInput(f"{path}: not a readable score table ({error})") from None


def _lines(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        yield reader.line_num, [_tidy(cell) for cell in cells]


def _tidy(cell: str) -> str:
    """Without the padding and invisible marks that pasting leaves."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\x00\u200b\u200e\u200f\ufeff]", "", cell)).split())


def _columns(cells: list[str]) -> list[str]:
    """Our name for each heading, or nothing for one that we don't read."""
    headings = [re.sub(r"[\W_]", "", cell.lower()) for cell in cells]
    names = [_COLUMNS.get(heading, "") for heading in headings]
    # `model_key` stands in for `model` only in a table that has no `model`.
    exact = {name for name, heading in zip(names, headings, strict=True) if name.replace("_", "") == heading}
    return [
        "" if name in exact and name.replace("_", "") != heading else name
        for name, heading in zip(names, headings, strict=True)
    ]


def _find_header(text: str, path: Path) -> tuple[str, int, list[str]]:
    """The delimiter and the row that name the most of the needed columns."""
    candidates = [
        (delimiter, line, _columns(cells))
        for delimiter in _DELIMITERS
        for line, cells in islice(_lines(text, delimiter), _HEADER_WITHIN_ROWS)
    ]
    delimiter, line, columns = max(candidates, key=lambda found: len(set(_REQUIRED) & set(found[2])))
    missing = [name for name in _REQUIRED if name not in columns]
    if len(missing) > len(_REQUIRED) // 2:
        raise BadInput(
            f"{path}: not a record, a CrucibleBench run file or a score table "
            f"(which has the columns {', '.join(_REQUIRED)})"
        )
    if missing:
        raise BadInput(f"{path}: line {line}: the score table has no column {' or '.join(missing)}")
    if doubled := sorted({name for name in columns if name and columns.count(name) > 1}):
        raise BadInput(f"{path}: line {line}: the score table has more than one column {doubled[0]}")
    return delimiter, line, columns


def _summary(row: Row, player: Player, file: str) -> Summary:
    objective = re.sub(r"[ -]", "_", shorten(_filled(row, "objective"), LONGEST_NAME).lower())
    given = {column for column, value in row.items() if value.lower() not in _BLANKS}
    scores = {
        column: _score(row, column)
        for column in (*DIMENSIONS, "total")
        if column in _REQUIRED or column in given
    }
    scores["hard"] = (scores["social_adaptation"] + scores["world_grounding"]) / 2
    seed, outcome = _whole(row, "seed"), _outcome(row)
    judge = shorten(row.get("judge", ""), LONGEST_NAME)
    return Summary(
        identity=fingerprint(player.name, objective, seed, row.get("run_number"), outcome, scores, judge),
        file=file,
        conditions=Conditions("classic", judge, source=SCORE_TABLE),
        player=player,
        objective=objective,
        seed=seed,
        outcome=outcome,
        cost=_decimal(row, "cost_usd") if "cost_usd" in given else None,
        turns=_whole(row, "turns_used") if "turns_used" in given else None,
        scores=scores,
    )


def _filled(row: Row, column: str) -> str:
    if not row.get(column):
        raise ValueError(f"{column} is empty: fill it in, or remove the row if it is not an episode")
    return row[column]


def _unreadable(row: Row, column: str, expected: str) -> ValueError:
    return ValueError(f"{column} is '{shorten(row[column], 40)}', which is not {expected}")


def _decimal(row: Row, column: str) -> float:
    value = _filled(row, column).strip("$ ")
    if len(value) > 40 or not _DECIMAL.fullmatch(value):
        raise _unreadable(row, column, "a number of 0 or more")
    return float(value.replace(",", "."))


def _score(row: Row, column: str) -> float:
    score = _decimal(row, column)
    if not 1 <= score <= 5:
        raise _unreadable(row, column, "a score from 1 to 5")
    return score


def _whole(row: Row, column: str) -> int:
    match = _WHOLE.fullmatch(_filled(row, column))
    if not match:
        raise _unreadable(row, column, "a whole number written in full")
    return int(re.sub(r"[^\d-]", "", match[1]))


def _outcome(row: Row) -> str:
    value = re.sub(r"[.,]0+$", "", _filled(row, "success").lower())
    if value not in _OUTCOMES:
        raise _unreadable(row, "success", "1, 0, true or false")
    return _OUTCOMES[value]
