"""The default judge: labels English speech from phrase tables and a small linear model, with no network."""

from agents.word_judge.verdict import label

# Records store this. Raise the number whenever a change to the code, cues/ or weights.tsv can alter a label.
NAME = "words-1"

__all__ = ["NAME", "label"]
