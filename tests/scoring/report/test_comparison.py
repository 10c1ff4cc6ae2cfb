import json

from scoring.report.publish import build_report
from tests.scoring.made_records import save_table

SIX = [3.0, 3.1, 3.2, 3.3, 3.4, 3.5]


def section_of(tmp_path, **scores):
    report = build_report([save_table(tmp_path / "scores.csv", scores)]).to_json()
    (section,) = json.loads(json.dumps(report, allow_nan=False))["sections"]
    return section, " ".join(section["limits"])


def test_one_agent_has_an_interval_and_no_comparison(tmp_path):
    section, limits = section_of(tmp_path, ada=SIX)
    (ada,) = section["agents"]
    assert ada["hard_interval"][0] < ada["hard"] < ada["hard_interval"][1]
    assert (ada["hard_tier"], ada["shift_beyond_noise"], section["comparisons"]["hard"]) == (None, None, None)
    assert "only one agent" in limits


def test_one_cell_has_ranks_and_no_interval(tmp_path):
    section, limits = section_of(tmp_path, ada=[2], bob=[3], cy=[4], di=[5])
    assert [agent["hard_rank"] for agent in section["agents"]] == [1, 2, 3, 4]
    for agent in section["agents"]:
        assert (agent["hard_interval"], agent["hard_tier"], agent["shift_beyond_noise"]) == (None, None, None)
    assert "One cell" in limits


def test_an_agent_with_other_cells_is_left_out_of_the_comparison(tmp_path):
    section, limits = section_of(tmp_path, ada=SIX, bob=[score - 1 for score in SIX], lucky=[5, 4.9])
    ranks = [(agent["name"], agent["hard_rank"], agent["rank_shift"]) for agent in section["agents"]]
    assert ranks == [("ada", 1, 0), ("bob", 2, 0), ("lucky", None, None)]
    assert section["comparisons"]["hard"]["distinguishable_pairs"] == 1
    assert "lucky (2 cells)" in limits
    assert "intervals for lucky are too narrow" in limits


def test_with_no_cells_in_common_nobody_is_ranked(tmp_path):
    section, limits = section_of(tmp_path, ada=SIX, bob=SIX[:3])
    assert [agent["hard_rank"] for agent in section["agents"]] == [None, None]
    assert "No two agents played the same cells" in limits


def test_identical_agents_tie(tmp_path):
    section, _ = section_of(tmp_path, ada=[3] * 6, bob=[3] * 6)
    assert [(agent["hard_rank"], agent["shift_beyond_noise"]) for agent in section["agents"]] == [
        (1, False)
    ] * 2
    assert section["comparisons"]["hard"]["eta_squared"] is None
