"""Plays TextWorld at random, and adds a byte to a file for each step: `FILE`."""

import random
import sys
from pathlib import Path

import textworld

EPISODES, TURNS = 10_000, 50
MOVES = ("look", "inventory", "go north", "go south", "go east", "go west")


def main(tally: Path) -> None:
    options = textworld.GameOptions()
    options.nb_rooms, options.nb_objects, options.quest_length, options.seeds = 12, 14, 5, 1
    options.path = str(tally.with_name("game.z8"))
    path, _ = textworld.make(options)
    # This is TextWorld at its quickest. Asking it for the possible moves, which our agent gets, slows it.
    game, dice = textworld.start(path), random.Random(1)
    with tally.open("ab", buffering=0) as steps:
        for _ in range(EPISODES):
            game.reset()
            for _ in range(TURNS):
                game.step(dice.choice(MOVES))
            steps.write(b"." * TURNS)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
