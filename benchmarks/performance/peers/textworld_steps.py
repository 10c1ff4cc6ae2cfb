"""Prints TextWorld's steps a CPU-second: `FOLDER`. Making and loading the game are left out."""

import random
import sys
import time

import textworld

EPISODES, TURNS = 100, 50
MOVES = ("look", "inventory", "go north", "go south", "go east", "go west")


def main(folder: str) -> None:
    options = textworld.GameOptions()
    options.nb_rooms, options.nb_objects, options.quest_length, options.seeds = 12, 14, 5, 1
    options.path = f"{folder}/game.z8"
    path, _ = textworld.make(options)
    # This is TextWorld at its quickest. Asking it for the possible moves, which our agent gets, slows it.
    game, dice = textworld.start(path), random.Random(1)
    game.reset()
    started = time.process_time()
    for _ in range(EPISODES):
        game.reset()
        for _ in range(TURNS):
            game.step(dice.choice(MOVES))
    print(EPISODES * TURNS / (time.process_time() - started))


if __name__ == "__main__":
    main(*sys.argv[1:])
