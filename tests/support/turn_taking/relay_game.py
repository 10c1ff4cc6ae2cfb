"""A toy for three seats that take turns. `RELAY_FAULT` plants a fault that only another process shows."""

import os
import random
import time

from middleham.briefs import Brief, Prompting, Verb
from middleham.errors import BadInput
from world.contract import Episode, Move, Round, RuleSet
from world.profile import Profile, Score

SEATS = ("red", "green", "blue")
LAPS = 2
FAULTS = {"set": lambda: " ".join(frozenset(SEATS)), "clock": lambda: time.strftime("%H")}


class Relay(RuleSet):
    brief = Brief(
        name="relay",
        summary="three runners take turns",
        objectives={"run": "Run every lap."},
        verbs=(Verb("run", "Run a lap."),),
        prompting=Prompting("Answer with: run", fallback="run"),
        scores=("laps",),
        reward="laps",
        seats=SEATS,
    )
    profile = Profile({"score": Score("laps", "Laps", "the laps run", 0, LAPS)})
    players = {"runner": "relay_game:Runner"}  # noqa: RUF012
    default_players = ("runner",)

    def deal(self, options, sources, dice):
        seed = options.get("seed", dice.randrange(10**18))
        prize = random.Random(seed).randrange(100)
        return {"rules": "relay", "objective": "run", "seed": seed, "content": "1", "prize": prize}

    def open(self, deal):
        return Race(deal)

    def twins(self, deal, seat):
        yield deal | {"prize": deal["prize"] + 1}


class Race(Episode):
    def __init__(self, deal):
        self.deal, self.turns, self.laps = deal, dict.fromkeys(SEATS, 0), dict.fromkeys(SEATS, 0)

    def to_move(self):
        played = sum(self.turns.values())
        return frozenset([SEATS[played % len(SEATS)]] if played < LAPS * len(SEATS) else ())

    def read(self, seat, line):
        if line != "run":
            raise BadInput("Type run.")
        return Move({})

    def step(self, moves):
        ((seat, move),) = moves.items()
        self.turns[seat] += 1
        self.laps[seat] += move.action is not None
        news = f"{seat} has run {self.laps[seat]}." + FAULTS.get(os.environ.get("RELAY_FAULT"), str)()
        return Round(dict.fromkeys(SEATS, news), [], public=news)

    def view(self, seat):
        return {"rules": "relay", "objective": "run", "turns": self.turns[seat], "max_turns": LAPS}

    def results(self):
        return {
            seat: {"success": laps == LAPS, "turns": self.turns[seat], "scores": {"laps": laps}}
            for seat, laps in self.laps.items()
        }

    def opening(self, seat):
        return "Run every lap, for a secret prize. Type run."

    def status(self, seat):
        return f"You have run {self.laps[seat]}."

    def closing(self, seat):
        return f"{self.status(seat)} The prize was {self.deal['prize']}."


class Runner:
    def __init__(self, objective, seed):
        pass

    def move(self, reply):
        return "run"
