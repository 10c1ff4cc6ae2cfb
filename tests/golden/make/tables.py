"""Plots with their par, the word judge's labels, and the cases of each suite."""

import json
from dataclasses import asdict
from itertools import cycle

from agents.word_judge import signal_for
from middleham import Client, PrivateServer
from tests.golden.make.saving import save
from tests.shared_data import CHECKOUT
from tests.support.intrigue import LIGHTHOUSE, OBJECTIVES, TOWN
from world.intrigue.loading import load_scenario
from world.intrigue.proof import generate

SEEDS = (*range(20260302, 20260302 + 25 * 97, 97), *range(-1, 33), 10**18 - 1)
SUITES = (
    {"name": "classic"},
    {"name": "classic", "seeds": 7, "repeats": 2, "objectives": ["identify_marked_contact"]},
    {"name": "intrigue"},
    {"name": "intrigue", "seeds": 30, "repeats": 2, "objectives": ["repair_name", "keep_promises"]},
    {"name": "jazz"},
    {"name": "jazz", "transpose": True},
    {"name": "jazz", "seeds": 3, "repeats": 2},
)


def make(scratch):
    lighthouse = load_scenario(LIGHTHOUSE)
    plots = {key: _plots(TOWN, key, SEEDS) for key in OBJECTIVES}
    plots |= {
        f"examples/lighthouse {key}": _plots(lighthouse, key, SEEDS[:15]) for key in lighthouse.objectives
    }
    save("plots", plots)
    save("labels", _labels())
    with PrivateServer() as server, Client(server) as client:
        save("suites", [{"options": one, "cases": [*map(asdict, client.suite(**one))]} for one in SUITES])


def _plots(scenario, objective, seeds):
    return {seed: asdict(generate(scenario, objective, seed)) for seed in seeds}


def _labels():
    subjects = {key: TOWN.subjects(objective) for key, objective in TOWN.objectives.items()}
    folder, lines = CHECKOUT / "tests" / "agents", {}
    for path in sorted([*folder.rglob("*.jsonl"), *folder.rglob("*.tsv")]):
        lines[str(path.relative_to(folder))] = [
            [npc, text, key, *(signal_for(npc, text, one).to_json() for one in (None, subjects[key]))]
            for npc, text, key in _lines(path)
        ]
    return {"subjects": subjects, "lines": lines}


def _lines(path):
    """A line that names no listener or objective takes each in turn."""
    rows = [row for row in path.read_text().splitlines() if row.strip() and not row.startswith("#")]
    for row, npc, objective in zip(rows, cycle([*TOWN.people, "keeper"]), cycle(OBJECTIVES)):
        line = json.loads(row) if path.suffix == ".jsonl" else {"text": row.split("\t")[-1]}
        listener = line.get("npc", npc)
        listener = TOWN.people[listener].name if listener in TOWN.people else listener
        yield listener, line["text"], line.get("objective", objective)
