"""The named splits and the salt, in runs and in the client."""

from itertools import combinations

import pytest

from harness.plan import Plan
from harness.suites import suite_for
from middleham import BadInput, Client
from middleham.splits import SALT_VARIABLE, SPLITS, seeds_of
from scoring.report.grouping import group_episodes
from scoring.report.loading import load_episodes
from world.registry import rule_sets
from world.suites import FIRST_SEED, MOST_EPISODES, SEED_STEP

SALT = "a-labs-own-secret-salt"
SEEDED = [rules.brief.name for rules in rule_sets() if "seed_list" in rules.brief.settings]


def cases(suite, **options):
    return suite_for(Plan(suite=suite, **options)).cases


def test_no_two_splits_share_a_seed_and_the_largest_suite_is_within_test():
    spans = [seeds_of(split, salted) for split in SPLITS for salted in (False, True)]
    assert all(one.stop <= other.start or other.stop <= one.start for one, other in combinations(spans, 2))
    assert FIRST_SEED + SEED_STEP * MOST_EPISODES in seeds_of("test")


@pytest.mark.parametrize("suite", SEEDED)
def test_a_split_is_the_suite_on_its_own_seeds(suite, private, monkeypatch):
    monkeypatch.setenv(SALT_VARIABLE, f" {SALT}\r\n")
    usual = cases(suite, seeds=3)
    assert cases(suite, seeds=3, split="test") == usual
    with Client(private, records=False) as client:
        for split in SPLITS:
            for salt in (None, SALT):
                own = cases(suite, seeds=3, split=split, salted=bool(salt))
                assert own == client.suite(suite, seeds=3, split=split, salt=salt)
                assert all(case.start["seed"] in seeds_of(split, bool(salt)) for case in own)
                assert all(f"--{case.start['seed']}" in case.cell for case in own)
                assert len({case.name for case in own}) == len(usual)
                assert set(map(repr, own)) < set(
                    map(repr, cases(suite, seeds=4, split=split, salted=bool(salt)))
                )
        other = client.suite(suite, seeds=3, salt=f"{SALT}2")
    assert not {case.cell for case in other} & {case.cell for case in own}


@pytest.mark.parametrize(
    "suite", [rules.brief.name for rules in rule_sets() if "corpus" in rules.brief.settings]
)
def test_a_corpus_is_split_by_its_tunes(suite):
    whole = suite_for(plan := Plan(suite=suite, seeds=MOST_EPISODES))
    groups = whole.rules.suite(plan, whole.sources).groups
    parts = [[case.cell for case in cases(suite, split=split)] for split in SPLITS]
    tunes = [{groups[cell] for cell in part} for part in parts]
    assert all(tunes)
    assert sum(map(len, tunes)) == len(set().union(*tunes)) == len(set(groups.values())) < len(groups)
    few = {case.cell for case in cases(suite, split="train", seeds=2)}
    assert few < set(parts[0])
    assert len(few) == len(cases(suite, seeds=2))


def test_a_salted_run_keeps_its_salt_to_itself(run_here, tmp_path, monkeypatch, capsys):
    agent = tmp_path / "peeker.py"
    agent.write_text(
        "import os\nclass Peeker:\n    def act(self, seen):\n"
        f"        return 'talk keeper ' + os.environ.get('{SALT_VARIABLE}', 'no salt')\n"
    )
    flags = {"agents": [f"{agent}:Peeker"], "seeds": 1, "repeats": 1, "objectives": ["gain_watch_trust"]}
    monkeypatch.setenv(SALT_VARIABLE, SALT)
    assert run_here(salted=True, **flags).run() == run_here(out=tmp_path / "usual", **flags).run() == 0
    stored = "".join(path.read_text() for path in (tmp_path / "run").rglob("*") if path.is_file())
    assert "no salt" in stored
    assert SALT not in stored + "".join(capsys.readouterr())
    groups = group_episodes(load_episodes([tmp_path / "run", tmp_path / "usual"], None)[0])
    assert sorted(group.conditions.split[:11] for group in groups) == ["", "test-salted"]

    assert not run_here(salted=True, **flags).unfinished()
    monkeypatch.setenv(SALT_VARIABLE, f"{SALT}2")
    for changed in ({"salted": True}, {}, {"split": "train"}):
        with pytest.raises(BadInput, match=r'split was "test-salted-\w+", and is now'):
            run_here(**changed, **flags)
    with pytest.raises(BadInput, match="split was not set"):
        run_here(out=tmp_path / "usual", split="train", **flags)


@pytest.mark.parametrize(
    ("salt", "flags", "cause"),
    [
        ("", {"salted": True}, "MIDDLEHAM_SALT, which is not set"),
        ("hunter2", {"salted": True}, "16 characters or more"),
        (SALT, {"salted": True, "suite": "jazz"}, "no salt can make new ones"),
        (SALT, {"split": "dev"}, "'train', 'validation' or 'test'"),
        (SALT, {"split": "train", "seed_list": [1]}, "not both"),
    ],
)
def test_a_split_that_cannot_be_made_says_why(salt, flags, cause, run_here, monkeypatch):
    monkeypatch.setenv(SALT_VARIABLE, salt)
    with pytest.raises(BadInput, match=cause) as refusal:
        run_here(**flags)
    assert not salt or salt not in str(refusal.value)
