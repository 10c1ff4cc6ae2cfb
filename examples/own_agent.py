"""An agent for any suite: middleham bench --agent own_agent.py:Greeter --seeds 1 --repeats 1"""

import random

from middleham import Observation


class Greeter:
    """Greets everyone once, and otherwise wanders. Each episode gets a new one."""

    def __init__(self) -> None:
        self.greeted: set[str] = set()

    def act(self, seen: Observation) -> str:
        episode = seen.state["episode"]
        if episode["rules"] == "jazz":
            return "play C E G"
        for person in episode["room"]["npcs"]:
            if person not in self.greeted:
                self.greeted.add(person)
                return f'talk "{person}" "Good day. Can I be of any help?"'
        return f"go {random.choice(episode['room']['exits'])}"
