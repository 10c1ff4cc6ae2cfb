"""All that the golden tests import from the game's internal modules. Repoint it when they move."""

from dataclasses import asdict
from unittest.mock import patch

from agents.word_judge import signal_for
from scoring.replay import replay_file
from world.intrigue.game import EFFECTS
from world.intrigue.loading import load_scenario, middleham_scenario
from world.intrigue.proof import generate


def words_1(listener, line, subjects):
    """The `words-1` judge's signal, as a record holds it."""
    return signal_for(listener, line, subjects).to_json()


def effects():
    """What each of intrigue's effects does to trust and to suspicion."""
    return dict(EFFECTS)


def changed_effect(name, trust, suspicion):
    """A context in which the rules use these numbers for the effect."""
    return patch.dict(EFFECTS, {name: (trust, suspicion)})


def replay_difference(path):
    """What differs when this process replays the record, or None."""
    return replay_file(path).difference


def intrigue_scenario(path=None):
    return load_scenario(path) if path else middleham_scenario()


def par_and_plot(scenario, objective, seed):
    proved = generate(scenario, objective, seed)
    return {"par": proved.par, "plot": asdict(proved.plot)}
