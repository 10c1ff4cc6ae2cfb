"""Prints TextWorld's steps a CPU-second: `FOLDER`. Making and loading the game are left out."""

import random
import sys
import time

import textworld

EPISODES, TURNS = 150, 50


def main(folder: str) -> None:
    options = textworld.GameOptions()
    options.nb_rooms, options.nb_objects, options.quest_length, options.seeds = 12, 14, 5, 1
    options.path = f"{folder}/game.z8"
    path, _ = textworld.make(options)
    # Our agent is given the possible moves too.
    game, dice = textworld.start(path, textworld.EnvInfos(admissible_commands=True)), random.Random(1)
    game.reset()
    steps, started = 0, time.process_time()
    for _ in range(EPISODES):
        state = game.reset()
        for _ in range(TURNS):
            state, _, done = game.step(dice.choice(state["admissible_commands"]))
            steps += 1
            if done:
                break
    print(steps / (time.process_time() - started))


if __name__ == "__main__":
    main(*sys.argv[1:])
