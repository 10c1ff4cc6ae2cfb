"""Two players of lines that hardly listen."""

import random

from jazz.lines.tasks import NUMBERS, nearest
from middleham.connection import Reply
from middleham.records import Entry


class RandomChoice:
    """Takes any phrase."""

    def __init__(self, objective: str, seed: str) -> None:
        self._seed = f"{type(self).__name__} {seed}"

    def move(self, reply: Reply) -> str:
        task = reply.state["episode"]
        # A task has no seed of its own, so its notes make each draw a new one.
        dice = random.Random(f"{self._seed} {task['lead_in']['notes']}")
        return f"choose {dice.choice(self._candidates(task))}"

    def _candidates(self, task: Entry) -> list[int]:
        return list(NUMBERS)


class NearestNote(RandomChoice):
    """Takes the phrase that begins nearest to the lead-in's last note, or any of those that do."""

    def _candidates(self, task: Entry) -> list[int]:
        first_pitches = [phrase["notes"][0]["pitch"] for phrase in task["phrases"]]
        return nearest(task["lead_in"]["notes"][-1]["pitch"], first_pitches)
