"""Tests a scenario by playing it: that every objective can be won, and comes out the same way twice."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from middleham.errors import BadInput, Mistakes
from world.intrigue import briefing
from world.intrigue.loading import file_of, load_scenario, scenario_from_json
from world.intrigue.playthrough import Playthrough
from world.intrigue.proof import generate
from world.intrigue.prose import narrate
from world.intrigue.scenario import Scenario
from world.intrigue.walkthrough import walkthrough
from world.town.version_1 import version_1


@dataclass(frozen=True, slots=True)
class Checked:
    """`pars` has, for each objective, the turns in which each seed's walkthrough won."""

    scenario: Scenario
    pars: dict[str, list[int]]


def check_scenario(path: Path, seeds: int) -> Checked:
    """Raises `BadInput` for a scenario that is not fit to play."""
    scenario = load_scenario(path)
    as_recorded = scenario_from_json(version_1(scenario))
    pars, mistakes = {}, []
    for key in scenario.objectives:
        try:
            pars[key] = [_par(scenario, as_recorded, key, seed) for seed in range(seeds)]
        except BadInput as error:
            mistakes.append(f"{file_of(path, f'objectives.{key}')}: {error}")
    if mistakes:
        raise Mistakes(mistakes)
    return Checked(scenario, pars)


def _par(scenario: Scenario, as_recorded: Scenario, key: str, seed: int) -> int:
    texts = list(_winning_game(scenario, key, seed))
    if texts != list(_winning_game(as_recorded, key, seed)):
        raise BadInput(f"seed {seed} plays differently from a record than from these files")
    return len(texts) - 1


def _winning_game(scenario: Scenario, key: str, seed: int) -> Iterator[str]:
    """The opening, and then the text of each turn."""
    episode = Playthrough(scenario, scenario.objectives[key], generate(scenario, key, seed).plot)
    yield briefing.opening(episode.game, episode.objective)
    for move in walkthrough(episode.game):
        yield narrate(episode.game, episode.play(*move))
        if episode.ending:
            return
