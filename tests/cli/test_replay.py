import json

from tests.support.episodes import recorded
from tests.support.processes import middleham

LINES = ["n", "n", "talk captain [bold]hello\x1b[2J", "take signet ring", "give signet ring to captain"]


def test_the_transcript_shows_each_change_of_standing_and_stays_text(tmp_path):
    record = recorded(LINES)
    record.save(tmp_path / "a.jsonl")
    done = middleham("replay", tmp_path / "a.jsonl")
    assert done.returncode == 0
    first = record.header["npcs"]["captain"]
    assert f"[captain: trust {first['trust']} -> {first['trust'] + 3}, suspicion" in done.stdout
    assert "talk captain [bold]hello^[[2J" in done.stdout
    assert "world grounding" in done.stdout


def test_json_has_a_line_for_each_file_and_the_worst_status_wins(tmp_path):
    good, bad, missing = (tmp_path / name for name in ("good", "bad", "missing"))
    record = recorded(LINES)
    record.save(good)
    record.turns[1]["room"] = "tavern"
    record.save(bad)
    assert middleham("replay", good, bad).returncode == 1
    done = middleham("replay", "--json", missing, bad, good)
    assert done.returncode == 2
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [line["matches"] for line in lines] == [False, False, True]
    assert lines[1]["difference"]["turn"] == 2
    assert {
        key: lines[2][key] for key in ("success", "turns", "npcs", "scores")
    }.items() <= record.end.items()
    assert "No such file" in done.stderr
