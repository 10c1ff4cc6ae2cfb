"""`middleham export`, on records that are made with no server, and on released ones."""

import csv
import json
import re

import pytest

from cli.app import app
from middleham.errors import BadInput, MiddlehamError
from middleham.records import Record
from scoring.export import row_spool
from scoring.report.publish import build_report
from tests.golden.stored import load, unpack
from tests.scoring.made_records import IDLE, WINNING, errored, played, save_all, save_run
from tests.scoring.report.jazz_records import house, sat_in
from tests.shared_data import CHECKOUT
from tests.support.market import Table

HOSTILE = "=cmd|' /C calc'!A0"


@pytest.fixture
def export(tmp_path, capsys):
    """Gives the rows, and keeps what was said on standard error."""

    def run(path, shape, *options, out="out.jsonl"):
        arguments = ["export", path, "--as", shape, "--out", tmp_path / out, *options]
        app(list(map(str, arguments)), standalone_mode=False)
        run.said = capsys.readouterr().err
        with (tmp_path / out).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file) if out.endswith(".csv") else map(json.loads, file))

    return run


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Three rule sets. The records with the most empty columns come first."""
    folder = tmp_path_factory.mktemp("mixed")
    save_all(folder / "a", [sat_in("7", task) for task in house().tasks[:12]])
    save_all(folder / "b", [played("winner", WINNING, seed=seed) for seed in range(12)])
    odd = played(HOSTILE, IDLE, seed=10**17 + 1, cost=0.25, agent={"settings": {"model": "m"}})
    for turn, reply in zip(
        odd.turns, ["@SUM(1)", '\t-1\r\n"\0\x1b[2J', "half \ud83d, whole 🙂"], strict=False
    ):
        turn["calls"][0] |= {"reply": reply, "prompt_tokens": 9, "latency": 1}
    save_run(folder / "c", [odd], [errored("winner")])
    Table().record().save(folder / "market.jsonl")
    return folder


def test_episodes_have_the_scores_and_costs_of_the_report(export, mixed):
    rows = export(mixed, "episodes")
    report = build_report([mixed])
    assert len(rows) == 27
    for section in report.sections:
        for agent in section.results["agents"]:
            scores = [row["score"] for row in rows if row["agent"] == agent["name"] and row["scored"]]
            if scores and agent["episodes"]:
                assert sum(scores) / len(scores) == pytest.approx(agent[next(iter(section.rules.measures))])
    odd, failed = (next(row for row in rows if row[key]) for key in ("cost", "error"))
    assert (odd["cost"], odd["calls"], odd["prompt_tokens"], odd["seed"]) == (12.5, 50, 27, 10**17 + 1)
    assert (failed["outcome"], failed["score"], failed["error"]) == ("error", None, "the model timed out")
    assert {row["cost"] for row in rows if row["rules"] == "jazz"} == {None}


def test_turns_have_what_was_typed_and_what_came_of_it(export, tmp_path):
    record, table = played("ada", WINNING), Table()
    table.play(edda="claim figs sound")
    save_all(tmp_path / "in", [record, table.record()])
    rows = export(tmp_path / "in", "turns")
    classic, market = ([row for row in rows if row["rules"] == rules] for rules in ("classic", "market"))
    assert [(row["turn"], row["line"], row["text"], json.loads(row["events"])) for row in classic] == [
        (turn["turn"], turn["line"], turn["text"], json.loads(json.dumps(turn["events"])))
        for turn in record.turns
    ]
    assert json.loads(classic[-1]["state"])["standing"] == record.turns[-1]["standing"]
    assert {row["seat"] for row in market} == {"edda"}
    assert [row["line"] for row in market[:2]] == ["claim figs sound", "pass"]
    assert [row["text"] for row in market] == [played.texts["edda"] for played in table.recording.rounds]


@pytest.mark.parametrize("shape", ["episodes", "turns", "chat"])
@pytest.mark.parametrize("ending", ["jsonl", "csv"])
def test_a_file_of_several_rule_sets_loads_in_pandas_and_datasets(
    shape, ending, export, mixed, tmp_path, monkeypatch
):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "hf"))
    import datasets
    import pandas as pd

    options = ["--mode", "tools"] * (shape == "chat")
    rows, path = export(mixed, shape, *options, out=f"out.{ending}"), str(tmp_path / f"out.{ending}")
    # It takes its types from the first chunk. Here that is half of the file.
    if ending == "csv":
        frame = pd.read_csv(path)
        loaded = datasets.Dataset.from_csv(path, cache_dir=tmp_path, chunksize=len(rows) // 2)
    else:
        frame = pd.read_json(path, lines=True)
        half = (tmp_path / "out.jsonl").stat().st_size // 2
        loaded = datasets.Dataset.from_json(path, cache_dir=tmp_path, chunksize=half)
    assert len(frame) == len(loaded) == len(rows)
    assert list(frame.columns) == loaded.column_names == list(rows[0])
    assert set(frame["rules"]) == set(loaded["rules"]) == {"classic", "jazz", "market"}
    assert max(loaded["seed"]) == frame["seed"].max() == 10**17 + 1
    assert (frame["score"].dtype, frame["won"].dtype) == (float, bool)
    assert (loaded.features["score"].dtype, loaded.features["won"].dtype) == ("float64", "bool")
    if ending == "jsonl" and shape != "chat":
        assert loaded["cost"] == [row["cost"] for row in rows]
        assert all(len({type(row[name]) for row in rows} - {type(None)}) <= 1 for name in rows[0])
    page = (CHECKOUT / "docs" / "records.md").read_text()
    assert [name for name in rows[0] if f"`{name}`" not in page] == []


def test_a_cell_stays_text(export, mixed):
    rows = export(mixed / "c", "turns", out="out.csv")
    assert rows[0]["agent"] == f"'{HOSTILE}"
    assert [row["reply"] for row in rows[:3]] == ["'@SUM(1)", "' -1\n\"^@^[[2J", "half \ufffd, whole 🙂"]
    assert [row["reply"] for row in export(mixed / "c", "turns")[1:3]] == [
        '\t-1\r\n"\0\x1b[2J',
        "half \ufffd, whole 🙂",
    ]


def test_chats_are_chosen_by_wins_score_or_agent(export, tmp_path):
    won, lost = played("winner", WINNING), played("idler", IDLE)
    lost.turns[1]["parse_failure"] = "empty"
    run = save_run(tmp_path / "run", [won, lost], [errored()])
    rows = export(run, "chat")
    assert [row["turn"] for row in rows if row["agent"] == "idler"] == [1, *range(3, 51)]
    assert "1 not played to the end" in export.said
    wins = export(run, "chat", "--wins")
    assert [json.loads(row["messages"][-1]["content"])["command"] for row in wins] == [
        turn["action"]["verb"] for turn in won.turns
    ]
    assert {tuple((one["role"], *one) for one in row["messages"]) for row in wins} == {
        tuple((role, "role", "content") for role in ("system", "user", "assistant"))
    }
    assert {row["as_sent"] for row in wins} == {False}
    best = max(rows, key=lambda row: row["score"])
    assert {row["agent"] for row in export(run, "chat", "--min-score", best["score"])} == {best["agent"]}
    (whole,) = export(run, "chat", "--agent", "winner", "--mode", "conversation")
    assert len(whole["messages"]) == 1 + 2 * len(won.turns)
    with pytest.raises(BadInput, match=r"found nothing to export.*3 with no score of 9 or more"):
        export(run, "chat", "--min-score", 9)


def test_of_two_copies_the_one_with_the_calls_is_kept(export, tmp_path):
    paid = played(lines=WINNING, cost=0.5)
    bare = Record(
        paid.header, [{k: v for k, v in turn.items() if k != "calls"} for turn in paid.turns], paid.end
    )
    for folder, record in zip("abc", (bare, paid, bare), strict=True):
        save_all(tmp_path / "in" / folder, [record])
    assert [row["cost"] for row in export(tmp_path / "in", "episodes")] == [0.5 * len(paid.turns)]
    assert "2 given twice" in export.said


def test_released_records_are_exported(export, tmp_path):
    (tmp_path / "in").mkdir()
    texts = {name: one["record"] for name, one in load("episodes").items() if one["record"]}
    # One of each kind keeps this quick.
    chosen = {
        (*map(json.loads(text.partition("\n")[0]).get, ("rules", "objective")), '"left"' in text): text
        for text in texts.values()
    }
    for number, text in enumerate(chosen.values()):
        (tmp_path / "in" / f"{number}.jsonl").write_text(text)
    ends = [json.loads(text.splitlines()[-1]) for text in chosen.values()]
    rows = export(tmp_path / "in", "episodes")
    assert sorted((row["outcome"], row["turns"]) for row in rows) == sorted(
        (end["outcome"], end["turns"]) for end in ends
    )
    assert {row["rules"] for row in rows} == {"classic", "intrigue", "jazz"}
    assert len(export(tmp_path / "in", "turns")) == sum(end["turns"] for end in ends)


def test_a_released_models_chats_are_the_requests_that_it_was_sent(export, tmp_path):
    released = load("agent")
    (tmp_path / "record.jsonl").write_text("".join(json.dumps(entry) + "\n" for entry in released["record"]))
    sent = [
        [*call["request"]["messages"], {"role": "assistant", "content": call["reply"]}]
        for call in released["calls"]
    ]
    usable = [turn["turn"] for turn in released["record"][1:-1] if "parse_failure" not in turn]
    assert [row["messages"] for row in export(tmp_path / "record.jsonl", "chat")] == [
        sent[turn - 1] for turn in usable
    ]
    assert {row["as_sent"] for row in export(unpack("run-classic", tmp_path) / "run", "chat")} == {True}
    assert "1 that a run has yet to finish" in export.said


def test_no_input_is_destroyed_and_no_half_file_is_left(export, tmp_path, monkeypatch):
    record = played(lines=WINNING)
    run, loose = save_run(tmp_path / "run", [record]), save_all(tmp_path / "loose", [record])
    (tmp_path / "out.jsonl").write_text("an earlier export")
    (tmp_path / "cut.jsonl").write_text(record.text()[:2000])
    (tmp_path / "link.jsonl").symlink_to(next(loose.iterdir()))

    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before, name = files(), next(loose.iterdir()).name
    for path, out, cause in (
        (loose, f"loose/{name}", "overwrite a record"),
        (run, "link.jsonl", "overwrite a record"),
        (run, "run/episodes/new.jsonl", "be part of a run"),
        (run, "run/journal/new.jsonl", "be part of a run"),
        (tmp_path / "cut.jsonl", "cut.jsonl", "overwrite a file that it reads"),
        (tmp_path / "cut.jsonl", "out.jsonl", "cut off"),
        (run, "out.parquet", r"must end in \.jsonl or \.csv"),
    ):
        with pytest.raises(BadInput, match=cause):
            export(path, "turns", out=out)

    def full_disk(spool):
        yield b"half"
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(row_spool.RowSpool, "parts", full_disk)
    with pytest.raises(MiddlehamError, match=re.escape("can't be written (No space")):
        export(run, "turns")
    assert files() == before


def test_a_damaged_file_in_a_folder_is_skipped_and_an_earlier_export_passed_over(export, tmp_path):
    save_all(tmp_path, [played(lines=WINNING)])
    (tmp_path / "cut.jsonl").write_text(played(lines=WINNING).text()[:2000])
    assert export(tmp_path, "episodes") == export(tmp_path, "episodes")
    assert re.search(r"Skipped 1: \S+cut.jsonl: the record is cut off", export.said)
