"""The built-in player of jazz. It sees one chart's text and nothing else."""

import jazz
from middleham.connection import Reply


class ChordScaleAgent:
    """Plays the textbook scale of each chord."""

    def __init__(self, objective: str, seed: str) -> None:
        pass

    def move(self, reply: Reply) -> str:
        return f"play {jazz.chord_scale_answer(reply.text)}"
