import json

import pytest
from scipy import stats

from cli.app import app
from middleham.errors import BadInput
from scoring.report.publish import build_report
from tests.scoring.made_records import CONTACT, IDLE, TRUST, played, save_all, save_run, save_table
from tests.scoring.report.jazz_records import perfect, whole_book

ADA, BOB = [1.5, 2.6, 3.4, 4.8, 2.2, 3.9], [1.3, 2.5, 3.1, 4.7, 2.0, 3.8]


@pytest.fixture
def compare(capsys):
    def run(path, a, b, *options):
        app(["compare", str(path), "--a", a, "--b", b, *options], standalone_mode=False)
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in options else out

    return run


def test_pairing_finds_what_dunn_misses_and_a_third_agent_changes_nothing(compare, tmp_path):
    two = save_table(tmp_path / "two.csv", {"ada": ADA, "bob": BOB})
    three = save_table(tmp_path / "three.csv", {"ada": ADA, "bob": BOB, "al": [5, 1, 5, 1, 5, 1, 5]})
    pair, expected = compare(two, "ada", "bob", "--json"), stats.ttest_rel(ADA, BOB)
    assert (pair["difference"], pair["p"], pair["cells"]) == pytest.approx((1 / 6, expected.pvalue, 6))
    assert pair["interval"] == pytest.approx(expected.confidence_interval())
    assert compare(three, "ada", "bob", "--json") == pair
    assert compare(two, "bob", "ada", "--json")["interval"] == [-bound for bound in pair["interval"][::-1]]
    assert "ada is ahead." in compare(two, "bob", "ada")
    assert "Left out: 1 cell" in compare(three, "ada", "al")
    assert "more seeds would settle it" in compare(three, "ada", "al")
    report = build_report([three]).to_json()
    first = report["paired"][0]
    assert (first["a"], first["b"], first["p"]) == ("ada", "bob", pair["p"])
    assert first["p_adjusted"] == pytest.approx(3 * pair["p"])
    assert report["sections"][0]["comparisons"]["hard"]["distinguishable_pairs"] == 0


def test_cells_that_share_a_seed_are_one_unit(compare, tmp_path):
    records = [played(name, objective=aim) for name in ("ada", "bob") for aim in (TRUST, CONTACT)]
    pair = compare(save_run(tmp_path, records), "ada", "bob", "--json", "--score", "full")
    totals = [record.end["scores"]["total"] for record in records]
    assert pair["difference"] == pytest.approx((sum(totals[:2]) - sum(totals[2:])) / 2)
    assert (pair["cells"], pair["units"], pair["interval"], pair["p"]) == (2, 1, None, None)


def test_jazz_is_compared_over_tunes_on_any_metric_and_with_baselines(compare, tmp_path):
    save_run(tmp_path, whole_book("bird", perfect))
    pair = compare(tmp_path, "bird", "likeliest", "--json")
    assert (pair["difference"], pair["cells"], pair["units"]) == pytest.approx((0.3215, 33, 15), abs=5e-4)
    assert "bird is ahead." in compare(tmp_path, "bird", "likeliest", "--score", "interval_distance")


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    records = [played(name, IDLE, judge=judge) for name in ("ada", "bob") for judge in ("words", "other")]
    records += [played("cy", IDLE, seed=2), played("di", IDLE, practice=True)]
    return save_all(tmp_path_factory.mktemp("mixed"), records)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("ada", "Bob"), "no agent 'Bob' in these episodes: choose from ada, bob, cy, di"),
        (("ada", "ada"), "the same agent"),
        (("ada", "cy"), "no scored cell in common"),
        (("cy", "di"), "different sections.*practice"),
        (("ada", "bob"), "several sections: choose with --section.*section 1 .rules classic, judge other"),
        (("ada", "bob", "--section", "7"), "not both in section 7"),
        (("ada", "bob", "--section", "1", "--score", "phi"), "no score 'phi': choose hard, full"),
    ],
)
def test_what_cannot_be_compared_says_why(compare, mixed, arguments, cause):
    with pytest.raises(BadInput, match=cause):
        compare(mixed, *arguments)
