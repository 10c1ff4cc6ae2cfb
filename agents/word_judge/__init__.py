"""The default judge: labels English speech from phrase tables and a small linear model, with no network."""

from agents.word_judge.meaning import understand
from agents.word_judge.verdict import label
from middleham.signals import Signal, Subjects

# Records store this. It is released, so a judge that gives any other label needs a new name.
NAME = "words-1"


def signal_for(npc: str, message: str, subjects: Subjects | None) -> Signal:
    """The signal that the rules want: those that list subjects want a meaning."""
    return label(npc, message) if subjects is None else understand(npc, message, subjects)


__all__ = ["NAME", "label", "signal_for", "understand"]
