"""One playthrough of intrigue: a private town, a plot, one player and a limit of turns."""

from middleham.actions import Action
from middleham.records import SOLO
from middleham.signals import Signal
from world.intrigue import objectives, rules
from world.intrigue.affairs import Affairs
from world.intrigue.events import Ended, Ending
from world.intrigue.game import Game
from world.intrigue.plot import Plot
from world.intrigue.scenario import Objective, Scenario
from world.town.events import Event
from world.town.memory_store import MemoryTown

PLAYER = SOLO


class Playthrough:
    def __init__(self, scenario: Scenario, objective: Objective, plot: Plot) -> None:
        self.objective = objective
        self.game = Game(scenario, objective, plot, MemoryTown(scenario), PLAYER, Affairs())
        self.history: list[Event] = []
        self.ending: Ending | None = None
        objectives.set_stage(self.game)

    @property
    def turns(self) -> int:
        return self.game.affairs.turn

    @property
    def success(self) -> bool:
        return self.ending == "won"

    def play(self, action: Action, signal: Signal | None = None) -> list[Event]:
        if self.ending:
            raise ValueError("the episode is over")
        events = rules.act(self.game, action, signal)
        out_of_turns = self.turns >= self.objective.turns
        self.ending = objectives.ending(self.game) or ("out_of_turns" if out_of_turns else None)
        if self.ending:
            events.append(Ended(self.ending))
        self.history += events
        return events
