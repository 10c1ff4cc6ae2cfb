"""No number of intrigue's can change unnoticed."""

import json

import pytest

from tests.golden import internals
from tests.golden.stored import assert_same, load

EFFECTS = load("effects")
PLOTS = load("plots")


def test_the_effects_are_the_released_ones():
    assert len(EFFECTS) == 32
    assert internals.effects() == {name: tuple(effect["shift"]) for name, effect in EFFECTS.items()}


@pytest.mark.parametrize("name", EFFECTS)
def test_a_record_differs_if_an_effect_changes_by_one(name, records):
    path, (trust, suspicion) = records / f"{EFFECTS[name]['record']}.jsonl", EFFECTS[name]["shift"]
    # This comes first, so that no cache keeps a plot that was proved with the wrong numbers.
    assert internals.replay_difference(path) is None
    for more_trust, more_suspicion in ((1, 0), (-1, 0), (0, 1), (0, -1)):
        with internals.changed_effect(name, trust + more_trust, suspicion + more_suspicion):
            assert internals.replay_difference(path), (more_trust, more_suspicion)


@pytest.mark.parametrize("change", [-1, 1])
def test_a_record_differs_if_par_changes_by_one(change, records, tmp_path):
    *lines, last = (records / "intrigue-repair_name-1.jsonl").read_text().splitlines()
    end = json.loads(last)
    end["counters"]["par"] += change
    (path := tmp_path / "changed.jsonl").write_text("\n".join([*lines, json.dumps(end), ""]))
    assert "par" in str(internals.replay_difference(path))


@pytest.mark.parametrize("name", PLOTS)
def test_each_seed_has_its_par_and_plot(name, release):
    folder, _, objective = name.rpartition(" ")
    scenario = internals.intrigue_scenario(release / folder if folder else None)
    for seed, released in PLOTS[name].items():
        today = json.loads(json.dumps(internals.par_and_plot(scenario, objective, int(seed))))
        assert_same(released, today, f"seed {seed}", may_grow=True)
