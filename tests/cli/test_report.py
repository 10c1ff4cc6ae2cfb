import csv
import json
import re

import pytest

from cli.app import app
from middleham.errors import BadInput
from tests.scoring.made_records import IDLE, WINNING, errored, played, save_run, save_table


@pytest.fixture
def report(capsys):
    def run(*arguments):
        app(["report", *map(str, arguments)], standalone_mode=False)
        return capsys.readouterr()

    return run


@pytest.fixture
def run(tmp_path):
    scripts = {"winner": WINNING, "idler": IDLE}
    records = [played(name, lines, seed=seed) for name, lines in scripts.items() for seed in (1, 2)]
    return save_run(tmp_path / "run", records, [errored("idler")], planned={"winner": 2, "idler": 3})


def test_json_is_one_object_with_notices_on_standard_error(report, run):
    out, err = report(run, "--json")
    winner, idler = json.loads(out)["agents"]
    expected = {"name": "winner", "episodes": 2, "errors": 0, "success_rate": 1, "rank_shift": 0}
    assert expected.items() <= winner.items()
    assert winner["shift_beyond_noise"] is False
    assert winner["hard"] > idler["hard"]
    assert (idler["errors"], idler["failure_modes"]["exploration_paralysis"]) == (1, 1)
    assert "incomplete" in err


def test_the_terminal_report_has_every_part(report, run):
    out, _ = report(run)
    parts = ["Leaderboard", "Distinguishable pairs", "Judge ablation", "turns 1–50 of", "the model timed out"]
    assert re.search("Paired comparisons.*winner less idler.*1 pair tested.*Leaderboard", out, re.DOTALL)
    assert [part for part in [*parts, "punishes winning early"] if part not in out] == []


def test_names_stay_text_in_the_terminal_and_in_csv(report, tmp_path):
    names = ["=cmd|' /C calc'!A0", "@SUM(1)", "[/bold] :smile: \x1b[2J"]
    run = save_run(tmp_path / "run", [played(name, IDLE) for name in names], [errored(names[0], names[2])])
    out, _ = report(run, "--csv", tmp_path / "new" / "agents.csv")
    assert "\x1b" not in out
    assert "[/bold] :smile: ^[[2J" in out
    with (tmp_path / "new" / "agents.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert [row["name"] for row in rows[:2]] == [f"'{name}" for name in names[:2]]
    assert (rows[0]["errors"], rows[0]["hard_interval_low"], rows[0]["judge"]) == ("1", "", "words")


@pytest.mark.parametrize(
    "records",
    [
        [],
        [played()],
        [played(lines=["look"])],
        [played(cost=1), played("bob", seed=2), played(practice=True)],
    ],
    ids=["only errors", "one episode", "only left", "nothing in common"],
)
def test_too_little_to_conclude_from_still_gives_every_form(report, tmp_path, records):
    run = save_run(tmp_path / "run", records, [errored()])
    report(run, "--html", tmp_path / "page.html", "--csv", tmp_path / "agents.csv")
    assert json.loads(report(run, "--json").out)["sections"][0]["limits"]
    assert "Errors" in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_an_input_is_never_overwritten(report, tmp_path):
    table = save_table(tmp_path / "scores.csv", {"ada": [3]})
    with pytest.raises(BadInput, match="overwrite"):
        report(table, "--csv", table)


@pytest.mark.parametrize(("name", "cause"), [("absent", "no such file"), (".", "no episodes")])
def test_nothing_to_read_is_bad_input(report, tmp_path, name, cause):
    with pytest.raises(BadInput, match=cause):
        report(tmp_path / name)
