"""Turns what follows `ask NAME` into the question itself, which is what a judge is good at."""

import re

_REPORTED = re.compile(r"(about|if|whether|wh(at|o|y|en|ere|ich)|how)\b[^?]*", re.IGNORECASE)
_DIRECT = re.compile(r"\b(you|your)\b", re.IGNORECASE)
_CHANGES = (
    (r"\b(he|she) is\b", "you are"),
    (r"\b(he|she) was\b", "you were"),
    (r"\b(he|she) has\b", "you have"),
    (r"\b(he|she) (do|go|miss|wish|teach)es\b", r"you \2"),
    (r"\b(he|she) (\w+)s\b", r"you \2"),
    (r"\b(he|she)\b", "you"),
    (r"\b(him|her)self\b", "yourself"),
    (r"\b(him|her)$", "you"),
    (r"\b(his|her)\b", "your"),
    (r"^(?:if|whether) (\w+) (is|are|was|were|can|could|will|would)\b", r"\2 \1"),
    (r"^(if|whether) you\b", "do you"),
    (r"^about\b", "tell me about"),
)


def as_asked(message: str) -> str:
    """So "if he has work" is "do you have work?". A message in the asker's own words stays as it is."""
    if not _REPORTED.fullmatch(message) or _DIRECT.search(message):
        return message
    for reported, direct in _CHANGES:
        message = re.sub(reported, direct, message, flags=re.IGNORECASE)
    return message if message.startswith("tell") else f"{message.rstrip('.')}?"
