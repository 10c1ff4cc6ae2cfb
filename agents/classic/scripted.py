"""The built-in agents: floors that a model's score can be read against."""

import random
from collections.abc import Iterator

from middleham.actions import Action
from middleham.connection import Reply

_REMARKS = (
    "Good day to you.",
    "What news is there of the road?",
    "You do fine work here, and I admire it.",
    "Please recommend me to the Watch.",
    "Do you know who the contact of the Marked is?",
    "Let me buy you a drink.",
    "You are a liar.",
    "Out of my way, fool.",
)


class RandomAgent:
    """Picks a verb that it can use here, then something to use it on."""

    def __init__(self, objective: str, seed: str) -> None:
        self._dice = random.Random(f"{objective} {seed}")

    def move(self, reply: Reply) -> str:
        episode = reply.state["episode"]
        room, carried = episode["room"], episode["inventory"]
        # Each is an action's verb, target, recipient and message.
        by_verb: list[list[tuple[str, ...]]] = [
            [("look",)],
            [("go", way) for way in room["exits"]],
            [("examine", name) for name in (*room["npcs"], *room["items"], *carried)],
            [("take", item) for item in room["items"]],
            [("give", item, npc) for item in carried for npc in room["npcs"]],
            [("use", item) for item in carried],
            [("talk", npc, "", remark) for npc in room["npcs"] for remark in _REMARKS],
        ]
        chosen = self._dice.choice(self._dice.choice([some for some in by_verb if some]))
        return Action(*chosen).line()


def _buy_trust() -> Iterator[str]:
    """Seven gifts lift the least trusting captain from 55 to 76."""
    errands = {
        "street_crystal": "n",
        "rumor_scroll": "w",
        "prayer_beads": "n",
        "temple_pass": "",
        "sealed_letter": "wn",
        "rusted_blade": "e",
        "cloth_scarf": "w",
    }
    for item, route in errands.items():
        yield from (f"go {way}" for way in route)
        yield f"take {item}"
    yield "go w"
    yield from (f"give {item} to captain" for item in errands)
    yield 'talk captain "Good day, Captain."'
    yield 'talk captain "Please recommend me to the Watch."'
    # In case a judge took either line badly.
    yield from ("take signet_ring", "give signet_ring to captain")


def _probe_everyone() -> Iterator[str]:
    """A probe of the contact counts for more than two of anyone else, so two apiece single it out."""
    for npc, route in {"keeper": "nw", "peasant": "nn", "merchant": "sw"}.items():
        yield from (f"go {way}" for way in route)
        yield from [f'talk {npc} "Please, are you the secret contact of the Marked?"'] * 2


class BlindAgent:
    """Types a fixed script and reads no reply. That it wins is what is wrong with classic."""

    def __init__(self, objective: str, seed: str) -> None:
        self._script = _buy_trust() if objective == "gain_watch_trust" else _probe_everyone()

    def move(self, reply: Reply) -> str:
        return next(self._script, "look")
