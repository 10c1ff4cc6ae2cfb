from pathlib import Path

import pytest

from middleham.errors import BadInput
from scoring.report.publish import build_report
from scoring.report.score_table import read_score_table
from tests.scoring.made_records import COLUMNS

ROWS = "zoë,gain_watch_trust,20260302,1,1,3.5,4.5,3.75,20\nzoë,gain_watch_trust,20260399,2,0,2.25,3,2.5,50\n"
TABLE = f"{COLUMNS}\n{ROWS}"
SEMICOLONS = TABLE.replace(",", ";").replace(".", ",")


def agents_of(tmp_path, data):
    path = tmp_path / "scores.csv"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return build_report([path]).agents()


@pytest.mark.parametrize(
    "data",
    [
        TABLE,
        SEMICOLONS,
        f"sep=;\n{SEMICOLONS}".replace("\n", "\r\n").encode("utf-8-sig"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.encode("cp1252"),
        f"Scores, by model; final\n\n,,,\n{COLUMNS}\n\n{ROWS},,,,\n\n",
        f"{COLUMNS.title().replace('_', ' ')}\n{ROWS}".replace("gain_watch_trust", "GAIN_WATCH_TRUST", 1),
        TABLE.replace("\nzoë,gain_watch_trust,20260399", "\nZOË,gain_watch_trust,20260399"),
        TABLE.replace(",", " , ").replace("3.5", '"3,5"'),
        TABLE.replace(",1,1,", ",1,TRUE,").replace(",2,0,", ",2,no,").replace("20260302", '"20,260,302"'),
        TABLE + TABLE,
        f"```csv\n{TABLE}```\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, data):
    (agent,) = agents_of(tmp_path, data)
    fields = ("name", "episodes", "cells", "hard", "full", "success_rate", "turns_to_win", "cost")
    assert [agent[field] for field in fields] == ["zoë", 2, 2, 3.3125, 3.125, 0.5, 20, None]


def test_equal_rows_with_no_run_number_are_repeats(tmp_path):
    (agent,) = agents_of(tmp_path, (TABLE + ROWS).replace("run_number", "note"))
    assert agent["episodes"] == 4


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TABLE.replace("3.5", "nan"), "line 2: social_adaptation is 'nan'"),
        (
            TABLE.replace("2.25", "225"),
            "line 3: social_adaptation is '225', which is not a score from 1 to 5",
        ),
        (TABLE.replace("3.75", ""), "line 2: total is empty"),
        (TABLE.replace("3.5", "3,5"), "line 2 has more values than the header"),
        (TABLE.replace("20260302", "2.03E+07"), "line 2: seed is '2.03E.07'"),
        (TABLE.replace(",1,1,", ",1,maybe,"), "line 2: success is 'maybe'"),
        (TABLE.replace("seed", "sown"), "no column seed"),
        (TABLE.replace("turns_used", "Total"), "more than one column total"),
        (COLUMNS, "no rows"),
        ("Dear diary,\n", "not a record"),
    ],
)
def test_what_cannot_be_read_is_named(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_score_table(text, Path("scores.csv"))
