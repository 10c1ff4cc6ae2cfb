"""The default judge: labels speech from tables of English phrases, with no model and no network."""

from agents.word_judge.verdict import label

# Records store this. Raise the number whenever a change here or in cues/ can alter a label.
NAME = "words-1"

__all__ = ["NAME", "label"]
