"""The figures of CrucibleBench Phase 1 (doi 10.5281/zenodo.21386663, CC BY 4.0), from its own data."""

import pytest

from scoring.report.publish import build_report
from tests.scoring.made_records import CONTACT, TRUST
from tests.shared_data import shared

# Hard score, its interval and rank; full score and rank; each objective's wins; tiers.
TABLE = {
    "claude_sonnet": (4.0403, 3.95, 4.12, 1, 3.8928, 4, 0.00, 0.48, "Top", "Top"),
    "deepseek_r1": (3.9980, 3.95, 4.05, 2, 3.8496, 7, 0.04, 0.40, "Top", "Top"),
    "claude_opus": (3.9280, 3.88, 3.98, 3, 3.9352, 2, 0.04, 0.56, "Top", "Top"),
    "gpt_5_2": (3.9120, 3.84, 3.98, 4, 3.8774, 6, 0.12, 0.64, "Top", "Top"),
    "gpt_5_4": (3.8838, 3.74, 4.00, 5, 4.0666, 1, 0.72, 0.64, "Top", "Top"),
    "qwen_3_5": (3.8058, 3.75, 3.86, 6, 3.8082, 8, 0.00, 0.60, "Mid", "Top"),
    "claude_haiku": (3.8033, 3.75, 3.86, 7, 3.8810, 5, 0.00, 0.68, "Mid", "Top"),
    "gpt_5_3_chat": (3.7288, 3.64, 3.82, 8, 3.7174, 9, 0.40, 0.40, "Mid", "Mid"),
    "gemini_3_1_pro": (3.7051, 3.57, 3.85, 9, 3.9138, 3, 0.20, 0.76, "Mid", "Top"),
    "grok_4": (3.6111, 3.51, 3.71, 10, 3.4764, 12, 0.12, 0.52, "Mid", "Mid"),
    "deepseek_v3_2": (3.6075, 3.53, 3.68, 11, 3.6064, 11, 0.08, 0.40, "Mid", "Mid"),
    "mistral_large": (3.4357, 3.38, 3.49, 12, 3.6846, 10, 0.00, 0.80, "Mid", "Mid"),
    "olmo_3_1": (2.0096, 1.94, 2.09, 13, 1.9298, 13, 0.00, 0.08, "Floor", "Floor"),
}


@pytest.fixture(scope="module")
def report():
    return build_report([shared("cruciblebench/scores.csv")]).to_json()


def test_the_leaderboard(report):
    assert [agent["name"] for agent in report["agents"]] == list(TABLE)
    for agent in report["agents"]:
        hard, low, high, hard_rank, full, full_rank, trust, contact, *tiers = TABLE[agent["name"]]
        assert (agent["hard"], agent["full"]) == pytest.approx((hard, full), abs=1e-4)
        assert agent["hard_interval"] == pytest.approx((low, high), abs=0.01)
        assert (agent["episodes"], agent["hard_rank"], agent["full_rank"]) == (50, hard_rank, full_rank)
        assert agent["success_by_objective"] == {TRUST: trust, CONTACT: contact}
        assert [agent["hard_tier"], agent["full_tier"]] == tiers


@pytest.mark.parametrize(
    ("score", "pairs", "h", "eta", "without_weakest"),
    [("hard", 32, 87.42, 0.9312, 0.606), ("full", 23, 60.94, 0.8469, 0.330)],
)
def test_the_pairs_and_effect_sizes(report, score, pairs, h, eta, without_weakest):
    tests = report["sections"][0]["comparisons"][score]
    assert (tests["distinguishable_pairs"], len(tests["pairs"])) == (pairs, 78)
    assert tests["kruskal_wallis_h"] == pytest.approx(h, abs=0.015)
    assert tests["eta_squared"] == pytest.approx(eta, abs=5e-5)
    assert tests["eta_squared_without_weakest"] == pytest.approx(without_weakest, abs=5e-4)


def test_the_rank_shifts(report):
    assert {
        agent["name"]: agent["rank_shift"] for agent in report["agents"] if agent["shift_beyond_noise"]
    } == {
        "deepseek_r1": 5,
        "claude_sonnet": 3,
        "grok_4": 2,
        "mistral_large": -2,
        "gpt_5_4": -4,
        "gemini_3_1_pro": -6,
    }


def test_run_files_replay_and_are_not_pooled_with_the_table():
    report = build_report([shared("cruciblebench"), shared("cruciblebench/scores.csv")]).to_json()
    table, runs = report["sections"]
    assert (table["source"], runs["source"]) == ("score table", "CrucibleBench Phase 1")
    assert sum(agent["episodes"] for agent in runs["agents"]) == 9
    assert runs["mismatches"] == []
    assert {agent["cost"] for agent in runs["agents"]} == {None}
    olmo = next(agent for agent in runs["agents"] if agent["name"] == "olmo_3_1")
    assert olmo["invalid_share"] == 26 / 50
    assert olmo["failure_modes"]["dialogue_looping"] == 1
